/* Bursts and totals from hand-made events, for what no text format says easily. */
#include "carm/bursts/totals.h"
#include "harness.h"

enum { FLOPS = 1, LOADS, STORES, POWER, REGION, LEVEL };
enum { OUTER = 1, INNER };
enum { BURST_LIMIT = 16 };

struct scene {
    struct source source;
    struct batch events;
    struct run run;
    struct error error;
    struct analysis *analysis;
    struct burst bursts[BURST_LIMIT];
    size_t burst_count;
};

static struct scene scene;

static int give_events(struct source *source, struct batch *batch, struct error *error)
{
    (void)source;
    (void)error;
    batch_swap(batch, &scene.events);
    return batch->length > 0;
}

static void destroy_events(struct source *source)
{
    definitions_destroy(source->definitions);
    batch_release(&scene.events);
}

static void add_channel(const char *name, enum channel_kind kind)
{
    struct channel channel = blank_channel;
    channel.name = name;
    channel.kind = kind;
    REQUIRE(define_channel(scene.source.definitions, 0, &channel, &scene.error));
}

static void add_region(const char *label)
{
    struct value value = blank_value;
    value.label = label;
    value.channel = REGION;
    value.number = scene.source.definitions->value_count;
    REQUIRE(define_value(scene.source.definitions, 0, &value, &scene.error));
}

static void add_thread(const char *name)
{
    struct container container = blank_container;
    container.name = name;
    container.role = ROLE_THREAD;
    REQUIRE(define_container(scene.source.definitions, 0, &container, &scene.error));
}

static void begin_scene(void)
{
    memset(&scene, 0, sizeof scene);
    run_init(&scene.run);
    scene.source =
        (struct source){give_events, destroy_events, definitions_create(&scene.error), &scene.run, 0};
    REQUIRE(scene.source.definitions);
    add_channel("PAPI_DP_OPS", CHANNEL_COUNTER);
    add_channel("PAPI_LD_INS", CHANNEL_COUNTER);
    add_channel("PAPI_SR_INS", CHANNEL_COUNTER);
    add_channel("Energy", CHANNEL_COUNTER);
    add_channel("Region", CHANNEL_STATE);
    add_channel("Level", CHANNEL_GAUGE);
    add_region("outer");
    add_region("inner");
    add_thread("a");
    add_thread("b");
}

static struct event *add_event(enum event_kind kind, int64_t time, uint32_t thread, uint32_t region)
{
    struct event *event = batch_add(&scene.events, kind, time, thread);
    REQUIRE(event);
    event->channel = region ? REGION : 0;
    event->value = region;
    return event;
}

static void add_field(int64_t time, uint32_t thread, struct field field)
{
    REQUIRE(batch_attach(&scene.events, add_event(EVENT_SAMPLE, time, thread, 0), &field, 1, text_of("")));
}

static void add_counts(struct event *event, int64_t flops)
{
    const struct field fields[] = {{.channel = FLOPS, .number = flops},
                                   {.channel = LOADS, .number = 3},
                                   {.channel = STORES, .number = 1}};
    REQUIRE(batch_attach(&scene.events, event, fields, COUNT_OF(fields), text_of("")));
}

static void add_reading(int64_t time, int64_t flops)
{
    add_counts(add_event(EVENT_SAMPLE, time, 1, 0), flops);
}

static void add_task(int64_t start, int64_t end, int64_t flops)
{
    struct event *event = add_event(EVENT_INTERVAL, start, 1, OUTER);
    *interval_end(event) = end;
    add_counts(event, flops);
}

static int keep_burst(void *context, const struct burst *burst, struct error *error)
{
    (void)context;
    (void)error;
    REQUIRE(scene.burst_count < BURST_LIMIT);
    scene.bursts[scene.burst_count++] = *burst;
    return 0;
}

static void analyse(struct analysis_options options, size_t expected_bursts)
{
    scene.analysis = analyse_source(&scene.source, &options, &scene.error);
    REQUIRE(scene.analysis);
    REQUIRE(analysis_walk(scene.analysis, keep_burst, NULL, &scene.error) == 0);
    CHECK_INTEGER(scene.burst_count, expected_bursts);
    CHECK_INTEGER(scene.analysis->burst_count, expected_bursts);
}

static void check_burst(size_t index, int64_t start, int64_t duration, int64_t flops)
{
    CHECK_INTEGER(scene.bursts[index].start, start);
    CHECK_INTEGER(scene.bursts[index].duration, duration);
    CHECK_INTEGER(scene.bursts[index].work.flops, flops);
}

