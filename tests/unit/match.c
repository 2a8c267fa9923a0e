#include "stages/match.h"

#include "stages/pending_messages.h"
#include "tests/unit/sketch.h"

static struct sketch sketch;
static uint32_t a, b, links;

static void begin(void)
{
    sketch_init(&sketch);
    a = sketch_container(&sketch, "a", 0, ROLE_NONE);
    b = sketch_container(&sketch, "b", 0, ROLE_NONE);
    links = sketch_channel(&sketch, "links", CHANNEL_LINK);
}

static struct link *send(int64_t time, uint64_t key)
{
    return event_link(sketch_half(&sketch, EVENT_SEND, time, a, links, key));
}

static struct link *receive(int64_t time, uint64_t key)
{
    return event_link(sketch_half(&sketch, EVENT_RECEIVE, time, b, links, key));
}

static const char *matched(void)
{
    return sketch_tell(&sketch, match_events(sketch_source(&sketch), &sketch.error));
}

static void pairs_first_in_first_out_by_key(void)
{
    begin();
    send(2, 1);
    send(3, 2);
    send(4, 1);
    receive(1, 2);
    receive(6, 1);
    receive(5, 1);
    CHECK_STRING(matched(), "2 a message to b at 5; 3 a message to b at 1; 4 a message to b at 6; ");
    sketch_release(&sketch);
}

static void receives_of_one_instant_go_in_posting_order(void)
{
    begin();
    static const uint64_t postings[] = {3, 4, 1, 2};
    for (size_t i = 0; i < COUNT_OF(postings); i++) {
        struct link *link = receive(1, 9);
        link->posting = postings[i];
        link->physical = 10 * (int64_t)postings[i];
        send(2 + (int64_t)i, 9);
    }
    CHECK_STRING(matched(), "2 a message to b at 10; 3 a message to b at 20; 4 a message to b at 30; "
                            "5 a message to b at 40; ");
    sketch_release(&sketch);
}

static void keeps_and_counts_what_stays_alone(void)
{
    begin();
    uint32_t other = sketch_channel(&sketch, "other", CHANNEL_LINK);
    uint32_t mark = sketch_channel(&sketch, "mark", CHANNEL_EVENT);
    send(1, 1);
    sketch_half(&sketch, EVENT_RECEIVE, 2, b, other, 1);
    send(3, 2);
    sketch_attach(&sketch, sketch_half(&sketch, EVENT_RECEIVE, 4, b, links, 2),
                  (struct field){.number = 8, .channel = mark});
    sketch_half(&sketch, EVENT_SEND, 5, a, links, 3)->flags = EVENT_EDGE;
    CHECK_STRING(matched(), "1 a send; 2 b receive; 3 a message to b at 4; 4 b receive mark=8; 5 a send; ");
    CHECK_INTEGER(sketch_findings(&sketch, "sends have no receive"), 1);
    CHECK_INTEGER(sketch_findings(&sketch, "receives have no send"), 1);
    CHECK_INTEGER(sketch_findings(&sketch, "edge of a cut"), 1);
    sketch_release(&sketch);
}

/* Each half's tag is its number among those of its kind and key, and a receive arrives at that time. */
static void check_random_halves(size_t memory, uint64_t key_count)
{
    enum { HALF_COUNT = 30000, KEY_LIMIT = 5000 };
    static int64_t counts[KEY_LIMIT][2];
    memset(counts, 0, sizeof counts);
    begin();
    sketch.run.memory = memory;
    sketch.events_per_batch = 100;
    uint64_t seed = key_count;
    for (int64_t time = 0; time < HALF_COUNT; time++) {
        uint64_t key = test_random(&seed) % key_count;
        bool sends = test_random(&seed) % HALF_COUNT > (uint64_t)time;
        struct link *link = sends ? send(time, key) : receive(time, key);
        link->physical = link->tag = (int64_t)key * HALF_COUNT + ++counts[key][sends];
    }
    int64_t expected = 0;
    for (size_t key = 0; key < key_count; key++)
        expected += counts[key][0] < counts[key][1] ? counts[key][0] : counts[key][1];

    struct batch all = {0};
    sketch_drain(&sketch, match_events(sketch_source(&sketch), &sketch.error), &all);
    int64_t right = 0;
    FOR_EACH_EVENT(event, &all)
    right += event->kind == EVENT_MESSAGE && event_link(event)->arrival.physical == event_link(event)->tag;
    CHECK_INTEGER(right, expected);
    CHECK_INTEGER(sketch_findings(&sketch, "have no"), HALF_COUNT - 2 * expected);
    batch_release(&all);
    sketch_release(&sketch);
}

static void pairs_alike_in_any_memory(void)
{
    static const size_t memories[] = {256 << 20, 8 << 20, 256 << 10};
    for (size_t i = 0; i < COUNT_OF(memories); i++) {
        check_random_halves(memories[i], 3);
        check_random_halves(memories[i], 5000);
    }
}

/* The keys are chosen so that the two channels share one entry of the map. */
static void channels_that_collide_stay_apart(void)
{
    const uint64_t factor = UINT64_C(0x9e3779b97f4a7c15);
    static const struct {
        uint32_t channel;
        bool is_send;
        uint64_t partner; /* its place in this list, from 1 */
    } steps[] = {{1, true, 0}, {2, false, 0}, {1, true, 0},  {2, false, 0}, {2, true, 2}, {2, true, 4},
                 {2, true, 0}, {1, false, 1}, {1, false, 3}, {2, false, 7}, {1, false, 0}};
    struct run run;
    struct error error;
    run_init(&run);
    struct pending_messages *pending = pending_messages_create(&run, NULL, &error);
    REQUIRE(pending);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        struct half half = {{steps[i].channel * factor, 0}, i + 1, steps[i].channel, steps[i].is_send};
        struct pair pair = {0};
        CHECK_INTEGER(pending_messages_offer(pending, &half, &pair, &error), steps[i].partner != 0);
        CHECK_INTEGER(half.is_send ? pair.receive : pair.send, steps[i].partner);
    }
    pending_messages_destroy(pending);
}

static const struct test tests[] = {
    TEST(pairs_first_in_first_out_by_key),   TEST(receives_of_one_instant_go_in_posting_order),
    TEST(keeps_and_counts_what_stays_alone), TEST(pairs_alike_in_any_memory),
    TEST(channels_that_collide_stay_apart),
};

int main(void)
{
    return RUN_SUITE(tests);
}
