#include "stages/nest.h"

#include "tests/unit/sketch.h"

/* `b` is a child of `a`. */
static struct sketch sketch;
static uint32_t a, b, states;

static void begin(void)
{
    sketch_init(&sketch);
    a = sketch_container(&sketch, "a", 0, ROLE_NONE);
    b = sketch_container(&sketch, "b", a, ROLE_NONE);
    states = sketch_channel(&sketch, "states", CHANNEL_STATE);
}

static struct event *step(enum event_kind kind, int64_t time, const char *label)
{
    return sketch_event(&sketch, kind, time, a, states, label);
}

static const char *nested(void)
{
    return sketch_tell(&sketch, nest_events(sketch_source(&sketch), &sketch.error));
}

static void names_what_a_pop_ends_once_in_order(void)
{
    begin();
    step(EVENT_PUSH, 2, "g");
    step(EVENT_POP, 4, NULL);
    step(EVENT_PUSH, 1, "f");
    step(EVENT_POP, 3, NULL);
    CHECK_STRING(nested(), "1 a push f; 2 a push g; 3 a pop g; 4 a pop f; ");
    CHECK_INTEGER(sketch_findings(&sketch, ""), 0);
    sketch_release(&sketch);
}

static void a_set_leaves_every_level(void)
{
    begin();
    step(EVENT_SET, 1, "f");
    step(EVENT_PUSH, 2, "g");
    step(EVENT_SET, 3, "h");
    step(EVENT_RESET, 4, NULL);
    step(EVENT_RESET, 5, NULL);
    CHECK_STRING(nested(), "1 a push f; 2 a push g; 3 a pop g; 3 a pop f; 3 a push h; 4 a pop h; ");
    sketch_release(&sketch);
}

static void repairs_and_counts_wrong_exits(void)
{
    begin();
    step(EVENT_PUSH, 1, "f");
    step(EVENT_PUSH, 2, "g");
    step(EVENT_POP, 3, "f");
    step(EVENT_POP, 4, "never entered");
    step(EVENT_POP, 5, "g");
    CHECK_STRING(nested(), "1 a push f; 2 a push g; 3 a ~pop g; 3 a pop f; 3 a ~push g; 4 a pop g; ");
    CHECK_INTEGER(sketch_findings(&sketch, "end before others"), 1);
    CHECK_INTEGER(sketch_findings(&sketch, "name no open region"), 1);
    CHECK_INTEGER(sketch_findings(&sketch, "have no entry"), 1);
    sketch_release(&sketch);
}

static void closes_what_is_open_where_the_trace_ends(void)
{
    begin();
    step(EVENT_PUSH, 1, "f");
    uint32_t links = sketch_channel(&sketch, "links", CHANNEL_LINK);
    event_link(sketch_half(&sketch, EVENT_RECEIVE, 2, b, links, 1))->physical = 7;
    CHECK_STRING(nested(), "1 a push f; 2 b receive; 7 a pop f; ");
    sketch.definitions->facts = (struct trace_facts){.flags = TRACE_HAS_END, .end = 9};
    CHECK_STRING(nested(), "1 a push f; 2 b receive; 9 a pop f; ");
    sketch_release(&sketch);
}

static void a_destroy_ends_descendants_after_their_instant(void)
{
    begin();
    sketch_event(&sketch, EVENT_PUSH, 1, b, states, "f");
    sketch_event(&sketch, EVENT_CREATE, 2, b, 0, NULL);
    sketch_event(&sketch, EVENT_DESTROY, 3, a, 0, NULL);
    sketch_event(&sketch, EVENT_PUSH, 3, b, states, "g");
    sketch_event(&sketch, EVENT_PUSH, 4, b, states, "late");
    sketch_event(&sketch, EVENT_DESTROY, 5, a, 0, NULL);
    CHECK_STRING(nested(), "1 b push f; 3 a destroy; 3 b push g; 3 b pop g; 3 b pop f; ");
    CHECK_INTEGER(sketch_findings(&sketch, "before they are created"), 1);
    CHECK_INTEGER(sketch_findings(&sketch, "after their container's end"), 1);
    sketch_release(&sketch);
}

static void nests_intervals_that_touch(void)
{
    begin();
    sketch_interval(&sketch, 1, 2, a, states, "first");
    sketch_interval(&sketch, 2, 4, a, states, "second");
    sketch_interval(&sketch, 2, 2, a, states, "empty");
    sketch_interval(&sketch, 1, 4, a, states, "outer");
    sketch_interval(&sketch, 4, 3, a, states, "backward");
    CHECK_STRING(nested(), "1 a push outer; 1 a push first; 2 a pop first; 2 a push empty; 2 a pop empty; "
                           "2 a push second; 4 a pop second; 4 a pop outer; ");
    CHECK_INTEGER(sketch_findings(&sketch, ""), 1);
    sketch_release(&sketch);
}

static void overlapping_intervals_keep_their_own_ends(void)
{
    begin();
    sketch_interval(&sketch, 1, 3, a, states, "f");
    sketch_interval(&sketch, 2, 4, a, states, "g");
    CHECK_STRING(nested(), "1 a push f; 2 a push g; 3 a ~pop g; 3 a pop f; 3 a ~push g; 4 a pop g; ");
    sketch_release(&sketch);
}

