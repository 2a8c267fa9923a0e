#include <stdio.h>
#include <stdlib.h>

#include "formats/paraver/write/fields.h"
#include "formats/paraver/write/writer.h"
#include "tests/unit/sketch.h"

static struct sketch sketch;
static uint32_t a, b, states;

static void begin(void)
{
    sketch_init(&sketch);
    a = sketch_container(&sketch, "a", 0, ROLE_PROCESS);
    b = sketch_container(&sketch, "b", 0, ROLE_PROCESS);
    states = sketch_channel(&sketch, "Region", CHANNEL_STATE);
    sketch.definitions->channels[states].outside = ACTIVITY_RUNNING;
    sketch.definitions->facts = (struct trace_facts){.flags = TRACE_HAS_START, .format = ""};
}

static struct value *value(uint32_t channel, const char *label)
{
    uint32_t id = sketch_value(&sketch, channel, label);
    return &sketch.definitions->values[id];
}

static const char *content(const char *path)
{
    FILE *file = fopen(path, "rb");
    REQUIRE(file);
    sketch.story.length = 0;
    while (!feof(file) && !ferror(file)) {
        char bytes[BUFSIZ];
        buffer_append(&sketch.story, bytes, fread(bytes, 1, sizeof bytes, file));
    }
    CHECK_INTEGER(fclose(file), 0);
    return buffer_string(&sketch.story);
}

/* Gives the .prv after its date. */
static const char *convert(bool one_sided)
{
    struct write_options options = {.path = "out.prv", .one_sided = one_sided};
    int status = write_paraver(sketch_source(&sketch), &options, &sketch.error);
    CHECK_STRING(status ? sketch.error.text : "", "");
    const char *prv = strchr(content("out.prv"), ')');
    REQUIRE(prv);
    return prv + 1;
}

static void writes_states_calls_and_messages_in_order(void)
{
    begin();
    uint32_t links = sketch_channel(&sketch, "links", CHANNEL_LINK);
    sketch_event(&sketch, EVENT_CREATE, 5, b, 0, NULL);
    sketch_interval(&sketch, 10, 20, a, states, "PMPI_Send");
    sketch_interval(&sketch, 8, 30, b, states, "MPI_Recv");
    struct link *link = event_link(sketch_half(&sketch, EVENT_SEND, 10, a, links, 1));
    link->physical = 12;
    link->size = 64;
    link->tag = 7;
    event_link(sketch_half(&sketch, EVENT_RECEIVE, 8, b, links, 1))->physical = 29;
    CHECK_STRING(convert(false), ":30_ns:1(2):1:2(1:1,1:1),1\nc:1:1:2:1:2\n#travert:origin:0\n"
                                 "1:1:1:1:1:0:10:1\n2:1:1:1:1:0:40000001:1\n1:2:1:2:1:0:5:2\n"
                                 "1:2:1:2:1:5:8:1\n2:2:1:2:1:5:40000001:1\n"
                                 "1:2:1:2:1:8:30:3\n2:2:1:2:1:8:50000001:2:9:2:10:0:12:64:13:7:14:29\n"
                                 "1:1:1:1:1:10:20:4\n2:1:1:1:1:10:50000001:1:9:0:10:1:12:64:13:7:14:29\n"
                                 "3:1:1:1:1:10:12:2:1:2:1:8:29:64:7\n"
                                 "1:1:1:1:1:20:30:1\n2:1:1:1:1:20:50000001:0\n"
                                 "2:2:1:2:1:30:50000001:0:40000001:0\n2:1:1:1:1:30:40000001:0\n");
    CHECK_CONTAINS(
        content("out.pcf"),
        "9   50000001    MPI Point-to-point\nVALUES\n0    Outside MPI\n1    MPI_Send\n2    MPI_Recv\n");
    CHECK_STRING(content("out.row"), "LEVEL CPU SIZE 2\n1.node\n2.node\n\nLEVEL NODE SIZE 1\nnode\n\n"
                                     "LEVEL THREAD SIZE 2\na\nb\n");
    sketch_release(&sketch);
}

