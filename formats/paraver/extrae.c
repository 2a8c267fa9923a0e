#include "formats/paraver/extrae.h"

#include "base/bits.h"

const char *const extrae_argument_labels[ARGUMENT_COUNT] = {
    [ARGUMENT_SENT] = "Send Size in MPI Global OP",
    [ARGUMENT_RECEIVED] = "Recv Size in MPI Global OP",
    [ARGUMENT_IS_ROOT] = "Root in MPI Global OP",
    [ARGUMENT_COMMUNICATOR] = "Communicator in MPI Global OP",
};

int64_t extrae_type_wanted(const struct channel *channel)
{
    if (channel->number != NO_NUMBER)
        return channel->number;
    if (channel->argument)
        return TYPE_FIRST_COLLECTIVE_ARGUMENT + (int)channel->argument - ARGUMENT_SENT;
    return channel->flags & CHANNEL_REGIONS ? TYPE_USER_FUNCTION : NO_NUMBER;
}

const struct extrae_construct extrae_constructs[CONSTRUCT_COUNT] = {
    [CONSTRUCT_PARALLEL] = {TYPE_PARALLEL, 3, "REGION (open)", TYPE_PARALLEL_FUNCTION},
    [CONSTRUCT_LOOP] = {TYPE_WORKSHARING, 4, "DO", 0},
    [CONSTRUCT_SECTIONS] = {TYPE_WORKSHARING, 5, "SECTIONS", 0},
    [CONSTRUCT_SINGLE] = {TYPE_WORKSHARING, 6, "SINGLE", 0},
    [CONSTRUCT_BARRIER] = {TYPE_BARRIER, 1, "Begin", 0},
    [CONSTRUCT_TASK] = {0, 0, NULL, TYPE_TASK_FUNCTION},
};

const struct labelled_type dimemas_endpoint_parts[ENDPOINT_PARTS] = {
    {9, "Message end for Dimemas: kind"},  {10, "Message end for Dimemas: other task, from 0"},
    {12, "Message end for Dimemas: size"}, {13, "Message end for Dimemas: tag"},
    {14, "Message end for Dimemas: id"},
};

const char *extrae_type_label(uint32_t type)
{
    static const struct labelled_type labels[] = {
        {MPI_TYPE_POINT_TO_POINT, "MPI Point-to-point"},
        {MPI_TYPE_COLLECTIVE, "MPI Collective Comm"},
        {MPI_TYPE_OTHER, "MPI Other"},
        {MPI_TYPE_ONE_SIDED, "MPI One-sided"},
        {MPI_TYPE_IO, "MPI I/O"},
        {TYPE_PARALLEL, "Parallel (OMP)"},
        {TYPE_WORKSHARING, "Worksharing (OMP)"},
        {TYPE_BARRIER, "OpenMP barrier"},
        {TYPE_PARALLEL_FUNCTION, "Executed OpenMP parallel function"},
        {TYPE_TASK_FUNCTION, "Executed OpenMP task function"},
        {TYPE_CUDA_CALL, "CUDA library call"},
        {TYPE_CUDA_COPY, "CUDA memory transfer"},
        {TYPE_CUDA_COPY_OF_DIMEMAS, "CUDA memory transfer"},
        {TYPE_CUDA_KERNEL, "CUDA kernel execution"},
        {TYPE_CUDA_CALL + TYPE_HIP_OFFSET, "HIP library call"},
        {TYPE_CUDA_COPY + TYPE_HIP_OFFSET, "HIP memory transfer"},
        {TYPE_CUDA_KERNEL + TYPE_HIP_OFFSET, "HIP kernel execution"},
    };
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        if (labels[i].type == type)
            return labels[i].label;
    }
    return NULL;
}

enum { NATIVE_TYPE_COUNT = 1000000 };

