#include "carm/device/advice.h"

#include <strings.h>

enum vendor { VENDOR_NVIDIA, VENDOR_AMD, VENDOR_COUNT };

static const char *const vendor_names[VENDOR_COUNT] = {"nvidia", "amd-gpu"};

#define SASS(operation) "smsp__sass_thread_inst_executed_op_" operation "_pred_on.sum"
#define NVIDIA_FLOPS(letter) SASS(letter "add") "," SASS(letter "mul") "," SASS(letter "fma")
#define VALU(operation) "SQ_INSTS_VALU_" operation
#define AMD_FLOPS(bits)                                                                                      \
    VALU("ADD_F" bits) " " VALU("MUL_F" bits) " " VALU("FMA_F" bits) " " VALU("TRANS_F" bits)
#define SLOT(arithmetic) (UINT64_C(1) << (arithmetic))

/* What the descriptions in formats/ncu and formats/rocprof take first, as each profiler lists it. */
static const struct need {
    const char *what;
    uint64_t slots;
    const char *metrics[VENDOR_COUNT];
} needs[] = {
    {"FP64 FLOPs", SLOT(ARITHMETIC_FP64), {NVIDIA_FLOPS("d"), AMD_FLOPS("64")}},
    {"FP32 FLOPs", SLOT(ARITHMETIC_FP32), {NVIDIA_FLOPS("f"), AMD_FLOPS("32")}},
    {"FP16 FLOPs", SLOT(ARITHMETIC_FP16), {NVIDIA_FLOPS("h"), AMD_FLOPS("16")}},
    {"matrix FLOPs",
     FLOP_SLOTS & ~(SLOT(ARITHMETIC_MATRIX_FP64) - 1),
     {"'regex:^sm__ops_path_tensor_src_.*\\.sum$'",
      VALU("MFMA_MOPS_F64") " " VALU("MFMA_MOPS_F32") " " VALU("MFMA_MOPS_F16") " " VALU("MFMA_MOPS_BF16")}},
    {"L1 bytes",
     LEVEL_SLOT(LEVEL_L1),
     {"sm__sass_data_bytes_mem_global.sum,sm__sass_data_bytes_mem_local.sum,sm__sass_data_bytes_mem_shared."
      "sum",
      "TCP_TOTAL_CACHE_ACCESSES_sum"}},
    {"L2 bytes",
     LEVEL_SLOT(LEVEL_L2),
     {"lts__t_bytes.sum", "TCP_TCC_READ_REQ_sum TCP_TCC_WRITE_REQ_sum TCP_TCC_ATOMIC_WITH_RET_REQ_sum "
                          "TCP_TCC_ATOMIC_WITHOUT_RET_REQ_sum"}},
    {"DRAM bytes", LEVEL_SLOT(LEVEL_DRAM), {"dram__bytes.sum", "FETCH_SIZE WRITE_SIZE"}},
};

static void advise_nvidia(struct buffer *out)
{
    buffer_append_string(
        out, "# The set records the roofs. At the clocks of an ordinary run, they suit its trace too.\n"
             "ncu --set roofline --clock-control none --export kernels --metrics gpu__time_duration.sum");
    for (const struct need *need = needs; need < needs + COUNT_OF(needs); need++)
        buffer_printf(out, ",\\\n%s", need->metrics[VENDOR_NVIDIA]);
    buffer_append_string(out,
                         " \\\n    PROGRAM\n"
                         "ncu --import kernels.ncu-rep --csv --page raw --print-units base >kernels.csv\n"
                         "travert carm kernels.csv\n");
}

/* The two counters of DRAM do not fit one pass. */
static void advise_amd(struct buffer *out)
{
    buffer_append_string(out,
                         "# rocprof-compute records the counters, and measures the roofs.\n"
                         "rocprof-compute profile --name kernels --path kernels --roof-only -- PROGRAM\n"
                         "travert carm kernels/pmc_perf.csv\n\n"
                         "# Or rocprofv3, which runs the program once for each line, and gives no roofs.\n"
                         "cat >passes.txt <<END\n");
    for (const struct need *need = needs; need->slots != LEVEL_SLOT(LEVEL_DRAM); need++)
        buffer_printf(out, "pmc: %s\n", need->metrics[VENDOR_AMD]);
    buffer_append_string(out, "pmc: FETCH_SIZE\npmc: WRITE_SIZE\nEND\n"
                              "rocprofv3 -i passes.txt --output-format csv -d passes -- PROGRAM\n"
                              "travert carm passes --roofs roofline.csv\n");
}