static void a_collective_has_its_arguments_on_a_line_of_its_own(void)
{
    begin();
    uint32_t argument = sketch_channel(&sketch, "Communicator", CHANNEL_EVENT);
    sketch.definitions->channels[argument].number = 50100004;
    sketch.definitions->channels[argument].flags = CHANNEL_COMMUNICATORS;
    struct communicator world = blank_communicator;
    world.members = (const uint32_t[]){b, a};
    world.member_count = 2;
    uint32_t id = define_communicator(sketch.definitions, 0, &world, &sketch.error);
    sketch_interval(&sketch, 1, 2, b, states, "MPI_Barrier");
    sketch_event(&sketch, EVENT_PUSH, 1, a, states, "MPI_Barrier");
    sketch_event(&sketch, EVENT_POP, 2, a, states, NULL);
    sketch_event(&sketch, EVENT_PUSH, 2, a, states, "MPI_Bcast");
    sketch_attach(&sketch, sketch_event(&sketch, EVENT_POINT, 2, a, 0, NULL),
                  (struct field){.number = id, .channel = argument});
    sketch_event(&sketch, EVENT_POP, 3, a, states, NULL);
    const char *prv = convert(false);
    CHECK_CONTAINS(prv, "),1\nc:1:1:2:2:1\n");
    CHECK_CONTAINS(prv, "\n1:1:1:1:1:1:3:13\n");
    CHECK_CONTAINS(prv, "\n2:1:1:1:1:2:50000002:0\n2:1:1:1:1:2:50000002:7:50100004:1\n");
    sketch_release(&sketch);
}

static void a_construct_also_gets_extraes_types(void)
{
    begin();
    value(states, "loop")->paradigm = PARADIGM_OPENMP;
    value(states, "loop")->operation = construct_names[CONSTRUCT_LOOP];
    value(states, "team")->paradigm = PARADIGM_OPENMP;
    value(states, "team")->operation = construct_names[CONSTRUCT_PARALLEL];
    sketch_interval(&sketch, 1, 4, a, states, "team");
    sketch_interval(&sketch, 2, 3, a, states, "loop");
    const char *prv = convert(false);
    CHECK_CONTAINS(prv, ":1:60000001:3:60000018:1:1001:2\n");
    CHECK_CONTAINS(prv, ":2:60000002:4:60000002:0:1001:1\n");
    CHECK_CONTAINS(prv, ":4:60000018:0:60000001:0:1001:0\n");
    CHECK_CONTAINS(content("out.pcf"), "parallel function\nVALUES\n0    End\n1    team\n");
    sketch_release(&sketch);
}

static void keeps_the_colours_that_can_be_told_apart(void)
{
    begin();
    value(states, "f")->colour = 0x204060;
    value(states, "g\nh")->colour = 0x204060;
    sketch_interval(&sketch, 1, 2, a, states, "f");
    sketch_interval(&sketch, 2, 3, a, states, "g\nh");
    CHECK_CONTAINS(convert(false), "1:1:1:1:1:2:3:51\n2:1:1:1:1:2:1001:0:1001:51\n");
    const char *pcf = content("out.pcf");
    CHECK_CONTAINS(pcf, "\n50    f\n51    g h\n");
    CHECK_CONTAINS(pcf, "\n50    {32,64,96}\n51    {");
    CU_ASSERT_PTR_NULL(strstr(pcf, "51    {32,64,96}"));
    sketch_release(&sketch);
}

static void sample(int64_t time, uint32_t channel, int64_t number, int16_t exponent)
{
    sketch_attach(&sketch, sketch_event(&sketch, EVENT_SAMPLE, time, a, 0, NULL),
                  (struct field){.number = number, .channel = channel, .exponent = exponent});
}

static void scales_gauges_as_far_as_they_fit(void)
{
    begin();
    uint32_t exact = sketch_channel(&sketch, "exact", CHANNEL_GAUGE);
    uint32_t wide = sketch_channel(&sketch, "wide", CHANNEL_GAUGE);
    sample(1, exact, 5000, -8);
    sample(2, exact, -4, 10);
    sample(3, wide, 1, 15);
    sample(4, wide, 1239, -3);
    const char *prv = convert(false);
    CHECK_CONTAINS(prv, ":1:3001:5\n2:1:1:1:1:2:3001:-4000000000000000\n");
    CHECK_CONTAINS(prv, ":3:3002:100000000000000000\n2:1:1:1:1:4:3002:124\n");
    CHECK_CONTAINS(content("out.pcf"), "exact\nPRECISION 5\n");
    CHECK_INTEGER(sketch_findings(&sketch, "rounded"), 1);
    sketch_release(&sketch);
}

