#include "stages/order.h"

#include <stdlib.h>

#include "spill/sorter.h"
#include "stages/prefetch.h"
#include "tests/unit/sketch.h"

enum { EVENT_COUNT = 40000, PLENTY = 256 << 20, LITTLE = 4 << 20, TINY = 256 << 10 };

enum pattern { SORTED, STEPS_BACK, THREAD_AFTER_THREAD, REVERSED, RANDOM, ALL_TIED, PATTERN_COUNT };

/* Of any width, so that every size of a packed number occurs. */
static uint64_t any_number(uint64_t *seed)
{
    uint64_t number = test_random(seed) >> test_random(seed) % 64;
    return test_random(seed) % 4 ? number : 0 - number;
}

static int64_t time_of(enum pattern pattern, int64_t index, uint64_t *seed)
{
    switch (pattern) {
    case SORTED:
        return index / 3;
    case STEPS_BACK:
        return 10 * index - (int64_t)(test_random(seed) % 500);
    case THREAD_AFTER_THREAD:
        return index % 1000;
    case REVERSED:
        return -index;
    case RANDOM:
        return (int64_t)any_number(seed);
    default:
        return INT64_MAX;
    }
}

static void add_fields(struct batch *batch, struct event *event, uint64_t *seed)
{
    static const char texts[] = "a text that fields point into";
    struct field fields[5];
    size_t count = test_random(seed) % COUNT_OF(fields);
    for (size_t i = 0; i < count; i++) {
        fields[i] =
            (struct field){.number = (int64_t)any_number(seed), .channel = any_number(seed) & CHANNEL_LIMIT};
        if (test_random(seed) % 2)
            continue;
        fields[i].exponent = (int16_t)any_number(seed);
        fields[i].type = (uint16_t)(test_random(seed) % (FIELD_TEXT + 1));
        if (fields[i].type == FIELD_TEXT) {
            fields[i].text.offset = 2;
            fields[i].text.length = (uint32_t)(test_random(seed) % 20);
        }
    }
    REQUIRE(batch_attach(batch, event, fields, count, text_of(texts)));
}

static void add_event(struct batch *batch, int64_t time, uint32_t container, uint64_t *seed)
{
    struct event *event = batch_add(batch, test_random(seed) % EVENT_KIND_COUNT, time, container);
    REQUIRE(event);
    event->cpu = (uint32_t)any_number(seed);
    event->channel = (uint32_t)any_number(seed);
    event->value = (uint32_t)any_number(seed);
    event->flags = (uint8_t)test_random(seed);
    uint64_t *body = (uint64_t *)(event + 1);
    for (size_t i = 0; i < event_body_size(event->kind) / sizeof *body; i++)
        body[i] = any_number(seed);
    if (test_random(seed) % 3 == 0)
        add_fields(batch, event, seed);
}

static int compare_events(const void *left, const void *right)
{
    const struct event *a = *(const struct event *const *)left;
    const struct event *b = *(const struct event *const *)right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    if (a->container != b->container)
        return a->container < b->container ? -1 : 1;
    return a < b ? -1 : 1;
}

static void sort_plainly(const struct batch *events, struct batch *sorted,
                         int (*compare)(const void *, const void *))
{
    static const struct event *pointers[EVENT_COUNT];
    size_t count = 0;
    FOR_EACH_EVENT(event, events)
    pointers[count++] = event;
    qsort((void *)pointers, count, sizeof *pointers, compare);
    for (size_t i = 0; i < count; i++)
        REQUIRE(batch_copy(sorted, pointers[i]));
}

static void check_order(struct sketch *sketch)
{
    struct batch expected = {0};
    struct batch actual = {0};
    sort_plainly(&sketch->events, &expected, compare_events);
    struct source *source = order_events_now(sketch_source(sketch), &sketch->error);
    sketch_drain(sketch, prefetch_events(source, &sketch->error), &actual);
    REQUIRE(actual.bytes && expected.bytes && actual.length == expected.length);
    CU_ASSERT(memcmp(actual.bytes, expected.bytes, actual.length) == 0);
    batch_release(&expected);
    batch_release(&actual);
}

static void check_patterns(size_t memory, unsigned threads)
{
    for (enum pattern pattern = 0; pattern < PATTERN_COUNT; pattern++) {
        struct sketch sketch;
        sketch_init(&sketch);
        sketch_use_threads(&sketch, threads);
        sketch.run.memory = memory;
        sketch.events_per_batch = 50;
        uint64_t seed = pattern;
        for (int64_t i = 0; i < EVENT_COUNT; i++) {
            uint32_t container = pattern == ALL_TIED ? 1 : (uint32_t)(test_random(&seed) % 5);
            add_event(&sketch.events, time_of(pattern, i, &seed), container, &seed);
        }
        check_order(&sketch);
        sketch_release(&sketch);
    }
}