bool advise_device(const char *vendor, struct buffer *out)
{
    if (strcasecmp(vendor, vendor_names[VENDOR_NVIDIA]) == 0)
        advise_nvidia(out);
    else if (strcasecmp(vendor, vendor_names[VENDOR_AMD]) == 0)
        advise_amd(out);
    else
        return false;
    return true;
}

static enum vendor vendor_of(const struct device *device)
{
    return device->paradigm == PARADIGM_HIP ? VENDOR_AMD : VENDOR_NVIDIA;
}

static void list_needs(const struct device *device, uint64_t wanted, struct buffer *out)
{
    for (const struct need *need = needs; need < needs + COUNT_OF(needs); need++) {
        if ((need->slots & wanted) && !(need->slots & device->slots))
            buffer_printf(out, "\n  %s%s%s", need->what, device->paradigm ? ": " : "",
                          device->paradigm ? need->metrics[vendor_of(device)] : "");
    }
}

static void list_found(const struct kernel_work *total, struct buffer *out)
{
    const char *separator = " (found: ";
    for (unsigned slot = 0; slot < QUANTITY_COUNT; slot++) {
        bool is_level = slot >= FIRST_LEVEL_QUANTITY;
        if (!(total->slots >> slot & 1))
            continue;
        buffer_printf(out, "%s%.0f %s %s", separator, total->counts[slot],
                      is_level ? level_names[slot - FIRST_LEVEL_QUANTITY] : arithmetic_names[slot],
                      is_level ? "bytes" : "FLOPs");
        separator = ", ";
    }
    buffer_append_string(out, total->slots ? ")" : "");
}

bool device_explain_missing(const struct device *device, const struct kernel_work *total, struct buffer *out)
{
    bool lacks_flops = !(device->slots & FLOP_SLOTS);
    bool lacks_bytes = !(device->slots & LEVEL_SLOT(device->level));
    if (!lacks_flops && !lacks_bytes)
        return false;
    buffer_printf(out, "the kernels have no counter of %s%s%s",
                  lacks_flops ? "floating-point operations" : "",
                  lacks_flops && lacks_bytes ? ", nor of " : "", lacks_bytes ? "bytes" : "");
    list_found(total, out);
    buffer_append_string(out, ". The missing metrics are:");
    list_needs(device, UINT64_MAX, out);
    buffer_printf(out, "\n`travert counters --vendor %s` prints how to record them%s",
                  device->paradigm ? vendor_names[vendor_of(device)] : "nvidia|amd-gpu",
                  device->slots ? "" : ", and --kernel-counters FILE joins them to a trace");
    return true;
}

void device_report(const struct device *device, struct report *report)
{
    struct buffer list = {0};
    list_needs(device, FLOP_SLOTS, &list);
    if (list.length)
        report_note(report, "not recorded, so missing from the work:%s", buffer_string(&list));
    list.length = 0;
    list_needs(device, LEVEL_SLOT(LEVEL_L1), &list);
    if (device->level != LEVEL_L1)
        report_note(report, "intensity is over the bytes of %s, so this is %s; the cache-aware one needs%s",
                    level_names[device->level],
                    device->level == LEVEL_DRAM ? "the classical roofline" : "that level's roofline",
                    buffer_string(&list));
    buffer_release(&list);
}

void device_report_roof(const struct device *device, const struct kernel_work *total, const struct roof *roof,
                        struct report *report)
{
    if (roof->bandwidth[device->level] <= 0 && roof->bandwidth[LEVEL_SHARED] <= 0)
        report_note(report,
                    "the roofs have no bandwidth for %s, so a kernel that it serves may lie above them all",
                    roof_level_name(roof, device->level));
    for (enum arithmetic arithmetic = ARITHMETIC_FP64; roof->arithmetic && arithmetic < ARITHMETIC_COUNT;
         arithmetic++) {
        if (total->counts[arithmetic] > 0 && roof->peaks[arithmetic] <= 0)
            report_note(report, "the roofs have no peak for %s, so that of %s stands in",
                        arithmetic_names[arithmetic], arithmetic_names[roof->arithmetic]);
    }
}
