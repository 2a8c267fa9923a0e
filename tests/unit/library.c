#include "base/buffer.h"
#include "tests/unit/harness.h"
#include "travert.h"

static const char description[] =
    "tdl 1; format toy \"Toy\"; source text { } clock microseconds;\n"
    "state task \"Task\"; gauge power \"Power\" { unit: \"W\", verbatim: true, precision: 2 };\n"
    "event mark \"Mark\"; event remark \"Remark\"; link wire \"Wire\";\n"
    "record line { at: time; }\n"
    "on line {\n"
    "  send wire from \"b\" to \"a\" at at + 5;\n"
    "  message wire from \"a\" to \"b\" at at + 3 arrival at + 4 size 64 tag 7;\n"
    "  sample in \"a\" at at + 2 with power = 125;\n"
    "  point mark = -9 in \"a\" at at + 1 with remark = \"odd\";\n"
    "  interval task = \"fft\" in \"a\" from at to at + 6;\n"
    "}\n";

static tv_trace *open_toy(const char *content)
{
    write_test_file("toy.tdl", text_of(description));
    write_test_file("toy.log", text_of(content));
    return tv_open("toy.log", "toy.tdl");
}

static const tv_event *expect_next(tv_trace *trace, enum tv_kind kind, int64_t time)
{
    const tv_event *event = tv_next(trace);
    CHECK_STRING(tv_error(trace) ? tv_error(trace) : "", "");
    REQUIRE(event);
    CHECK_INTEGER(tv_event_kind(event), kind);
    CHECK_INTEGER(tv_event_time(event), time);
    return event;
}

static void check_push(tv_trace *trace, const tv_event *event)
{
    CHECK_STRING(tv_value_label(trace, tv_event_value(event)), "fft");
    CHECK_STRING(tv_channel_kind(trace, tv_event_channel(event)), "state");
    CHECK_STRING(tv_container_name(trace, tv_event_container(event)), "a");
    CHECK_STRING(tv_container_role(trace, tv_event_container(event)), "thread");
    CHECK_INTEGER(tv_container_parent(trace, tv_event_container(event)), 0);
    CHECK_INTEGER(tv_message_peer(event), 0);
    CHECK_INTEGER(tv_event_number(event), 0);
}

static void check_sample(tv_trace *trace, const tv_event *event)
{
    CHECK_STRING(tv_channel_name(trace, tv_field_channel(event, 0)), "Power");
    CHECK_STRING(tv_channel_unit(trace, tv_field_channel(event, 0)), "W");
    CHECK_STRING(tv_field_text(trace, event, 0), "1.25");
    CU_ASSERT(tv_field_number(trace, event, 0) == 1.25);
    CHECK_INTEGER(tv_field_channel(event, 1), 0);
    CU_ASSERT_PTR_NULL(tv_field_text(trace, event, 1));
}

static void check_message(tv_trace *trace, const tv_event *event)
{
    CHECK_STRING(tv_container_name(trace, tv_message_peer(event)), "b");
    CHECK_INTEGER(tv_message_arrival(event), 14000);
    CHECK_INTEGER(tv_message_size(event), 64);
    CHECK_INTEGER(tv_message_tag(event), 7);
}

static void gives_events_in_order(void)
{
    tv_trace *trace = open_toy("10\n");
    check_push(trace, expect_next(trace, TV_PUSH, 10000));
    const tv_event *point = expect_next(trace, TV_POINT, 11000);
    CHECK_INTEGER(tv_event_number(point), -9);
    CHECK_STRING(tv_field_text(trace, point, 0), "odd");
    check_sample(trace, expect_next(trace, TV_SAMPLE, 12000));
    check_message(trace, expect_next(trace, TV_MESSAGE, 13000));
    expect_next(trace, TV_SEND, 15000);
    expect_next(trace, TV_POP, 16000);
    CU_ASSERT(!tv_next(trace) && !tv_next(trace) && !tv_error(trace));
    CHECK_CONTAINS(tv_warning(trace, 0), "1 send");
    CU_ASSERT_PTR_NULL(tv_warning(trace, 1));
    CU_ASSERT(!tv_container_name(trace, 0) && !tv_container_name(trace, 3));
    tv_close(trace);
}

static void a_bad_line_is_named(void)
{
    tv_trace *trace = open_toy("10\nsoon\n");
    while (tv_next(trace))
        continue;
    CHECK_CONTAINS(tv_error(trace), "toy.log:2");
    tv_close(trace);
}

static void failed_handles_are_harmless(void)
{
    tv_trace *handles[] = {NULL, tv_open(NULL, NULL), tv_open("absent", NULL),
                           tv_open("absent", "no-format")};
    for (size_t i = 0; i < COUNT_OF(handles); i++) {
        CU_ASSERT_PTR_NOT_NULL(tv_error(handles[i]));
        CU_ASSERT(!tv_next(handles[i]) && !tv_warning(handles[i], 0) && !tv_channel_name(handles[i], 1));
        tv_close(handles[i]);
    }
    CHECK_STRING(tv_version(), PACKAGE_VERSION);
}

