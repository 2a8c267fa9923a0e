/* The types and values that Extrae gives to CUDA and HIP. */
#include "formats/paraver/extrae.h"

#include "base/compiler.h"
#include "base/text.h"

enum { CALL_LAUNCH = 1, CALL_COPY = 3, CALL_ASYNC_COPY = 7, CALL_SET = 34, CALL_ASYNC_SET = 35 };

// clang-format off
/* After "cuda" or "hip". */
static const char *const names[GPU_VALUE_LIMIT] = {
    [CALL_LAUNCH] = "Launch", "ConfigureCall", "Memcpy", "DeviceSynchronize", "StreamSynchronize",
    "StreamCreate", "MemcpyAsync", "DeviceReset", "ThreadExit", "StreamDestroy", "Malloc", "MallocPitch",
    "Free", "MallocArray", "FreeArray", "MallocHost", "FreeHost", "HostAlloc",
    [25] = "MemcpyToSymbol", "MemcpyFromSymbol",
    [CALL_SET] = "Memset", "MemsetAsync", "EventRecord", "EventSynchronize", "StreamWaitEvent", "Malloc3D",
    "Malloc3DArray",
};

/* Those of the driver, of HIP and of other releases. */
static const struct {
    const char *name, *known_as;
} synonyms[] = {
    {"ThreadSynchronize", "DeviceSynchronize"}, {"CtxSynchronize", "DeviceSynchronize"},
    {"StreamCreateWithFlags", "StreamCreate"}, {"StreamCreateWithPriority", "StreamCreate"},
    {"MemAlloc", "Malloc"}, {"MemAllocPitch", "MallocPitch"}, {"MemFree", "Free"},
    {"MemAllocHost", "MallocHost"}, {"MemFreeHost", "FreeHost"}, {"MemHostAlloc", "HostAlloc"},
    {"HostMalloc", "HostAlloc"}, {"HostFree", "FreeHost"},
};
// clang-format on

static bool has_part(struct text name, const char *part)
{
    return text_find(name, text_of(part)) >= 0;
}

/* For an operation such as "cuMemcpyHtoD_v2". */
static uint32_t value_of_call(const char *operation)
{
    operation += strspn(operation, "_abcdefghijklmnopqrstuvwxyz");
    struct text name = {operation, strcspn(operation, "_(")};
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        name = text_is(name, synonyms[i].name) ? text_of(synonyms[i].known_as) : name;
    for (uint32_t value = 1; value < GPU_VALUE_LIMIT; value++) {
        if (names[value] && text_is(name, names[value]))
            return value;
    }
    if (has_part(name, "Launch"))
        return CALL_LAUNCH;
    if (text_starts_with(name, text_of("Memcpy")))
        return has_part(name, "Async") ? CALL_ASYNC_COPY : CALL_COPY;
    if (text_starts_with(name, text_of("Memset")))
        return has_part(name, "Async") ? CALL_ASYNC_SET : CALL_SET;
    return 0;
}

struct extrae_gpu_event extrae_gpu_event(const struct value *value)
{
    struct extrae_gpu_event event = {0};
    if (value->paradigm != PARADIGM_CUDA && value->paradigm != PARADIGM_HIP)
        return event;
    enum device_work work = value_device_work(value);
    if (work == WORK_KERNEL) {
        event.type = TYPE_CUDA_KERNEL;
    } else if (work) {
        event.type = TYPE_CUDA_COPY;
        event.value = work == WORK_COPY ? CALL_COPY : CALL_ASYNC_COPY;
    } else {
        event.type = TYPE_CUDA_CALL;
        event.value = value_of_call(*value->operation ? value->operation : value->label);
    }
    event.type += value->paradigm == PARADIGM_HIP ? TYPE_HIP_OFFSET : 0;
    event.name = names[event.value];
    return event;
}
