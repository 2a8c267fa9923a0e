/* Expected numbers are those of traces that Extrae wrote. */
#include <stdio.h>

#include "formats/paraver/extrae.h"
#include "tdl/meanings.h"
#include "tests/unit/harness.h"

/* Its operation is in `room`. */
static struct value meaning_of(const char *label, char room[64])
{
    struct meanings *meanings = NULL;
    struct value meaning = blank_value;
    struct error error;
    CU_ASSERT_EQUAL(meaning_of_label(&meanings, label, &meaning, &error), 0);
    (void)snprintf(room, 64, "%s", meaning.operation);
    meaning.operation = room;
    meanings_destroy(meanings);
    return meaning;
}

static void knows_types_values_and_states_of_mpi_calls(void)
{
    static const struct {
        const char *label;
        uint32_t type, value, state;
    } calls[] = {
        {"MPI_Send", 50000001, 1, 4},
        {"PMPI_Recv", 50000001, 2, 3},
        {"MPI_Isend", 50000001, 3, 10},
        {"MPI_Irecv", 50000001, 4, 11},
        {"MPI_Waitall", 50000001, 6, 8},
        {"MPI_Sendrecv", 50000001, 41, 16},
        {"MPI_Iprobe", 50000001, 62, 6},
        {"MPI_Barrier", 50000002, 8, 13},
        {"MPI_Reduce_scatter", 50000002, 80, 13},
        {"MPI_Init", 50000003, 31, 15},
        {"MPI_Test", 50000003, 39, 8},
        {"MPI_Startall", 50000003, 124, 15},
        {"MPI_Put", 50000004, 65, 17},
        {"MPI_File_read", 50000005, 143, 12},
        {"MPI_Init_thread", 50000003, 0, 15},
        {"MPI_Send_c", 50000001, 0, 4},
    };
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        char room[64];
        struct value meaning = meaning_of(calls[i].label, room);
        struct extrae_call call = extrae_mpi_call(meaning.operation);
        CHECK_INTEGER(meaning.paradigm, PARADIGM_MPI);
        CHECK_INTEGER(call.type, calls[i].type);
        CHECK_INTEGER(call.value, calls[i].value);
        CHECK_INTEGER(extrae_state_of(meaning.activity), calls[i].state);
        CU_ASSERT(text_starts_with(text_of(meaning.operation), text_of("MPI_")));
    }
}

static void other_spellings_are_the_same_calls(void)
{
    static const struct {
        const char *label, *operation;
        enum activity activity;
    } others[] = {
        {"mpi_send_", "MPI_Send", ACTIVITY_SENDING},
        {"MPI_Recv()  ", "MPI_Recv", ACTIVITY_RECEIVING},
        {"MPI_BCAST", "MPI_Bcast", ACTIVITY_COLLECTIVE},
        {"MPI_STATE", "", ACTIVITY_UNKNOWN},
        {"MPI_", "", ACTIVITY_UNKNOWN},
        {"mpi_helper", "", ACTIVITY_UNKNOWN},
    };
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        char room[64];
        struct value meaning = meaning_of(others[i].label, room);
        CHECK_STRING(meaning.operation, others[i].operation);
        CHECK_INTEGER(meaning.activity, others[i].activity);
    }
}

static void numbers_presets_aliases_and_native_counters(void)
{
    CHECK_INTEGER(extrae_counter_type("PAPI_L1_DCM"), 42000000);
    CHECK_INTEGER(extrae_counter_type("PAPI_TOT_INS"), 42000050);
    CHECK_INTEGER(extrae_counter_type("PAPI_DP_OPS"), 42000104);
    CHECK_INTEGER(extrae_counter_type("cycles"), 42000059);
    CHECK_INTEGER(extrae_counter_type("perf::INSTRUCTIONS"), 42000050);
    CHECK_INTEGER(extrae_counter_type("FP_ARITH_INST_RETIRED:SCALAR_DOUBLE"), 44548973);
    CHECK_INTEGER(extrae_counter_type("FP_ARITH_INST_RETIRED:256B_PACKED_DOUBLE"), 44995982);
    CHECK_INTEGER(extrae_counter_type("MEM_INST_RETIRED:ALL_LOADS"), 44723342);
    CHECK_INTEGER(extrae_counter_type("MEM_INST_RETIRED:ALL_STORES"), 44604811);
}

static const struct test tests[] = {
    TEST(knows_types_values_and_states_of_mpi_calls),
    TEST(other_spellings_are_the_same_calls),
    TEST(numbers_presets_aliases_and_native_counters),
};

int main(void)
{
    return RUN_SUITE(tests);
}
