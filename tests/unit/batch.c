#include "model/batch.h"

#include <stdlib.h>

#include "tests/unit/harness.h"

static struct event *add_with_text(struct batch *batch, int64_t time, struct text texts, uint32_t offset)
{
    struct field fields[] = {
        {.number = time, .channel = 1},
        {.text = {offset, (uint32_t)texts.length - offset}, .channel = 2, .type = FIELD_TEXT},
    };
    struct event *event = batch_add(batch, (enum event_kind)(time % EVENT_KIND_COUNT), time, 1);
    REQUIRE(event);
    return batch_attach(batch, event, fields, COUNT_OF(fields), texts);
}

static void events_keep_their_fields_as_a_batch_grows(void)
{
    static const char alphabet[] = "abcdefghijklmnopqrstuvwxyz";
    struct batch batch = {0};
    int64_t count = 0;
    for (; !batch_is_full(&batch); count++)
        REQUIRE(add_with_text(&batch, count, text_of(alphabet), (uint32_t)count % 27));

    int64_t seen = 0;
    FOR_EACH_EVENT(event, &batch)
    {
        const struct field *fields = event_fields(event);
        CU_ASSERT(event->size % 8 == 0 && event->time == seen && fields[0].number == seen);
        CU_ASSERT(text_is(field_text(event, &fields[1]), alphabet + seen++ % 27));
    }
    CHECK_INTEGER(seen, count);
    batch_release(&batch);
}

static void equal_events_are_equal_bytes(void)
{
    struct batch a = {0};
    struct batch b = {0};
    REQUIRE(add_with_text(&a, 5, text_of("a long line that ends in abc"), 25));
    REQUIRE(add_with_text(&b, 5, text_of("abc"), 0));
    CU_ASSERT(a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0);
    batch_release(&a);
    batch_release(&b);
}

static void an_event_has_a_largest_size(void)
{
    struct batch batch = {0};
    char *text = calloc(EVENT_SIZE_LIMIT, 1);
    REQUIRE(text);
    CU_ASSERT_PTR_NULL(add_with_text(&batch, 0, (struct text){text, EVENT_SIZE_LIMIT}, 0));
    CHECK_INTEGER(batch.length, sizeof(struct event));
    free(text);
    batch_release(&batch);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(events_keep_their_fields_as_a_batch_grows),
        TEST(equal_events_are_equal_bytes),
        TEST(an_event_has_a_largest_size),
    };
    return RUN_SUITE(tests);
}
