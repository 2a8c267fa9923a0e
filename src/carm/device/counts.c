#include "carm/device/counts.h"

unsigned device_slot(const struct channel *channel)
{
    return channel->kind == CHANNEL_COUNTER ? quantity_counted(channel->name) : NO_QUANTITY;
}

enum paradigm paradigm_of_kernel_type(const struct channel *channel)
{
    if (strcmp(channel->name, "CUDA kernel execution") == 0)
        return PARADIGM_CUDA;
    return strcmp(channel->name, "HIP kernel execution") == 0 ? PARADIGM_HIP : PARADIGM_NONE;
}

static void find_kernels(struct device *device, const struct definitions *definitions)
{
    for (uint32_t id = 1; !device->kernels && id <= definitions->value_count; id++) {
        const struct value *value = &definitions->values[id];
        const struct channel *channel = &definitions->channels[value->channel];
        if (paradigm_of_kernel_type(channel))
            device->paradigm = paradigm_of_kernel_type(channel);
        else if (value_device_work(value) == WORK_KERNEL && value->paradigm != PARADIGM_NCCL)
            device->paradigm = value->paradigm;
        else
            continue;
        device->kernels = channel->name;
    }
}

bool device_find(struct device *device, const struct definitions *definitions, const struct rows *rows)
{
    *device = (struct device){.level = LEVEL_L1};
    for (uint32_t id = 1; id <= definitions->channel_count && id < rows->survey->channel_capacity; id++) {
        unsigned slot = device_slot(&definitions->channels[id]);
        if (slot && rows->survey->channels[id].used)
            device->slots |= UINT64_C(1) << slot;
    }
    for (int level = LEVEL_DRAM; level >= LEVEL_L1; level--) {
        if (device->slots & LEVEL_SLOT(level))
            device->level = (enum level)level;
    }
    find_kernels(device, definitions);

    bool has_thread = false;
    for (uint32_t row = 0; row < rows->count; row++)
        has_thread |= definitions->containers[rows->items[row].container].role == ROLE_THREAD;
    return device->slots || (device->kernels && !has_thread);
}

void device_plan(const struct device *device, struct plan *plan, uint64_t slots)
{
    *plan = (struct plan){.slots = slots, .used_slots = slots, .flags = slots & FLOP_SLOTS ? PLAN_FLOPS : 0};
    /* A part of the FLOPs would give too low an intensity. */
    if ((slots & LEVEL_SLOT(device->level)) && !(device->slots & FLOP_SLOTS & ~slots))
        plan->flags |= PLAN_ACCESSES | PLAN_ALL_ACCESSES;
}

void device_apply(const struct device *device, const struct plan *plan, const double *counts,
                  struct work *work, struct kernel_work *kernel)
{
    *work = (struct work){0};
    kernel->slots = plan->slots;
    for (unsigned slot = 0; slot < QUANTITY_COUNT; slot++) {
        kernel->counts[slot] = plan->slots >> slot & 1 ? counts[slot] : 0;
        work->flops += slot < FIRST_LEVEL_QUANTITY ? kernel->counts[slot] : 0;
    }
    work->bytes = kernel->counts[FIRST_LEVEL_QUANTITY + device->level];
}

void kernel_work_add(struct kernel_work *sum, const struct kernel_work *kernel)
{
    sum->slots |= kernel->slots;
    for (unsigned slot = 0; slot < QUANTITY_COUNT; slot++)
        sum->counts[slot] += kernel->counts[slot];
}

enum arithmetic kernel_arithmetic(const struct kernel_work *kernel)
{
    enum arithmetic greatest = ARITHMETIC_UNKNOWN;
    for (enum arithmetic arithmetic = ARITHMETIC_FP64; arithmetic < ARITHMETIC_COUNT; arithmetic++) {
        if (kernel->counts[arithmetic] > kernel->counts[greatest])
            greatest = arithmetic;
    }
    return greatest;
}