static void readings_may_come_in_any_order(void)
{
    begin_scene();
    add_reading(1300, 30);
    add_reading(1000, 5);
    add_reading(1100, 10);
    add_field(1100, 1, (struct field){.channel = FLOPS, .number = 15, .exponent = 1});
    analyse((struct analysis_options){0}, 2);
    check_burst(0, 0, 100, 160);
    check_burst(1, 100, 200, 30);
    analysis_destroy(scene.analysis);
}

static void a_gap_takes_no_counts(void)
{
    begin_scene();
    add_task(0, 10, 1);
    add_task(20, 20, 2);
    add_task(30, 50, 4);
    analyse((struct analysis_options){0}, 2);
    check_burst(0, 0, 10, 1);
    check_burst(1, 30, 20, 4);
    analysis_destroy(scene.analysis);
}

static void a_meter_has_no_bursts(void)
{
    begin_scene();
    add_task(0, 10, 20);
    add_field(500, 2, (struct field){.channel = POWER, .number = 9});
    analyse((struct analysis_options){0}, 1);
    CHECK_INTEGER(scene.analysis->workload.threads, 1);

    struct totals totals;
    REQUIRE(totals_compute(&totals, scene.analysis, false, &scene.error) == 0);
    CHECK_INTEGER(totals.running.time, 10);
    CU_ASSERT_FALSE(totals.running.estimated);
    totals_release(&totals);
    analysis_destroy(scene.analysis);
}

/* outer, inner, outer again, for 10 ns and 1, 2, 4 FLOPs on the way in and 8, 16 on the way out. */
static void add_recursion(void)
{
    const uint32_t regions[] = {OUTER, INNER, OUTER, OUTER, INNER, OUTER};
    for (int64_t i = 0; i < (int64_t)COUNT_OF(regions); i++) {
        add_reading(10 * i, (INT64_C(1) << i) / 2);
        add_event(i < 3 ? EVENT_PUSH : EVENT_POP, 10 * i, 1, regions[i]);
    }
}

static void check_regions(bool inclusive, int64_t outer_flops, int64_t inner_flops)
{
    begin_scene();
    add_recursion();
    analyse((struct analysis_options){.by = "Region", .inclusive = inclusive}, 5);

    struct totals totals;
    REQUIRE(totals_compute(&totals, scene.analysis, false, &scene.error) == 0 && totals.count == 2);
    CHECK_STRING(scene.analysis->regions.items[totals.regions[0].region].text, "outer");
    CHECK_INTEGER(totals.regions[0].work.flops, outer_flops);
    CHECK_INTEGER(totals.regions[1].work.flops, inner_flops);
    CHECK_INTEGER(totals.running.work.flops, 31);
    totals_release(&totals);
    analysis_destroy(scene.analysis);
}

static void a_recursive_region_counts_once(void)
{
    check_regions(false, 1 + 4 + 16, 2 + 8);
    check_regions(true, 31, 2 + 4 + 8);
}

static void a_region_numbered_zero_is_not_masked(void)
{
    begin_scene();
    add_recursion();
    add_reading(60, 32);
    analyse((struct analysis_options){.window = "Region"}, 6);
    for (size_t i = 0; i < scene.burst_count; i++)
        CHECK_INTEGER((scene.bursts[i].flags & BURST_MASKED) != 0, i == 5);
    analysis_destroy(scene.analysis);
}

static void a_gauge_is_a_gradient_window(void)
{
    begin_scene();
    add_reading(0, 0);
    add_reading(10, 1);
    add_field(10, 1, (struct field){.channel = LEVEL, .number = 25, .exponent = -1});
    add_reading(20, 1);
    analyse((struct analysis_options){.window = "level"}, 2);
    CHECK_INTEGER(scene.analysis->window_mode, WINDOW_GRADIENT);
    CU_ASSERT(scene.bursts[0].flags & BURST_MASKED);
    CU_ASSERT(scene.bursts[1].window_value == 2.5);
    analysis_destroy(scene.analysis);
}

static const struct test tests[] = {
    TEST(readings_may_come_in_any_order),
    TEST(a_gap_takes_no_counts),
    TEST(a_meter_has_no_bursts),
    TEST(a_recursive_region_counts_once),
    TEST(a_region_numbered_zero_is_not_masked),
    TEST(a_gauge_is_a_gradient_window),
};

int main(void)
{
    return RUN_SUITE(tests);
}
