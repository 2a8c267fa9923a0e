#include <stdio.h>
#include <stdlib.h>

#include "base/bits.h"
#include "base/buffer.h"
#include "formats/otf2/read/cells.h"
#include "formats/otf2/read/chunks.h"
#include "formats/otf2/read/kinds.h"
#include "formats/otf2/read/library.h"
#include "formats/otf2/read/tree_order.h"
#include "tests/unit/harness.h"

#define MPI_ARCHIVE "tests/data/otf2/eztrace-mpi"

struct census {
    uint64_t counts[OTF2_KIND_COUNT];
    uint64_t digest; /* of the events, in order */
    bool is_in_order;
    struct cell first_send[RECORD_CELL_LIMIT];
};

static void count_block(struct census *census, const struct record_block *block, unsigned *last_kind)
{
    for (size_t at = 0; at < block->cell_count;) {
        const struct cell *record = block->cells + at;
        unsigned kind = record->length;
        size_t size = 1 + otf2_kinds[kind].field_count;
        if (kind < DEFINITION_KIND_COUNT && kind < *last_kind)
            census->is_in_order = false;
        if (kind > OWN_LocationEnd)
            census->digest = hash_mix(census->digest, (uint64_t)record[1].integer + kind);
        if (census->counts[kind]++ == 0 && kind == RECORDED_MpiSend)
            memcpy(census->first_send, record, size * sizeof *record);
        *last_kind = kind;
        at += size;
    }
}

/* Adds to `census`. */
static void take_census(struct census *census, const char *path, unsigned threads, unsigned shard,
                        unsigned shards)
{
    struct run run;
    struct error error;
    run_init(&run);
    run.threads = threads;
    run.workers = workers_create(threads);
    struct record_parts division;
    void *reader = otf2_library.open(&(struct record_request){path, shard, shards, &run}, &division, &error);
    REQUIRE(reader);
    struct record_block block;
    unsigned last_kind = 0;
    int status = 0;
    census->is_in_order = true;
    while (otf2_library.next_definitions(reader, &block, &error) > 0)
        count_block(census, &block, &last_kind);
    void *parts = otf2_library.open_parts(reader, 0, division.count, &run, &error);
    REQUIRE(parts);
    while ((status = otf2_library.next_events(parts, &block, &error)) > 0)
        count_block(census, &block, &last_kind);
    CHECK_INTEGER(status, 0);
    otf2_library.close_parts(parts);
    otf2_library.close(reader);
    workers_destroy(run.workers);
}

static int64_t send_field(const struct census *census, const char *name)
{
    return census->first_send[otf2_field_place(RECORDED_MpiSend, name)].integer;
}

/* The figures are those of otf2-print. EZTrace writes its definitions in no order. */
static void offers_what_otf2_print_shows(void)
{
    struct census census = {0};
    take_census(&census, source_path(MPI_ARCHIVE), 1, 0, 0);
    CU_ASSERT(census.is_in_order);
    CHECK_INTEGER(census.counts[OWN_LocationBegin], 4);
    CHECK_INTEGER(census.counts[OWN_LocationEnd], 4);
    CHECK_INTEGER(census.counts[RECORDED_Enter], 106);
    CHECK_INTEGER(census.counts[RECORDED_MpiSend], 21);
    CHECK_INTEGER(census.counts[RECORDED_MpiIrecvRequest], 16);
    CHECK_INTEGER(send_field(&census, "time"), 102373);
    CHECK_INTEGER(send_field(&census, "receiver"), 1);
    CHECK_INTEGER(send_field(&census, "peer_location"), 536870911);
    CHECK_INTEGER(send_field(&census, "peer_group"), 1);
    CHECK_INTEGER(send_field(&census, "bytes"), 80);
}

static void threads_and_shards_keep_the_order(void)
{
    struct census alone = {0};
    take_census(&alone, source_path(MPI_ARCHIVE), 1, 0, 0);
    for (unsigned count = 2; count <= 6; count++) {
        struct census parts = {0};
        for (unsigned shard = 0; shard < count; shard++)
            take_census(&parts, source_path(MPI_ARCHIVE), count, shard, count);
        CHECK_INTEGER(parts.digest, alone.digest);
        CHECK_INTEGER(parts.counts[DEFINED_Location], 4 * count);
    }
}