/* PAPI's presets after "PAPI_", in the order of their codes. */
static const char *const presets[] = {
    "L1_DCM",  "L1_ICM",  "L2_DCM",  "L2_ICM",  "L3_DCM",  "L3_ICM",  "L1_TCM",  "L2_TCM",  "L3_TCM",
    "CA_SNP",  "CA_SHR",  "CA_CLN",  "CA_INV",  "CA_ITV",  "L3_LDM",  "L3_STM",  "BRU_IDL", "FXU_IDL",
    "FPU_IDL", "LSU_IDL", "TLB_DM",  "TLB_IM",  "TLB_TL",  "L1_LDM",  "L1_STM",  "L2_LDM",  "L2_STM",
    "BTAC_M",  "PRF_DM",  "L3_DCH",  "TLB_SD",  "CSR_FAL", "CSR_SUC", "CSR_TOT", "MEM_SCY", "MEM_RCY",
    "MEM_WCY", "STL_ICY", "FUL_ICY", "STL_CCY", "FUL_CCY", "HW_INT",  "BR_UCN",  "BR_CN",   "BR_TKN",
    "BR_NTK",  "BR_MSP",  "BR_PRC",  "FMA_INS", "TOT_IIS", "TOT_INS", "INT_INS", "FP_INS",  "LD_INS",
    "SR_INS",  "BR_INS",  "VEC_INS", "RES_STL", "FP_STAL", "TOT_CYC", "LST_INS", "SYC_INS", "L1_DCH",
    "L2_DCH",  "L1_DCA",  "L2_DCA",  "L3_DCA",  "L1_DCR",  "L2_DCR",  "L3_DCR",  "L1_DCW",  "L2_DCW",
    "L3_DCW",  "L1_ICH",  "L2_ICH",  "L3_ICH",  "L1_ICA",  "L2_ICA",  "L3_ICA",  "L1_ICR",  "L2_ICR",
    "L3_ICR",  "L1_ICW",  "L2_ICW",  "L3_ICW",  "L1_TCH",  "L2_TCH",  "L3_TCH",  "L1_TCA",  "L2_TCA",
    "L3_TCA",  "L1_TCR",  "L2_TCR",  "L3_TCR",  "L1_TCW",  "L2_TCW",  "L3_TCW",  "FML_INS", "FAD_INS",
    "FDV_INS", "FSQ_INS", "FNV_INS", "FP_OPS",  "SP_OPS",  "DP_OPS",  "VEC_SP",  "VEC_DP",  "REF_CYC",
};

static const struct {
    const char *name, *preset;
} aliases[] = {
    {"cycles", "TOT_CYC"},
    {"cpu-cycles", "TOT_CYC"},
    {"PERF_COUNT_HW_CPU_CYCLES", "TOT_CYC"},
    {"instructions", "TOT_INS"},
    {"PERF_COUNT_HW_INSTRUCTIONS", "TOT_INS"},
    {"ref-cycles", "REF_CYC"},
    {"branches", "BR_INS"},
    {"branch-instructions", "BR_INS"},
    {"branch-misses", "BR_MSP"},
    {"L1-dcache-load-misses", "L1_LDM"},
    {"L1-icache-load-misses", "L1_ICM"},
    {"dTLB-load-misses", "TLB_DM"},
    {"iTLB-load-misses", "TLB_IM"},
};

static struct text without_prefix(struct text name, const char *prefix)
{
    size_t length = strlen(prefix);
    if (!text_starts_with(name, text_of(prefix)))
        return name;
    return (struct text){name.bytes + length, name.length - length};
}

/* Austin Appleby's MurmurHash2, with seed 0. */
static uint32_t murmur_hash(struct text text)
{
    const uint32_t multiplier = 0x5bd1e995;
    uint32_t hash = (uint32_t)text.length;
    size_t at = 0;
    for (; text.length - at >= 4; at += 4) {
        uint32_t word = (uint32_t)load_little(text.bytes + at, 4) * multiplier;
        hash = hash * multiplier ^ (word ^ word >> 24) * multiplier;
    }
    if (at < text.length)
        hash = (hash ^ (uint32_t)load_up_to_8(text.bytes + at, text.length - at)) * multiplier;
    hash = (hash ^ hash >> 13) * multiplier;
    return hash ^ hash >> 15;
}

uint32_t extrae_counter_type(const char *name)
{
    struct text text = text_of(name);
    struct text preset =
        text_starts_with(text, text_of("PAPI_")) ? without_prefix(text, "PAPI_") : text_of("");
    for (size_t i = 0; i < COUNT_OF(aliases); i++) {
        if (text_equals_any_case(without_prefix(text, "perf::"), text_of(aliases[i].name)))
            preset = text_of(aliases[i].preset);
    }
    for (uint32_t code = 0; code < COUNT_OF(presets); code++) {
        if (text_is(preset, presets[code]))
            return TYPE_FIRST_COUNTER + code;
    }
    /* libpfm names uncore units like skx_unc_imc0. */
    bool is_uncore = strstr(name, "_unc_") && strstr(name, "::");
    return (is_uncore ? TYPE_FIRST_UNCORE_COUNTER : TYPE_FIRST_NATIVE_COUNTER) +
           murmur_hash(text) % NATIVE_TYPE_COUNT;
}