static void counts_stand_at_the_end_and_gaps_read_zero(void)
{
    begin();
    uint32_t flops = sketch_channel(&sketch, "flops", CHANNEL_COUNTER);
    static const int64_t spans[][3] = {{1, 2, 10}, {2, 3, 20}, {5, 6, 30}};
    for (size_t i = 0; i < COUNT_OF(spans); i++) {
        sketch_attach(&sketch, sketch_interval(&sketch, spans[i][0], spans[i][1], a, states, "f"),
                      (struct field){.number = spans[i][2], .channel = flops});
    }
    CHECK_STRING(nested(), "1 a ~sample flops=0; 1 a push f; 2 a sample flops=10; 2 a pop f; 2 a push f; "
                           "3 a sample flops=20; 3 a pop f; 5 a ~sample flops=0; 5 a push f; "
                           "6 a sample flops=30; 6 a pop f; ");
    sketch_release(&sketch);
}

static void read_gauge(int64_t time, uint32_t gauge, enum field_type type, int64_t number, int16_t exponent)
{
    sketch_attach(&sketch, sketch_event(&sketch, EVENT_SAMPLE, time, a, 0, NULL),
                  (struct field){.number = number, .channel = gauge, .exponent = exponent, .type = type});
}

static void a_gauge_has_one_level_an_instant(void)
{
    begin();
    uint32_t load = sketch_channel(&sketch, "load", CHANNEL_GAUGE);
    read_gauge(2, load, FIELD_CHANGE, -25, -2);
    read_gauge(1, load, FIELD_CHANGE, 5, 0);
    read_gauge(3, load, FIELD_NUMBER, 7, 0);
    read_gauge(3, load, FIELD_CHANGE, 1, 1);
    CHECK_STRING(nested(), "1 a sample load=5; 2 a sample load=4.75; 3 a sample load=17; ");
    CHECK_INTEGER(sketch_findings(&sketch, "before they are set"), 1);
    sketch_release(&sketch);
}

static unsigned all_if_verbatim(const struct channel *channel, const void *unused)
{
    (void)unused;
    return channel->flags & CHANNEL_VERBATIM ? ~0U : 0;
}

static void spares_verbatim_channels_on_request(void)
{
    begin();
    sketch.definitions->channels[states].flags = CHANNEL_VERBATIM;
    step(EVENT_POP, 1, NULL);
    step(EVENT_PUSH, 2, "f");
    CHECK_STRING(sketch_tell(&sketch, nest_events_except(sketch_source(&sketch), all_if_verbatim, NULL,
                                                         &sketch.error)),
                 "1 a pop; 2 a push f; ");
    CHECK_STRING(nested(), "2 a push f; 2 a pop f; ");
    sketch_release(&sketch);
}

static void any_steps_come_out_sound(void)
{
    enum { STEP_COUNT = 20000 };
    static const char *const labels[] = {"f", "g", "h"};
    static uint32_t stack[STEP_COUNT];
    begin();
    uint64_t seed = 7;
    for (size_t i = 0; i < STEP_COUNT; i++) {
        int64_t time = (int64_t)(test_random(&seed) % 5000);
        enum event_kind kind = EVENT_PUSH + test_random(&seed) % 5;
        struct event *event = step(kind, time, kind == EVENT_RESET ? NULL : labels[test_random(&seed) % 3]);
        if (kind == EVENT_INTERVAL)
            *interval_end(event) = time + (int64_t)(test_random(&seed) % 9);
    }
    struct batch all = {0};
    sketch_drain(&sketch, nest_events(sketch_source(&sketch), &sketch.error), &all);
    size_t depth = 0;
    int64_t time = 0;
    FOR_EACH_EVENT(event, &all)
    {
        REQUIRE(event->time >= time);
        time = event->time;
        if (event->kind == EVENT_PUSH)
            stack[depth++] = event->value;
        else
            REQUIRE(event->kind == EVENT_POP && depth > 0 && stack[--depth] == event->value);
    }
    CHECK_INTEGER(depth, 0);
    CU_ASSERT(all.length > STEP_COUNT * sizeof(struct event));
    batch_release(&all);
    sketch_release(&sketch);
}

static const struct test tests[] = {
    TEST(names_what_a_pop_ends_once_in_order),
    TEST(a_set_leaves_every_level),
    TEST(repairs_and_counts_wrong_exits),
    TEST(closes_what_is_open_where_the_trace_ends),
    TEST(a_destroy_ends_descendants_after_their_instant),
    TEST(nests_intervals_that_touch),
    TEST(overlapping_intervals_keep_their_own_ends),
    TEST(counts_stand_at_the_end_and_gaps_read_zero),
    TEST(a_gauge_has_one_level_an_instant),
    TEST(spares_verbatim_channels_on_request),
    TEST(any_steps_come_out_sound),
};

int main(void)
{
    return RUN_SUITE(tests);
}
