#include "layout/rows.h"

#include "layout/activity.h"
#include "stages/nest.h"
#include "tests/unit/sketch.h"

static struct sketch sketch;
static struct rows *rows;
static uint32_t states;

static void begin(void)
{
    sketch_init(&sketch);
    states = sketch_channel(&sketch, "states", CHANNEL_STATE);
    rows = NULL;
}

static void end(void)
{
    rows_destroy(rows);
    sketch_release(&sketch);
}

static uint32_t quiet(const char *name, uint32_t parent, enum role role)
{
    return sketch_container(&sketch, name, parent, role);
}

static uint32_t busy(const char *name, uint32_t parent, enum role role)
{
    uint32_t id = quiet(name, parent, role);
    sketch_interval(&sketch, 10, 20, id, states, "work");
    return id;
}

static struct source *lay_out(void)
{
    rows_destroy(rows);
    struct source *source = lay_out_events(sketch_source(&sketch), &rows, &sketch.error);
    REQUIRE(source && rows);
    return source;
}

/* "application.task.thread name@node#cpu" for each row. */
static const char *layout(void)
{
    source_destroy(lay_out());
    sketch.story.length = 0;
    for (const struct row *row = rows->items; row < rows->items + rows->count; row++) {
        buffer_printf(&sketch.story, "%u.%u.%u %s@%s#%u; ", row->application, row->task, row->thread,
                      row->name, rows->nodes[row->node].name, row->cpu);
    }
    return buffer_string(&sketch.story);
}

static void orders_tasks_by_rank_and_threads_by_name(void)
{
    begin();
    uint32_t second = quiet("p", quiet("host2", 0, ROLE_NODE), ROLE_PROCESS);
    uint32_t first = quiet("q", quiet("host10", 0, ROLE_NODE), ROLE_PROCESS);
    sketch.definitions->containers[first].number = 0;
    sketch.definitions->containers[second].number = 1;
    busy("main", second, ROLE_THREAD);
    busy("gpu", first, ROLE_STREAM);
    busy("t10", first, ROLE_THREAD);
    busy("t9", first, ROLE_THREAD);
    busy("main", first, ROLE_THREAD);
    quiet("without data", first, ROLE_THREAD);
    CHECK_STRING(layout(),
                 "1.1.1 q/main@host10#2; 1.1.2 t9@host10#3; 1.1.3 t10@host10#4; 1.1.4 gpu@host10#5; "
                 "1.2.1 p/main@host2#1; ");
    end();
}

static void a_collective_or_a_request_does_not_end_its_row(void)
{
    begin();
    uint32_t thread = busy("main", 0, ROLE_THREAD);
    struct event *collective = batch_add(&sketch.events, EVENT_COLLECTIVE, 12, thread);
    REQUIRE(collective);
    struct event *request = batch_add(&sketch.events, EVENT_REQUEST, 14, thread);
    REQUIRE(request);
    event_request(request)->id = 1;
    source_destroy(lay_out());
    CU_ASSERT_EQUAL(rows->items[0].end, 20);
    end();
}

static void the_level_below_a_lone_top_gives_the_tasks(void)
{
    begin();
    uint32_t top = quiet("top", 0, ROLE_NONE);
    uint32_t group = quiet("group", top, ROLE_NONE);
    busy("x", quiet("middle", group, ROLE_NONE), ROLE_NONE);
    busy("y", group, ROLE_NONE);
    busy("alone", top, ROLE_NONE);
    CHECK_STRING(layout(), "1.1.1 alone@node#1; 1.2.1 x@node#2; 1.2.2 y@node#3; ");
    end();
}

static void what_is_no_thread_goes_to_a_second_application(void)
{
    begin();
    uint32_t host = quiet("host", 0, ROLE_NODE);
    uint32_t load = sketch_channel(&sketch, "load", CHANNEL_GAUGE);
    sketch_attach(&sketch, sketch_event(&sketch, EVENT_SAMPLE, 1, host, 0, NULL),
                  (struct field){.channel = load});
    busy("rank", host, ROLE_PROCESS);
    busy("wire", 0, ROLE_RESOURCE);
    CHECK_STRING(layout(), "1.1.1 rank@host#1; 2.1.1 wire@other#3; 2.2.1 host@host#2; ");
    end();
}

static void a_container_may_join_its_child(void)
{
    begin();
    uint32_t thread = busy("thread", quiet("process", 0, ROLE_PROCESS), ROLE_THREAD);
    sketch.definitions->containers[thread].flags = CONTAINER_JOINS_CHILD;
    uint32_t worker = quiet("worker", thread, ROLE_THREAD);
    CHECK_STRING(layout(), "1.1.1 worker@node#1; ");
    CHECK_INTEGER(rows->row_of[thread], rows->row_of[worker]);
    end();
}

