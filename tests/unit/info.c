#include "analysis/info.h"

#include "tests/unit/sketch.h"

static void the_span_holds_every_end_and_the_stated_start(void)
{
    struct sketch sketch;
    sketch_init(&sketch);
    struct trace_facts facts = {
        .flags = TRACE_HAS_START | TRACE_HAS_EPOCH, .start = -500000000, .epoch = 86400500000000};
    REQUIRE(define_facts(sketch.definitions, &facts, &sketch.error) == 0);
    uint32_t calls = sketch_channel(&sketch, "calls", CHANNEL_STATE);
    sketch_interval(&sketch, 1, 2000000001, sketch_container(&sketch, "t10", 0, ROLE_THREAD), calls, "f");
    sketch_container(&sketch, "t9", 0, ROLE_THREAD);

    REQUIRE(describe_trace(sketch_source(&sketch), &(struct info_options){0}, &sketch.story, &sketch.error) ==
            0);
    const char *text = buffer_string(&sketch.story);
    CHECK_CONTAINS(text, "1970-01-02 00:00:00 UTC\n");
    CHECK_CONTAINS(text, "Duration:      2.500000001 s\n");
    CHECK_CONTAINS(text, "1 (1 interval)\n");
    CHECK_CONTAINS(text, "t9, t10\n");
    sketch_release(&sketch);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(the_span_holds_every_end_and_the_stated_start),
    };
    return RUN_SUITE(tests);
}