static void recognises_anchors_and_their_folders(void)
{
    CU_ASSERT(otf2_library.recognises(source_path(MPI_ARCHIVE)));
    CU_ASSERT(otf2_library.recognises(source_path(MPI_ARCHIVE "/eztrace_log.otf2")));
    CU_ASSERT(otf2_library.recognises(source_path(MPI_ARCHIVE "/eztrace_log/")));
    CU_ASSERT_FALSE(otf2_library.recognises(source_path(MPI_ARCHIVE "/eztrace_log.def")));
    CU_ASSERT_FALSE(otf2_library.recognises(source_path("tests/data")));
    CU_ASSERT_FALSE(otf2_library.recognises(NULL));
}

static void every_record_fits_its_room(void)
{
    for (size_t kind = 0; kind < OTF2_KIND_COUNT; kind++)
        CU_ASSERT(1 + otf2_kinds[kind].field_count <= RECORD_CELL_LIMIT);
}

static struct chunk survey(const unsigned char *bytes, size_t size)
{
    struct chunk_file file = {0};
    struct buffer scratch = {0};
    struct chunk chunk = {0};
    struct error error;
    write_test_file("0.evt", (struct text){(const char *)bytes, size});
    REQUIRE(chunk_file_open(&file, "0.evt", 1 << 18, true, &error) == 1);
    CHECK_INTEGER(chunk_file_next(&file, &scratch, &chunk, &error), 0);
    chunk_file_close(&file);
    buffer_release(&scratch);
    return chunk;
}

static void counts_the_whole_events_before_any_cut(void)
{
    /* clang-format off */
    static const unsigned char bytes[] = {
        3, 0x42, 1, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0, /* the header */
        5, 9, 0, 0, 0, 0, 0, 0, 0, 12, 2, 7, 1,                  /* at 9, Enter 263; ends at byte 31 */
        6, 2, 0, 0, 13, 0xff,                                    /* attributes, Leave undefined; 37 */
        31, 0xff, 1, 0, 0, 0, 0, 0, 0, 0, 0,                     /* a long length; 48 */
        2, 1};
    /* clang-format on */
    for (size_t size = 0; size <= sizeof bytes; size++) {
        struct chunk chunk = survey(bytes, size);
        CHECK_INTEGER(chunk.records, (size >= 31) + (size >= 37) + (size >= 48));
        CHECK_INTEGER(chunk.end, size == sizeof bytes ? CHUNK_LAST : CHUNK_TRUNCATED);
    }
}

static void puts_parents_first_and_breaks_cycles(void)
{
    static const int64_t parents[][2] = {{3, 2}, {2, 1}, {1, 9}, {7, 8}, {8, 7}};
    static const int64_t expected[] = {1, 2, 3, 8, 7};
    struct cell cells[2 * COUNT_OF(parents)];
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        cells[i] = cell_of_int64(NULL, parents[i / 2][i % 2]);
    uint64_t cycles = 0;
    CHECK_INTEGER(put_parents_first(&(struct record_tree){cells, COUNT_OF(cells), 2, 0, 1}, &cycles), 0);
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        CHECK_INTEGER(cells[2 * i].integer, expected[i]);
    CHECK_INTEGER(cycles, 1);
    CHECK_INTEGER(cells[7].kind, CELL_MISSING);
}

static void converts_ticks_exactly(void)
{
    struct registry registry = {.resolution = 1000000000000, .offset = UINT64_C(10000000000000000000)};
    struct page page = {.registry = &registry};
    CHECK_INTEGER(cell_of_moment(&page, registry.offset + UINT64_C(8000000000000001500)).integer,
                  8000000000000002);
    CHECK_INTEGER(cell_of_moment(&page, registry.offset - 7000).integer, -7);
    registry.resolution = 1;
    CHECK_INTEGER(cell_of_moment(&page, registry.offset + 10000000000).kind, CELL_MISSING);
}

static const struct test tests[] = {
    TEST(offers_what_otf2_print_shows),
    TEST(threads_and_shards_keep_the_order),
    TEST(recognises_anchors_and_their_folders),
    TEST(every_record_fits_its_room),
    TEST(counts_the_whole_events_before_any_cut),
    TEST(puts_parents_first_and_breaks_cycles),
    TEST(converts_ticks_exactly),
};

int main(void)
{
    return RUN_SUITE(tests);
}
