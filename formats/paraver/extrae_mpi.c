/* The types and values that Extrae gives to MPI's calls. */
#include "formats/paraver/extrae.h"

#include "base/compiler.h"

struct numbered_call {
    uint32_t value;
    const char *name; /* after "MPI_" */
};

// clang-format off
static const struct {
    uint32_t type;
    const struct numbered_call *calls;
} families[] = {
    {MPI_TYPE_POINT_TO_POINT,
     (const struct numbered_call[]){
         {1, "Send"}, {2, "Recv"}, {3, "Isend"}, {4, "Irecv"}, {5, "Wait"}, {6, "Waitall"}, {33, "Bsend"},
         {34, "Ssend"}, {35, "Rsend"}, {36, "Ibsend"}, {37, "Issend"}, {38, "Irsend"}, {40, "Cancel"},
         {41, "Sendrecv"}, {42, "Sendrecv_replace"}, {59, "Waitany"}, {60, "Waitsome"}, {61, "Probe"},
         {62, "Iprobe"}, {112, "Bsend_init"}, {116, "Recv_init"}, {117, "Send_init"}, {121, "Rsend_init"},
         {122, "Ssend_init"}, {190, "Mprobe"}, {191, "Improbe"}, {192, "Mrecv"}, {193, "Imrecv"}, {0}}},
    {MPI_TYPE_COLLECTIVE,
     (const struct numbered_call[]){
         {7, "Bcast"}, {8, "Barrier"}, {9, "Reduce"}, {10, "Allreduce"}, {11, "Alltoall"},
         {12, "Alltoallv"}, {13, "Gather"}, {14, "Gatherv"}, {15, "Scatter"}, {16, "Scatterv"},
         {17, "Allgather"}, {18, "Allgatherv"}, {30, "Scan"}, {80, "Reduce_scatter"}, {154, "Ireduce"},
         {155, "Iallreduce"}, {156, "Ibarrier"}, {157, "Ibcast"}, {158, "Ialltoall"}, {159, "Ialltoallv"},
         {160, "Iallgather"}, {161, "Iallgatherv"}, {162, "Igather"}, {163, "Igatherv"}, {164, "Iscatter"},
         {165, "Iscatterv"}, {166, "Ireduce_scatter"}, {167, "Iscan"}, {168, "Reduce_scatter_block"},
         {169, "Ireduce_scatter_block"}, {170, "Alltoallw"}, {171, "Ialltoallw"},
         {174, "Neighbor_allgather"}, {175, "Ineighbor_allgather"}, {176, "Neighbor_allgatherv"},
         {177, "Ineighbor_allgatherv"}, {178, "Neighbor_alltoall"}, {179, "Ineighbor_alltoall"},
         {180, "Neighbor_alltoallv"}, {181, "Ineighbor_alltoallv"}, {182, "Neighbor_alltoallw"},
         {183, "Ineighbor_alltoallw"}, {214, "Exscan"}, {215, "Iexscan"}, {0}}},
    {MPI_TYPE_OTHER,
     (const struct numbered_call[]){
         {19, "Comm_rank"}, {20, "Comm_size"}, {21, "Comm_create"}, {22, "Comm_dup"}, {23, "Comm_split"},
         {24, "Comm_group"}, {25, "Comm_free"}, {26, "Comm_remote_group"}, {27, "Comm_remote_size"},
         {28, "Comm_test_inter"}, {29, "Comm_compare"}, {31, "Init"}, {32, "Finalize"}, {39, "Test"},
         {43, "Cart_create"}, {44, "Cart_shift"}, {45, "Cart_coords"}, {46, "Cart_get"}, {47, "Cart_map"},
         {48, "Cart_rank"}, {49, "Cart_sub"}, {50, "Cartdim_get"}, {51, "Dims_create"}, {52, "Graph_get"},
         {53, "Graph_map"}, {54, "Graph_create"}, {55, "Graph_neighbors"}, {56, "Graphdims_get"},
         {57, "Graph_neighbors_count"}, {58, "Topo_test"}, {76, "Pack"}, {77, "Unpack"}, {78, "Op_create"},
         {79, "Op_free"}, {81, "Attr_delete"}, {82, "Attr_get"}, {83, "Attr_put"}, {84, "Group_difference"},
         {85, "Group_excl"}, {86, "Group_free"}, {87, "Group_incl"}, {88, "Group_intersection"},
         {89, "Group_rank"}, {90, "Group_range_excl"}, {91, "Group_range_incl"}, {92, "Group_size"},
         {93, "Group_translate_ranks"}, {94, "Group_union"}, {95, "Group_compare"},
         {96, "Intercomm_create"}, {97, "Intercomm_merge"}, {98, "Keyval_free"}, {99, "Keyval_create"},
         {100, "Abort"}, {101, "Error_class"}, {102, "Errhandler_create"}, {103, "Errhandler_free"},
         {104, "Errhandler_get"}, {105, "Error_string"}, {106, "Errhandler_set"},
         {107, "Get_processor_name"}, {108, "Initialized"}, {109, "Wtick"}, {110, "Wtime"},
         {111, "Address"}, {113, "Buffer_attach"}, {114, "Buffer_detach"}, {115, "Request_free"},
         {118, "Get_count"}, {119, "Get_elements"}, {120, "Pack_size"}, {123, "Start"}, {124, "Startall"},
         {125, "Testall"}, {126, "Testany"}, {127, "Test_cancelled"}, {128, "Testsome"},
         {129, "Type_commit"}, {130, "Type_contiguous"}, {131, "Type_extent"}, {132, "Type_free"},
         {133, "Type_hindexed"}, {134, "Type_hvector"}, {135, "Type_indexed"}, {136, "Type_lb"},
         {137, "Type_size"}, {138, "Type_struct"}, {139, "Type_ub"}, {140, "Type_vector"},
         {151, "Comm_spawn"}, {152, "Comm_spawn_multiple"}, {153, "Request_get_status"},
         {173, "Dist_graph_create"}, {194, "Comm_split_type"}, {211, "Comm_dup_with_info"},
         {212, "Dist_graph_create_adjacent"}, {213, "Comm_create_group"}, {0}}},
    {MPI_TYPE_ONE_SIDED,
     (const struct numbered_call[]){
         {63, "Win_create"}, {64, "Win_free"}, {65, "Put"}, {66, "Get"}, {67, "Accumulate"},
         {68, "Win_fence"}, {69, "Win_complete"}, {70, "Win_start"}, {71, "Win_post"}, {72, "Win_wait"},
         {73, "Win_test"}, {74, "Win_lock"}, {75, "Win_unlock"}, {172, "Get_accumulate"},
         {184, "Fetch_and_op"}, {185, "Compare_and_swap"}, {186, "Win_flush"}, {187, "Win_flush_all"},
         {188, "Win_flush_local"}, {189, "Win_flush_local_all"}, {0}}},
    {MPI_TYPE_IO,
     (const struct numbered_call[]){
         {141, "File_open"}, {142, "File_close"}, {143, "File_read"}, {144, "File_read_all"},
         {145, "File_write"}, {146, "File_write_all"}, {147, "File_read_at"}, {148, "File_read_at_all"},
         {149, "File_write_at"}, {150, "File_write_at_all"}, {195, "File_write_all_begin"},
         {196, "File_write_all_end"}, {197, "File_read_all_begin"}, {198, "File_read_all_end"},
         {199, "File_write_at_all_begin"}, {200, "File_write_at_all_end"}, {201, "File_read_at_all_begin"},
         {202, "File_read_at_all_end"}, {203, "File_read_ordered"}, {204, "File_read_ordered_begin"},
         {205, "File_read_ordered_end"}, {206, "File_read_shared"}, {207, "File_write_ordered"},
         {208, "File_write_ordered_begin"}, {209, "File_write_ordered_end"}, {210, "File_write_shared"},
         {0}}},
};
// clang-format on

