#include "spill/backlog.h"

#include "tests/unit/harness.h"

enum { BATCH_COUNT = 100, HOLES_OF_A_BATCH = 500, HOLE_COUNT = BATCH_COUNT * HOLES_OF_A_BATCH };

/* Each round fills its holes in random order, each with its own number, and then takes them all. */
static void check_rounds(size_t memory)
{
    static uint64_t addresses[HOLE_COUNT], order[HOLE_COUNT];
    struct run run;
    struct error error;
    run_init(&run);
    struct backlog backlog = {.run = &run, .memory = memory};
    struct batch batch = {0};
    uint64_t seed = 1;
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < HOLE_COUNT; i++) {
            struct event *point = batch_add(&backlog.open.batch, EVENT_POINT, 0, 1);
            REQUIRE(point);
            addresses[i] = backlog_open_hole(&backlog, point_number(point));
            REQUIRE((i + 1) % HOLES_OF_A_BATCH || backlog_push(&backlog, &error) == 0);
            size_t other = test_random(&seed) % (i + 1);
            order[i] = order[other];
            order[other] = i;
        }
        CHECK_INTEGER(backlog_take(&backlog, &batch, &error), 0);
        for (size_t i = 0; i < HOLE_COUNT; i++)
            REQUIRE(backlog_fill(&backlog, addresses[order[i]], &order[i], sizeof order[i], &error) == 0);
        int64_t count = 0;
        while (backlog_take(&backlog, &batch, &error) > 0) {
            FOR_EACH_EVENT(point, &batch)
            REQUIRE(*point_number(point) == count++);
        }
        CHECK_INTEGER(count, HOLE_COUNT);
    }
    batch_release(&batch);
    backlog_release(&backlog);
}

static void fills_holes_alike_in_any_memory(void)
{
    check_rounds(64 << 20);
    check_rounds(4 << 20);
    check_rounds(512 << 10);
}

static const struct test tests[] = {
    TEST(fills_holes_alike_in_any_memory),
};

int main(void)
{
    return RUN_SUITE(tests);
}
