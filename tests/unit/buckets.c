#include "spill/buckets.h"
#include "harness.h"

enum { ROWS = 5, RECORDS = 20000 };

static void fill(struct buckets *buckets, uint64_t *counts)
{
    struct error error;
    uint64_t state = 7;
    for (int i = 0; i < RECORDS; i++) {
        uint32_t row = (uint32_t)(test_random(&state) % (ROWS - 1));
        uint64_t record[2] = {row, counts[row]++};
        char *room = buckets_room(buckets, row, RECORD_LIMIT, &error);
        REQUIRE(room);
        memcpy(room, record, sizeof record);
        buckets_commit(buckets, row, room + sizeof record);
    }
}

/* Gives the number of records. */
static uint64_t check_row(const struct buckets *buckets, uint32_t row)
{
    struct error error;
    struct buffer scratch = {0};
    uint64_t expected[2] = {row, 0};
    for (size_t chunk = 0; chunk < buckets_chunk_count(buckets, row); chunk++) {
        struct text records;
        REQUIRE(buckets_read(buckets, row, chunk, &scratch, &records, &error) == 0);
        CHECK_INTEGER(records.length, buckets_chunk_size(buckets, row, chunk));
        for (size_t at = 0; at < records.length; at += sizeof expected, expected[1]++)
            REQUIRE(memcmp(records.bytes + at, expected, sizeof expected) == 0);
    }
    buffer_release(&scratch);
    return expected[1];
}

static void each_row_comes_back_in_order(void)
{
    for (size_t memory = 1; memory <= 1 << 20; memory <<= 10) {
        struct run run;
        struct error error;
        struct buckets buckets;
        uint64_t counts[ROWS] = {0};
        run_init(&run);
        REQUIRE(buckets_init(&buckets, ROWS, memory, &run, &error) == 0);
        fill(&buckets, counts);
        for (uint32_t row = 0; row < ROWS; row++) {
            CHECK_INTEGER(check_row(&buckets, row), counts[row]);
            CU_ASSERT(buckets.items[row].tail.capacity <= buckets.chunk_size);
        }
        buckets_release(&buckets);
    }
}

static const struct test tests[] = {TEST(each_row_comes_back_in_order)};

int main(void)
{
    return RUN_SUITE(tests);
}