static bool find_call(struct text name, struct extrae_call *found)
{
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        for (const struct numbered_call *call = families[i].calls; call->name; call++) {
            if (!text_equals_any_case(name, text_of(call->name)))
                continue;
            *found = (struct extrae_call){families[i].type, call->value};
            return true;
        }
    }
    return false;
}

struct extrae_call extrae_mpi_call(const char *operation)
{
    struct text name = text_of(operation + (strncmp(operation, "MPI_", 4) ? 0 : 4));
    struct extrae_call call = {MPI_TYPE_OTHER, 0};
    if (find_call(name, &call))
        return call;
    /* A call that is newer than the table goes with its relatives. */
    if (text_starts_with(name, text_of("File_")))
        call.type = MPI_TYPE_IO;
    else if (text_starts_with(name, text_of("Win_")))
        call.type = MPI_TYPE_ONE_SIDED;
    else if (text_ends_with(name, text_of("_c"))) /* large counts */
        find_call((struct text){name.bytes, name.length - 2}, &call);
    else if (name.bytes[0] == 'R' || name.bytes[0] == 'I') /* with a request */
        find_call(text_of(name.bytes + 1), &call);
    return (struct extrae_call){call.type, 0};
}

unsigned dimemas_abilities(struct extrae_call call)
{
    static const struct {
        unsigned abilities;
        const char *names[8];
    } groups[] = {
        {CAN_SEND | CAN_WAIT, {"Send", "Ssend", "Rsend", "Bsend", "Isend", "Issend", "Irsend"}},
        {CAN_SEND | CAN_POST | CAN_WAIT, {"Sendrecv", "Sendrecv_replace"}},
        {CAN_SEND | CAN_POST, {"Start", "Startall"}},
        {CAN_RECEIVE, {"Recv", "Mrecv"}},
        {CAN_POST, {"Irecv", "Imrecv"}},
        {CAN_WAIT, {"Wait", "Waitall", "Waitany", "Waitsome", "Test", "Testall", "Testany"}},
    };
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        for (const char *const *name = groups[i].names; *name; name++) {
            struct extrae_call known;
            if (find_call(text_of(*name), &known) && known.value == call.value)
                return groups[i].abilities;
        }
    }
    return 0;
}