static void uses_the_cpus_that_the_source_knows(void)
{
    begin();
    uint32_t host = quiet("host", 0, ROLE_NODE);
    uint32_t cpu = quiet("cpu1", host, ROLE_CPU);
    quiet("cpu0", host, ROLE_CPU);
    uint32_t pinned = busy("pinned", 0, ROLE_PROCESS);
    sketch.definitions->containers[pinned].host = cpu;
    busy("roaming", host, ROLE_PROCESS);
    CHECK_STRING(layout(), "1.1.1 pinned@host#2; 1.2.1 roaming@host#0; ");
    end();
}

static void without_data_the_leaves_have_rows(void)
{
    begin();
    uint32_t top = quiet("top", 0, ROLE_NONE);
    uint32_t left = quiet("left", top, ROLE_NONE);
    quiet("right", top, ROLE_NONE);
    sketch_event(&sketch, EVENT_SEND, 5, left, sketch_channel(&sketch, "links", CHANNEL_LINK), "topology");
    sketch.definitions->values[1].flags = VALUE_WIRING;
    CHECK_STRING(layout(), "1.1.1 left@node#1; 1.2.1 right@node#2; ");
    end();
}

static void moves_by_a_nanosecond_only_if_entries_nest_at_the_start(void)
{
    begin();
    uint32_t thread = quiet("thread", 0, ROLE_NONE);
    sketch_event(&sketch, EVENT_PUSH, 130, thread, states, "later");
    sketch_event(&sketch, EVENT_PUSH, 100, thread, states, "f");
    sketch_event(&sketch, EVENT_POP, 100, thread, states, "f");
    sketch_event(&sketch, EVENT_PUSH, 100, thread, states, "g");
    layout();
    CHECK_INTEGER(rows->origin, 100);
    CHECK_INTEGER(rows->duration, 30);
    sketch_interval(&sketch, 100, 150, thread, states, "h");
    layout();
    CHECK_INTEGER(rows->origin, 99);
    CHECK_INTEGER(rows->duration, 51);
    sketch.definitions->facts = (struct trace_facts){.flags = TRACE_HAS_START, .start = 40};
    layout();
    CHECK_INTEGER(rows->origin, 40);
    end();
}

static void refuses_a_span_that_overflows(void)
{
    begin();
    sketch_interval(&sketch, INT64_MIN / 2 - 9, INT64_MAX / 2 + 9, quiet("thread", 0, ROLE_NONE), states,
                    "f");
    CU_ASSERT_PTR_NULL(lay_out_events(sketch_source(&sketch), &rows, &sketch.error));
    CHECK_CONTAINS(sketch.error.text, "time unit");
    end();
}

static void mean(uint32_t channel, const char *label, enum activity activity)
{
    uint32_t value = sketch_value(&sketch, channel, label);
    sketch.definitions->values[value].activity = activity;
}

static const char *activity_after_each_event(void)
{
    struct batch all = {0};
    sketch_drain(&sketch, nest_events(lay_out(), &sketch.error), &all);
    struct activities *activities = activities_create(rows, sketch.definitions, &sketch.error);
    REQUIRE(activities);
    CHECK_INTEGER(activities_current(activities, 0, 0).activity, ACTIVITY_NOT_CREATED);
    FOR_EACH_EVENT(event, &all)
    {
        REQUIRE(activities_apply(activities, event, &sketch.error) == 0);
        buffer_printf(&sketch.story, "%s ",
                      activity_names[activities_current(activities, 0, event->time).activity]);
    }
    activities_destroy(activities);
    batch_release(&all);
    return buffer_string(&sketch.story);
}

static void the_highest_channel_with_something_to_say_decides(void)
{
    begin();
    uint32_t thread = quiet("thread", 0, ROLE_NONE);
    uint32_t flushes = sketch_channel(&sketch, "flushes", CHANNEL_STATE);
    sketch.definitions->channels[flushes].priority = 2;
    sketch.definitions->channels[states].outside = ACTIVITY_RUNNING;
    mean(states, "helper", ACTIVITY_INHERITED);
    mean(flushes, "flush", ACTIVITY_IO);
    sketch_event(&sketch, EVENT_CREATE, 1, thread, 0, NULL);
    sketch_interval(&sketch, 2, 7, thread, states, "PMPI_Recv");
    sketch_interval(&sketch, 3, 6, thread, states, "helper");
    sketch_interval(&sketch, 4, 5, thread, flushes, "flush");
    sketch_event(&sketch, EVENT_DESTROY, 8, thread, 0, NULL);
    CHECK_STRING(activity_after_each_event(),
                 "running receiving receiving io receiving receiving running idle ");
    end();
}

static const struct test tests[] = {
    TEST(orders_tasks_by_rank_and_threads_by_name),
    TEST(a_collective_or_a_request_does_not_end_its_row),
    TEST(the_level_below_a_lone_top_gives_the_tasks),
    TEST(what_is_no_thread_goes_to_a_second_application),
    TEST(a_container_may_join_its_child),
    TEST(uses_the_cpus_that_the_source_knows),
    TEST(without_data_the_leaves_have_rows),
    TEST(moves_by_a_nanosecond_only_if_entries_nest_at_the_start),
    TEST(refuses_a_span_that_overflows),
    TEST(the_highest_channel_with_something_to_say_decides),
};

int main(void)
{
    return RUN_SUITE(tests);
}
