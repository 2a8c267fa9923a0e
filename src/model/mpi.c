#include "model/mpi.h"

#include "base/digits.h"

struct known_call {
    const char *name; /* after "MPI_" */
    enum mpi_type type;
    enum activity activity;
};

/* Indexed by Extrae's value. */
static const struct known_call known_calls[] = {
    [1] = {"Send", MPI_TYPE_POINT_TO_POINT, ACTIVITY_SENDING},
    [2] = {"Recv", MPI_TYPE_POINT_TO_POINT, ACTIVITY_RECEIVING},
    [3] = {"Isend", MPI_TYPE_POINT_TO_POINT, ACTIVITY_POSTING_SEND},
    [4] = {"Irecv", MPI_TYPE_POINT_TO_POINT, ACTIVITY_POSTING_RECEIVE},
    [5] = {"Wait", MPI_TYPE_POINT_TO_POINT, ACTIVITY_WAITING},
    [6] = {"Waitall", MPI_TYPE_POINT_TO_POINT, ACTIVITY_WAITING},
    [7] = {"Bcast", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [8] = {"Barrier", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [9] = {"Reduce", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [10] = {"Allreduce", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [11] = {"Alltoall", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [12] = {"Alltoallv", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [13] = {"Gather", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [14] = {"Gatherv", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [15] = {"Scatter", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [16] = {"Scatterv", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [17] = {"Allgather", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [18] = {"Allgatherv", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [19] = {"Comm_rank", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [20] = {"Comm_size", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [21] = {"Comm_create", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [22] = {"Comm_dup", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [23] = {"Comm_split", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [24] = {"Comm_group", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [25] = {"Comm_free", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [26] = {"Comm_remote_group", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [27] = {"Comm_remote_size", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [28] = {"Comm_test_inter", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [29] = {"Comm_compare", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [30] = {"Scan", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [31] = {"Init", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [32] = {"Finalize", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [33] = {"Bsend", MPI_TYPE_POINT_TO_POINT, ACTIVITY_SENDING},
    [34] = {"Ssend", MPI_TYPE_POINT_TO_POINT, ACTIVITY_SENDING},
    [35] = {"Rsend", MPI_TYPE_POINT_TO_POINT, ACTIVITY_SENDING},
    [36] = {"Ibsend", MPI_TYPE_POINT_TO_POINT, ACTIVITY_POSTING_SEND},
    [37] = {"Issend", MPI_TYPE_POINT_TO_POINT, ACTIVITY_POSTING_SEND},
    [38] = {"Irsend", MPI_TYPE_POINT_TO_POINT, ACTIVITY_POSTING_SEND},
    [39] = {"Test", MPI_TYPE_OTHER, ACTIVITY_WAITING},
    [40] = {"Cancel", MPI_TYPE_POINT_TO_POINT, ACTIVITY_OTHER},
    [41] = {"Sendrecv", MPI_TYPE_POINT_TO_POINT, ACTIVITY_EXCHANGING},
    [42] = {"Sendrecv_replace", MPI_TYPE_POINT_TO_POINT, ACTIVITY_EXCHANGING},
    [43] = {"Cart_create", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [44] = {"Cart_shift", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [45] = {"Cart_coords", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [46] = {"Cart_get", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [47] = {"Cart_map", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [48] = {"Cart_rank", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [49] = {"Cart_sub", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [50] = {"Cartdim_get", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [51] = {"Dims_create", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [52] = {"Graph_get", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [53] = {"Graph_map", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [54] = {"Graph_create", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [55] = {"Graph_neighbors", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [56] = {"Graphdims_get", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [57] = {"Graph_neighbors_count", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [58] = {"Topo_test", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [59] = {"Waitany", MPI_TYPE_POINT_TO_POINT, ACTIVITY_WAITING},
    [60] = {"Waitsome", MPI_TYPE_POINT_TO_POINT, ACTIVITY_WAITING},
    [61] = {"Probe", MPI_TYPE_POINT_TO_POINT, ACTIVITY_PROBING},
    [62] = {"Iprobe", MPI_TYPE_POINT_TO_POINT, ACTIVITY_PROBING},
    [63] = {"Win_create", MPI_TYPE_ONE_SIDED, ACTIVITY_OTHER},
    [64] = {"Win_free", MPI_TYPE_ONE_SIDED, ACTIVITY_OTHER},
    [65] = {"Put", MPI_TYPE_ONE_SIDED, ACTIVITY_TRANSFER},
    [66] = {"Get", MPI_TYPE_ONE_SIDED, ACTIVITY_TRANSFER},
    [67] = {"Accumulate", MPI_TYPE_ONE_SIDED, ACTIVITY_TRANSFER},
    [68] = {"Win_fence", MPI_TYPE_ONE_SIDED, ACTIVITY_TRANSFER},
    [69] = {"Win_complete", MPI_TYPE_ONE_SIDED, ACTIVITY_OTHER},
    [70] = {"Win_start", MPI_TYPE_ONE_SIDED, ACTIVITY_OTHER},
    [71] = {"Win_post", MPI_TYPE_ONE_SIDED, ACTIVITY_OTHER},
    [72] = {"Win_wait", MPI_TYPE_ONE_SIDED, ACTIVITY_WAITING},
    [73] = {"Win_test", MPI_TYPE_ONE_SIDED, ACTIVITY_WAITING},
    [74] = {"Win_lock", MPI_TYPE_ONE_SIDED, ACTIVITY_OTHER},
    [75] = {"Win_unlock", MPI_TYPE_ONE_SIDED, ACTIVITY_OTHER},
    [76] = {"Pack", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [77] = {"Unpack", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [78] = {"Op_create", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [79] = {"Op_free", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [80] = {"Reduce_scatter", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [81] = {"Attr_delete", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [82] = {"Attr_get", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [83] = {"Attr_put", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [84] = {"Group_difference", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [85] = {"Group_excl", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [86] = {"Group_free", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [87] = {"Group_incl", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [88] = {"Group_intersection", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [89] = {"Group_rank", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [90] = {"Group_range_excl", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [91] = {"Group_range_incl", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [92] = {"Group_size", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [93] = {"Group_translate_ranks", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [94] = {"Group_union", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [95] = {"Group_compare", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [96] = {"Intercomm_create", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [97] = {"Intercomm_merge", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [98] = {"Keyval_free", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [99] = {"Keyval_create", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [100] = {"Abort", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [101] = {"Error_class", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [102] = {"Errhandler_create", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [103] = {"Errhandler_free", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [104] = {"Errhandler_get", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [105] = {"Error_string", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [106] = {"Errhandler_set", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [107] = {"Get_processor_name", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [108] = {"Initialized", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [109] = {"Wtick", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [110] = {"Wtime", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [111] = {"Address", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [112] = {"Bsend_init", MPI_TYPE_POINT_TO_POINT, ACTIVITY_POSTING_SEND},
    [113] = {"Buffer_attach", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [114] = {"Buffer_detach", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [115] = {"Request_free", MPI_TYPE_OTHER, ACTIVITY_WAITING},
    [116] = {"Recv_init", MPI_TYPE_POINT_TO_POINT, ACTIVITY_POSTING_RECEIVE},
    [117] = {"Send_init", MPI_TYPE_POINT_TO_POINT, ACTIVITY_POSTING_SEND},
    [118] = {"Get_count", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [119] = {"Get_elements", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [120] = {"Pack_size", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [121] = {"Rsend_init", MPI_TYPE_POINT_TO_POINT, ACTIVITY_POSTING_SEND},
    [122] = {"Ssend_init", MPI_TYPE_POINT_TO_POINT, ACTIVITY_POSTING_SEND},
    [123] = {"Start", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [124] = {"Startall", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [125] = {"Testall", MPI_TYPE_OTHER, ACTIVITY_WAITING},
    [126] = {"Testany", MPI_TYPE_OTHER, ACTIVITY_WAITING},
    [127] = {"Test_cancelled", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [128] = {"Testsome", MPI_TYPE_OTHER, ACTIVITY_WAITING},
    [129] = {"Type_commit", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [130] = {"Type_contiguous", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [131] = {"Type_extent", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [132] = {"Type_free", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [133] = {"Type_hindexed", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [134] = {"Type_hvector", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [135] = {"Type_indexed", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [136] = {"Type_lb", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [137] = {"Type_size", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [138] = {"Type_struct", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [139] = {"Type_ub", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [140] = {"Type_vector", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [141] = {"File_open", MPI_TYPE_IO, ACTIVITY_IO},
    [142] = {"File_close", MPI_TYPE_IO, ACTIVITY_IO},
    [143] = {"File_read", MPI_TYPE_IO, ACTIVITY_IO},
    [144] = {"File_read_all", MPI_TYPE_IO, ACTIVITY_IO},
    [145] = {"File_write", MPI_TYPE_IO, ACTIVITY_IO},
    [146] = {"File_write_all", MPI_TYPE_IO, ACTIVITY_IO},
    [147] = {"File_read_at", MPI_TYPE_IO, ACTIVITY_IO},
    [148] = {"File_read_at_all", MPI_TYPE_IO, ACTIVITY_IO},
    [149] = {"File_write_at", MPI_TYPE_IO, ACTIVITY_IO},
    [150] = {"File_write_at_all", MPI_TYPE_IO, ACTIVITY_IO},
    [151] = {"Comm_spawn", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [152] = {"Comm_spawn_multiple", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [153] = {"Request_get_status", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [154] = {"Ireduce", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [155] = {"Iallreduce", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [156] = {"Ibarrier", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [157] = {"Ibcast", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [158] = {"Ialltoall", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [159] = {"Ialltoallv", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [160] = {"Iallgather", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [161] = {"Iallgatherv", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [162] = {"Igather", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [163] = {"Igatherv", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [164] = {"Iscatter", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [165] = {"Iscatterv", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [166] = {"Ireduce_scatter", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [167] = {"Iscan", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [168] = {"Reduce_scatter_block", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [169] = {"Ireduce_scatter_block", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [170] = {"Alltoallw", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [171] = {"Ialltoallw", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [172] = {"Get_accumulate", MPI_TYPE_ONE_SIDED, ACTIVITY_TRANSFER},
    [173] = {"Dist_graph_create", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [174] = {"Neighbor_allgather", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [175] = {"Ineighbor_allgather", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [176] = {"Neighbor_allgatherv", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [177] = {"Ineighbor_allgatherv", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [178] = {"Neighbor_alltoall", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [179] = {"Ineighbor_alltoall", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [180] = {"Neighbor_alltoallv", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [181] = {"Ineighbor_alltoallv", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [182] = {"Neighbor_alltoallw", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [183] = {"Ineighbor_alltoallw", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [184] = {"Fetch_and_op", MPI_TYPE_ONE_SIDED, ACTIVITY_TRANSFER},
    [185] = {"Compare_and_swap", MPI_TYPE_ONE_SIDED, ACTIVITY_TRANSFER},
    [186] = {"Win_flush", MPI_TYPE_ONE_SIDED, ACTIVITY_OTHER},
    [187] = {"Win_flush_all", MPI_TYPE_ONE_SIDED, ACTIVITY_OTHER},
    [188] = {"Win_flush_local", MPI_TYPE_ONE_SIDED, ACTIVITY_OTHER},
    [189] = {"Win_flush_local_all", MPI_TYPE_ONE_SIDED, ACTIVITY_OTHER},
    [190] = {"Mprobe", MPI_TYPE_POINT_TO_POINT, ACTIVITY_PROBING},
    [191] = {"Improbe", MPI_TYPE_POINT_TO_POINT, ACTIVITY_PROBING},
    [192] = {"Mrecv", MPI_TYPE_POINT_TO_POINT, ACTIVITY_RECEIVING},
    [193] = {"Imrecv", MPI_TYPE_POINT_TO_POINT, ACTIVITY_POSTING_RECEIVE},
    [194] = {"Comm_split_type", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [195] = {"File_write_all_begin", MPI_TYPE_IO, ACTIVITY_IO},
    [196] = {"File_write_all_end", MPI_TYPE_IO, ACTIVITY_IO},
    [197] = {"File_read_all_begin", MPI_TYPE_IO, ACTIVITY_IO},
    [198] = {"File_read_all_end", MPI_TYPE_IO, ACTIVITY_IO},
    [199] = {"File_write_at_all_begin", MPI_TYPE_IO, ACTIVITY_IO},
    [200] = {"File_write_at_all_end", MPI_TYPE_IO, ACTIVITY_IO},
    [201] = {"File_read_at_all_begin", MPI_TYPE_IO, ACTIVITY_IO},
    [202] = {"File_read_at_all_end", MPI_TYPE_IO, ACTIVITY_IO},
    [203] = {"File_read_ordered", MPI_TYPE_IO, ACTIVITY_IO},
    [204] = {"File_read_ordered_begin", MPI_TYPE_IO, ACTIVITY_IO},
    [205] = {"File_read_ordered_end", MPI_TYPE_IO, ACTIVITY_IO},
    [206] = {"File_read_shared", MPI_TYPE_IO, ACTIVITY_IO},
    [207] = {"File_write_ordered", MPI_TYPE_IO, ACTIVITY_IO},
    [208] = {"File_write_ordered_begin", MPI_TYPE_IO, ACTIVITY_IO},
    [209] = {"File_write_ordered_end", MPI_TYPE_IO, ACTIVITY_IO},
    [210] = {"File_write_shared", MPI_TYPE_IO, ACTIVITY_IO},
    [211] = {"Comm_dup_with_info", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [212] = {"Dist_graph_create_adjacent", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [213] = {"Comm_create_group", MPI_TYPE_OTHER, ACTIVITY_OTHER},
    [214] = {"Exscan", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
    [215] = {"Iexscan", MPI_TYPE_COLLECTIVE, ACTIVITY_COLLECTIVE},
};

static const char prefix[] = "MPI_";
enum { PREFIX_LENGTH = sizeof prefix - 1 };

static struct text skip(struct text text, size_t count)
{
    return (struct text){text.bytes + count, text.length - count};
}

static bool starts_in_any_case(struct text text, const char *start)
{
    size_t length = strlen(start);
    return text.length >= length && text_equals_any_case((struct text){text.bytes, length}, text_of(start));
}

static struct text without_profiling_prefix(struct text label)
{
    label = text_trim(label);
    return starts_in_any_case(label, "PMPI_") ? skip(label, 1) : label;
}

/* The standard's C names have one capital, which tells MPI_Send from MPI_STATE. */
static bool is_spelt_as_call(struct text name)
{
    if (name.length < 2 || name.bytes[0] < 'A' || name.bytes[0] > 'Z')
        return false;
    for (size_t i = 1; i < name.length; i++) {
        char character = name.bytes[i];
        if (character != '_' && !is_digit(character) && (character < 'a' || character > 'z'))
            return false;
    }
    return true;
}

static uint32_t find_value(struct text name)
{
    for (uint32_t value = 1; value < COUNT_OF(known_calls); value++) {
        if (text_equals_any_case(name, text_of(known_calls[value].name)))
            return value;
    }
    return 0;
}

/* A call that is newer than Extrae's table behaves like its relative, if it has one. */
static const struct known_call *find_relative(struct text name)
{
    static const struct known_call file = {"", MPI_TYPE_IO, ACTIVITY_IO};
    static const struct known_call window = {"", MPI_TYPE_ONE_SIDED, ACTIVITY_OTHER};
    static const struct known_call other = {"", MPI_TYPE_OTHER, ACTIVITY_OTHER};
    if (text_starts_with(name, text_of("File_")))
        return &file;
    if (text_starts_with(name, text_of("Win_")))
        return &window;

    uint32_t value = 0;
    if (text_ends_with(name, text_of("_c"))) /* large counts */
        value = find_value((struct text){name.bytes, name.length - 2});
    else if (name.bytes[0] == 'R' || name.bytes[0] == 'I') /* with a request */
        value = find_value(skip(name, 1));
    return value ? &known_calls[value] : &other;
}

bool mpi_call_find(struct text label, struct mpi_call *call)
{
    label = without_profiling_prefix(label);
    if (!text_starts_with(label, text_of(prefix)))
        return false;
    struct text name = skip(label, PREFIX_LENGTH);
    if (!is_spelt_as_call(name) || name.bytes[name.length - 1] == '_')
        return false;

    uint32_t value = find_value(name);
    const struct known_call *known = value ? &known_calls[value] : find_relative(name);
    *call = (struct mpi_call){label, known->type, value, known->activity};
    return true;
}

static uint32_t find_other_spelling(struct text label)
{
    label = without_profiling_prefix(label);
    if (!starts_in_any_case(label, prefix))
        return 0;
    struct text name = skip(label, PREFIX_LENGTH);
    ptrdiff_t arguments = text_find(name, text_of("("));
    if (arguments >= 0)
        name.length = (size_t)arguments;
    while (text_ends_with(name, text_of("_")))
        name.length--;
    return find_value(name);
}

enum activity value_activity(const struct value *value)
{
    struct mpi_call call;
    if (mpi_call_find(text_of(value->label), &call))
        return call.activity;
    uint32_t known = find_other_spelling(text_of(value->label));
    return known ? known_calls[known].activity : value->activity;
}