static void options_reach_the_reader(void)
{
#ifndef HAVE_PCRE2
    skip_test("built without PCRE2");
    return;
#endif
    write_test_file("jobs.csv", text_of("what,start,end\nsolve,2,5\n"));
    tv_trace *trace = tv_open("jobs.csv", "csv");
    CU_ASSERT_PTR_NULL(tv_next(trace));
    CHECK_CONTAINS(tv_error(trace), "--column name=HEADER");
    CHECK_CONTAINS(tv_error(trace), "tv_open_with");
    tv_close(trace);

    char column[] = "name=what";
    trace =
        tv_open_with("jobs.csv", (const char *[]){"--column", column, "--time-unit=us", "--intervals", NULL});
    column[0] = '\0';
    const tv_event *event = expect_next(trace, TV_INTERVAL, 2000);
    CHECK_INTEGER(tv_event_end(event), 5000);
    CHECK_STRING(tv_value_activity(trace, tv_event_value(event)), "running");
    CHECK_INTEGER(tv_container_rank(trace, tv_event_container(event)), -1);
    CU_ASSERT(!tv_next(trace) && !tv_error(trace));
    tv_close(trace);

    static const char *const wrong[][2] = {{"--output=x"}, {"stray"}, {"--set"}, {"--time-unit=days"}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        trace = tv_open_with("jobs.csv", wrong[i]);
        CU_ASSERT(tv_error(trace) && !tv_next(trace) && !tv_communicator_size(trace, 1));
        tv_close(trace);
    }
}

/* Rank 1 is the root of a reduction, which rank 0 enters first. One exit has no entry. */
static tv_trace *open_reduction(const char *first, const char *second)
{
    write_test_file(
        "run.pcf",
        text_of("EVENT_TYPE\n9 50000002 MPI Collective Comm\nVALUES\n0 Outside MPI\n9 MPI_Reduce\n"));
    write_test_file("run.prv",
                    text_of("#Paraver (01/01/2024 at 10:00):50_ns:1(2):1:2(1:1,1:1),1\n"
                            "c:1:1:2:1:2\n"
                            "1:1:1:1:1:0:10:1\n1:2:1:2:1:0:30:1\n1:1:1:1:1:10:40:13\n"
                            "2:1:1:1:1:10:50000002:9:50100001:8:50100002:0:50100004:1\n"
                            "1:2:1:2:1:30:50:13\n"
                            "2:2:1:2:1:30:50000002:9:50100001:8:50100002:16:50100003:1:50100004:1\n"
                            "2:1:1:1:1:40:50000002:0\n2:2:1:2:1:50:50000002:0:50000002:0\n"));
    return tv_open_with("run.prv", (const char *[]){first, second, NULL});
}

static void collectives_have_ranks_and_a_root(void)
{
    tv_trace *trace = open_reduction("--collectives", "--strict");
    int64_t rank = 0;
    for (const tv_event *event; (event = tv_next(trace));) {
        if (tv_event_kind(event) != TV_COLLECTIVE) {
            CU_ASSERT(!tv_collective_operation(event) && !tv_event_communicator(event));
            continue;
        }
        uint32_t world = tv_event_communicator(event);
        CHECK_STRING(tv_collective_operation(event), "reduce");
        CHECK_INTEGER(tv_collective_instance(event), 1);
        CHECK_INTEGER(tv_container_rank(trace, tv_event_container(event)), rank);
        CHECK_INTEGER(tv_container_rank(trace, tv_collective_root(event)), 1);
        CHECK_INTEGER(tv_collective_sent(event), 8);
        CHECK_INTEGER(tv_collective_received(event), 16 * rank);
        CHECK_INTEGER(tv_communicator_size(trace, world), 2);
        CHECK_INTEGER(tv_communicator_member(trace, world, (uint32_t)rank++),
                      tv_container_parent(trace, tv_event_container(event)));
        CHECK_INTEGER(tv_communicator_member(trace, world, 2), 0);
    }
    CHECK_INTEGER(rank, 2);
    CHECK_CONTAINS(tv_error(trace), "--strict allows no repair");
    tv_close(trace);
}

static void activities_cover_each_thread(void)
{
    tv_trace *trace = open_reduction("--activities", "--intervals");
    struct buffer story = {0};
    for (const tv_event *event; (event = tv_next(trace));) {
        if (tv_event_kind(event) == TV_INTERVAL &&
            strcmp(tv_channel_name(trace, tv_event_channel(event)), "Activity") == 0)
            buffer_printf(&story, "%d:%s:%d-%d ", (int)tv_container_rank(trace, tv_event_container(event)),
                          tv_value_label(trace, tv_event_value(event)), (int)tv_event_time(event),
                          (int)tv_event_end(event));
    }
    CU_ASSERT_PTR_NULL(tv_error(trace));
    CHECK_STRING(buffer_string(&story),
                 "0:running:0-10 1:running:0-30 0:collective:10-40 1:collective:30-50 0:idle:40-50 ");
    buffer_release(&story);
    tv_close(trace);
}

int main(void)
{
    static const struct test tests[] = {
        TEST(gives_events_in_order),
        TEST(a_bad_line_is_named),
        TEST(failed_handles_are_harmless),
        TEST(options_reach_the_reader),
        TEST(collectives_have_ranks_and_a_root),
        TEST(activities_cover_each_thread),
    };
    return RUN_SUITE(tests);
}