static void a_text_table_has_a_cap(void)
{
    begin();
    sketch.events_per_batch = 1000;
    struct field field = {.channel = sketch_channel(&sketch, "file", CHANNEL_EVENT), .type = FIELD_TEXT};
    for (int64_t i = 0; i < TEXTS_OF_A_TYPE_LIMIT + 3; i++) {
        struct buffer *text = &sketch.story;
        text->length = 0;
        buffer_printf(text, "t%d", (int)(i == 1 ? 0 : i));
        field.text.length = (uint32_t)text->length;
        struct event *point = sketch_event(&sketch, EVENT_POINT, i, a, 0, NULL);
        REQUIRE(batch_attach(&sketch.events, point, &field, 1, buffer_text(text)));
    }
    CHECK_CONTAINS(convert(false), ":0:2001:1\n2:1:1:1:1:1:2001:1\n2:1:1:1:1:2:2001:2\n");
    CHECK_CONTAINS(content("out.pcf"), "\n100000    t100000\n100001    (other text)\n");
    CHECK_INTEGER(sketch_findings(&sketch, "value tables"), 2);
    sketch_release(&sketch);
}

static void one_sided_links_are_communications_on_request(void)
{
    begin();
    uint32_t puts = sketch_channel(&sketch, "puts", CHANNEL_LINK);
    sketch.definitions->channels[puts].flags = CHANNEL_ONE_SIDED;
    sketch_half(&sketch, EVENT_SEND, 1, a, puts, 1);
    sketch_half(&sketch, EVENT_RECEIVE, 2, b, puts, 1);
    CHECK_CONTAINS(convert(true), "origin:0\n3:1:1:1:1:1:1:2:1:2:1:2:2:0:0\n");
    CHECK_CONTAINS(convert(false), "origin:0\n1:1:1:1:1:0:2:50\n1:2:1:2:1:0:2:50\n");
    CHECK_CONTAINS(content("out.pcf"), "\n50    Exists\n");
    CHECK_INTEGER(sketch_findings(&sketch, "--one-sided"), 1);
    sketch_release(&sketch);
}

/* The first state and the first send stay open to the end, so everything waits for them. */
static void writes_the_same_with_any_memory_and_threads(void)
{
    enum { CALL_COUNT = 40000, END = 10000 * CALL_COUNT };
    begin();
    sketch.events_per_batch = 500;
    uint32_t links = sketch_channel(&sketch, "links", CHANNEL_LINK);
    sketch_event(&sketch, EVENT_PUSH, 1, b, states, "MPI_Recv");
    sketch_half(&sketch, EVENT_SEND, 1, a, links, 1);
    sketch_half(&sketch, EVENT_RECEIVE, END, b, links, 1);
    for (int64_t i = 1; i < CALL_COUNT; i++)
        sketch_interval(&sketch, 10000 * i, 10000 * i + 5000, a, states, "MPI_Test");

    char *plenty = strdup(convert(false));
    REQUIRE(plenty);
    CHECK_CONTAINS(plenty, "\n3:1:1:1:1:1:1:2:1:2:1:400000000:400000000:0:0\n1:2:1:2:1:1:400000000:3\n");
    CHECK_CONTAINS(plenty, "\n1:1:1:1:1:299995000:300000000:1\n");
    sketch.run.memory = 1 << 20;
    sketch_use_threads(&sketch, 3);
    CU_ASSERT(strcmp(convert(false), plenty) == 0);
    free(plenty);
    sketch_release(&sketch);
}

static void warns_past_the_objects_of_a_default_paraver(void)
{
    begin();
    while (sketch.definitions->container_count < 65535)
        sketch_container(&sketch, "thread", 0, ROLE_THREAD);
    convert(false);
    CHECK_INTEGER(sketch_findings(&sketch, "extended build"), 0);
    sketch_container(&sketch, "one more", 0, ROLE_THREAD);
    convert(false);
    CHECK_INTEGER(sketch_findings(&sketch, "extended build"), 65536);
    sketch_release(&sketch);
}

static const struct test tests[] = {
    TEST(writes_states_calls_and_messages_in_order),
    TEST(a_collective_has_its_arguments_on_a_line_of_its_own),
    TEST(a_construct_also_gets_extraes_types),
    TEST(keeps_the_colours_that_can_be_told_apart),
    TEST(scales_gauges_as_far_as_they_fit),
    TEST(a_text_table_has_a_cap),
    TEST(one_sided_links_are_communications_on_request),
    TEST(writes_the_same_with_any_memory_and_threads),
    TEST(warns_past_the_objects_of_a_default_paraver),
};

int main(void)
{
    return RUN_SUITE(tests);
}
