#include "stages/match.h"
#include "stages/split.h"
#include "tests/unit/sketch.h"

static void halves_stand_at_their_physical_times(void)
{
    struct sketch sketch;
    struct batch all = {0};
    sketch_init(&sketch);
    uint32_t a = sketch_container(&sketch, "a", 0, ROLE_THREAD);
    uint32_t b = sketch_container(&sketch, "b", 0, ROLE_THREAD);
    uint32_t links = sketch_channel(&sketch, "links", CHANNEL_LINK);
    struct field note = {.number = 7, .channel = sketch_channel(&sketch, "note", CHANNEL_EVENT)};
    event_link(sketch_half(&sketch, EVENT_SEND, 1, a, links, 1))->physical = 2;
    sketch_attach(&sketch, sketch_half(&sketch, EVENT_RECEIVE, 5, b, links, 1), note);
    sketch_half(&sketch, EVENT_SEND, 6, a, links, 2);
    sketch_drain(&sketch, split_messages(match_events(sketch_source(&sketch), &sketch.error), &sketch.error),
                 &all);

    const struct event *send = batch_first(&all);
    REQUIRE(send && batch_after(&all, send));
    const struct event *receive = batch_after(&all, send);
    const struct event *point = batch_after(&all, receive);
    REQUIRE(point && !batch_after(&all, point));
    CU_ASSERT(send->kind == EVENT_SEND && send->time == 2 && half_peer_time(send) == 5);
    CU_ASSERT(receive->kind == EVENT_RECEIVE && receive->time == 5 && half_peer_time(receive) == 2);
    CU_ASSERT(receive->container == b && event_link(receive)->peer == a &&
              half_serial(receive) == half_serial(send));
    CU_ASSERT(point->kind == EVENT_POINT && point->container == b && event_fields(point)->number == 7);
    CHECK_INTEGER(sketch_findings(&sketch, "no partner"), 1);
    CHECK_INTEGER(sketch_findings(&sketch, "logical"), 1);
    batch_release(&all);
    sketch_release(&sketch);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(halves_stand_at_their_physical_times),
    };
    return RUN_SUITE(tests);
}