static void sorts_stably_in_memory(void)
{
    check_patterns(PLENTY, 1);
}

static void sorts_through_a_spool_on_threads(void)
{
    check_patterns(LITTLE, 3);
}

static void merges_in_several_levels(void)
{
    check_patterns(TINY, 2);
}

/* Of either sign and any width, and often tied. */
static struct sort_key key_by_ids(const struct event *event)
{
    return (struct sort_key){(int64_t)((uint64_t)event->cpu << 32 | event->value % 2), event->channel};
}

static int compare_by_ids(const void *left, const void *right)
{
    const struct event *a = *(const struct event *const *)left;
    const struct event *b = *(const struct event *const *)right;
    if (key_by_ids(a).major != key_by_ids(b).major)
        return key_by_ids(a).major < key_by_ids(b).major ? -1 : 1;
    if (key_by_ids(a).minor != key_by_ids(b).minor)
        return key_by_ids(a).minor < key_by_ids(b).minor ? -1 : 1;
    return a < b ? -1 : 1;
}

static void check_keyed_order(size_t memory, unsigned threads)
{
    struct sketch sketch;
    sketch_init(&sketch);
    sketch_use_threads(&sketch, threads);
    struct sorter *sorter = sorter_create_keyed(&sketch.run, memory, key_by_ids, &sketch.error);
    REQUIRE(sorter);
    struct batch batch = {0};
    struct batch expected = {0};
    uint64_t seed = threads;
    for (int64_t i = 0; i < EVENT_COUNT; i++)
        add_event(&sketch.events, time_of(RANDOM, i, &seed), (uint32_t)any_number(&seed), &seed);
    sort_plainly(&sketch.events, &expected, compare_by_ids);
    FOR_EACH_EVENT(event, &sketch.events)
    {
        REQUIRE(batch_copy(&batch, event) && sorter_add(sorter, &batch, &sketch.error) == 0);
    }
    REQUIRE(sorter_finish(sorter, &sketch.error) == 0);
    size_t done = 0;
    for (; sorter_next(sorter, &batch, &sketch.error) > 0; done += batch.length, batch.length = 0)
        REQUIRE(done + batch.length <= expected.length &&
                memcmp(batch.bytes, expected.bytes + done, batch.length) == 0);
    CHECK_INTEGER(done, expected.length);
    sorter_destroy(sorter);
    batch_release(&batch);
    batch_release(&expected);
    sketch_release(&sketch);
}

static void sorts_stably_by_a_key(void)
{
    check_keyed_order(PLENTY, 1);
    check_keyed_order(LITTLE, 3);
    check_keyed_order(TINY, 2);
}

static void carries_events_larger_than_its_buffers(void)
{
    static char text[300000];
    struct sketch sketch;
    sketch_init(&sketch);
    sketch.run.memory = TINY;
    for (int64_t i = 0; i < 12; i++) {
        memset(text, 'a' + (int)i, sizeof text);
        struct field field = {.text.length = sizeof text, .channel = 1, .type = FIELD_TEXT};
        struct event *event = sketch_event(&sketch, EVENT_POINT, i * 7 % 5, 1, 0, NULL);
        REQUIRE(batch_attach(&sketch.events, event, &field, 1, (struct text){text, sizeof text}));
    }
    check_order(&sketch);
    sketch_release(&sketch);
}

static void leaves_an_ordered_or_empty_source_alone(void)
{
    struct sketch sketch;
    sketch_init(&sketch);
    CHECK_STRING(sketch_tell(&sketch, order_events(sketch_source(&sketch), &sketch.error)), "");
    struct source *source = sketch_source(&sketch);
    source->traits = SOURCE_ORDERED;
    CU_ASSERT_PTR_EQUAL(order_events(source, &sketch.error), source);
    source_destroy(source);
    sketch_release(&sketch);
}

static void names_a_folder_it_cannot_spill_to(void)
{
    struct sketch sketch;
    sketch_init(&sketch);
    sketch.run.memory = TINY;
    sketch.run.tmpdir = "missing";
    uint64_t seed = 1;
    for (int64_t i = 0; i < EVENT_COUNT; i++)
        add_event(&sketch.events, i, 1, &seed);
    CU_ASSERT_PTR_NULL(order_events_now(sketch_source(&sketch), &sketch.error));
    CHECK_CONTAINS(sketch.error.text, "missing");
    sketch_release(&sketch);
}

static const struct test tests[] = {
    TEST(sorts_stably_in_memory),
    TEST(sorts_through_a_spool_on_threads),
    TEST(merges_in_several_levels),
    TEST(sorts_stably_by_a_key),
    TEST(carries_events_larger_than_its_buffers),
    TEST(leaves_an_ordered_or_empty_source_alone),
    TEST(names_a_folder_it_cannot_spill_to),
};

int main(void)
{
    return RUN_SUITE(tests);
}
