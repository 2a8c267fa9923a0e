#include "analysis/check.h"

#include "base/findings.h"
#include "tests/unit/sketch.h"

static uint64_t count_faults(struct sketch *sketch)
{
    REQUIRE(check_trace(sketch_source(sketch), &sketch->error) == 0);
    return list_findings(sketch->run.report, &sketch->story);
}

static void flat_states_and_unsorted_intervals_are_sound(void)
{
    struct sketch sketch;
    sketch_init(&sketch);
    uint32_t thread = sketch_container(&sketch, "t", 0, ROLE_THREAD);
    uint32_t calls = sketch_channel(&sketch, "calls", CHANNEL_STATE);
    uint32_t phases = sketch_channel(&sketch, "phases", CHANNEL_STATE);
    sketch_interval(&sketch, 2, 3, thread, calls, "inner");
    sketch_interval(&sketch, 1, 4, thread, calls, "outer");
    sketch_event(&sketch, EVENT_PUSH, 1, thread, phases, "first");
    sketch_event(&sketch, EVENT_SET, 2, thread, phases, "last");
    CHECK_INTEGER(count_faults(&sketch), 0);
    sketch_release(&sketch);
}

static void only_the_first_places_are_listed(void)
{
    struct sketch sketch;
    sketch_init(&sketch);
    uint32_t thread = sketch_container(&sketch, "t", 0, ROLE_THREAD);
    struct field count = {.number = -1, .channel = sketch_channel(&sketch, "cycles", CHANNEL_COUNTER)};
    for (int64_t time = 1; time <= 9; time++)
        sketch_attach(&sketch, sketch_event(&sketch, EVENT_SAMPLE, time, thread, 0, NULL), count);
    CHECK_INTEGER(count_faults(&sketch), 9);
    CHECK_CONTAINS(buffer_string(&sketch.story), "fault: 9 counts are negative");
    CHECK_CONTAINS(buffer_string(&sketch.story), "    t at 0.000000005 s, cycles\n    ...\n");
    sketch_release(&sketch);
}

static void an_empty_trace_is_a_fault(void)
{
    struct sketch sketch;
    sketch_init(&sketch);
    CHECK_INTEGER(count_faults(&sketch), 1);
    sketch_release(&sketch);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(flat_states_and_unsorted_intervals_are_sound),
        TEST(only_the_first_places_are_listed),
        TEST(an_empty_trace_is_a_fault),
    };
    return RUN_SUITE(tests);
}
