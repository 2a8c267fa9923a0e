#include "analysis/stats.h"

#include <inttypes.h>
#include <stdio.h>

#include "tests/unit/sketch.h"

enum { REGIONS = 3, DEEPEST = 6 };

static const char *tabulate(struct sketch *sketch, bool per_container)
{
    struct stats_options options = {.csv = true, .per_container = per_container};
    REQUIRE(tabulate_trace(sketch_source(sketch), &options, &sketch->story, &sketch->error) == 0);
    return buffer_string(&sketch->story);
}

/* Counted one nanosecond at a time. */
struct expectation {
    uint64_t count, inclusive, exclusive;
};

static void walk_randomly(struct sketch *sketch, uint32_t channel, uint64_t seed,
                          struct expectation *expected)
{
    static const char *const labels[REGIONS] = {"r0", "r1", "r2"};
    uint32_t thread = sketch_container(sketch, "thread", 0, ROLE_THREAD);
    size_t stack[DEEPEST];
    size_t depth = 0;
    for (int64_t time = 0; time < 300 || depth;) {
        uint64_t choice = test_random(&seed) % 3;
        if (choice == 0 && depth < DEEPEST && time < 300) {
            stack[depth] = test_random(&seed) % REGIONS;
            expected[stack[depth]].count++;
            sketch_event(sketch, EVENT_PUSH, time, thread, channel, labels[stack[depth++]]);
        } else if (choice == 1 && depth) {
            sketch_event(sketch, EVENT_POP, time, thread, channel, labels[stack[--depth]]);
        } else {
            time++;
            for (size_t level = 0; level < depth; level++) {
                expected[stack[level]].inclusive++;
                expected[stack[level]].exclusive += level == depth - 1;
            }
        }
    }
}

static void random_stacks_add_up(void)
{
    for (uint64_t seed = 1; seed <= 20; seed++) {
        struct sketch sketch;
        struct expectation expected[REGIONS] = {{0}};
        sketch_init(&sketch);
        uint32_t channel = sketch_channel(&sketch, "calls", CHANNEL_STATE);
        walk_randomly(&sketch, channel, seed, expected);
        walk_randomly(&sketch, channel, seed + 100, expected);
        const char *table = tabulate(&sketch, false);
        for (int region = 0; region < REGIONS; region++) {
            char row[128];
            snprintf(row, sizeof row, "\nstate,calls,r%d,,,%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",,\n", region,
                     expected[region].count, expected[region].inclusive, expected[region].exclusive);
            CHECK_CONTAINS(table, row);
        }
        sketch_release(&sketch);
    }
}

static void a_resumed_region_counts_once(void)
{
    struct sketch sketch;
    sketch_init(&sketch);
    uint32_t thread = sketch_container(&sketch, "t", 0, ROLE_THREAD);
    uint32_t calls = sketch_channel(&sketch, "calls", CHANNEL_STATE);
    sketch_event(&sketch, EVENT_PUSH, 1, thread, calls, "outer");
    sketch_event(&sketch, EVENT_PUSH, 3, thread, calls, "crossing");
    sketch_event(&sketch, EVENT_POP, 7, thread, calls, "outer");
    sketch_event(&sketch, EVENT_POP, 15, thread, calls, "crossing");
    CHECK_CONTAINS(tabulate(&sketch, true),
                   "state,calls,crossing,t,,1,12,12,,\nstate,calls,outer,t,,1,6,2,,\n");
    sketch_release(&sketch);
}

static void sums_may_pass_64_bits(void)
{
    struct sketch sketch;
    sketch_init(&sketch);
    uint32_t calls = sketch_channel(&sketch, "calls", CHANNEL_STATE);
    for (int i = 0; i < 30; i++)
        sketch_interval(&sketch, 0, 1000000000000000000, sketch_container(&sketch, "t", 0, ROLE_THREAD),
                        calls, "long");
    CHECK_CONTAINS(tabulate(&sketch, false), "long,,,30,30000000000000000000,");
    sketch_release(&sketch);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(random_stacks_add_up),
        TEST(a_resumed_region_counts_once),
        TEST(sums_may_pass_64_bits),
    };
    return RUN_SUITE(tests);
}
