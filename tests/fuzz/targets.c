#include "tests/fuzz/targets.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/bits.h"
#include "carm/bursts/analysis.h"
#include "formats/choose.h"
#include "formats/stream/frame.h"
#include "formats/stream/stream.h"
#include "io/guard.h"
#include "tdl/reader.h"
#include "tdl/syntax/description.h"
#include "tdl/where.h"

static struct run run;
static struct error error;
static struct settings settings;

static void begin_run(void)
{
    run_init(&run);
    run.tmpdir = ".";
    run.memory = 16 << 20;
    run.keep_going = true;
    settings = (struct settings){0};
    guard_forget_all();
}

/* Splits at the first `mark`; without one, all is before it. */
static struct text take_part(struct text *data, char mark)
{
    const char *found = memchr(data->bytes, mark, data->length);
    struct text part = {data->bytes, found ? (size_t)(found - data->bytes) : data->length};
    size_t taken = part.length + (found != NULL);
    *data = (struct text){data->bytes + taken, data->length - taken};
    return part;
}

static void save(const char *path, struct text content)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(content.bytes, 1, content.length, file) != content.length || fclose(file))
        abort();
}

/* The size of the input chooses the writer, so that every one meets odd traces. */
static int write_somehow(struct source *source, size_t choice)
{
    static const char *const paths[] = {"out.prv", "out.paje", "out.json", "out.tvs", "out.txt"};
    return write_trace(source, &(struct write_options){.path = paths[choice % COUNT_OF(paths)]}, &error);
}

static struct source *read_with(struct program *program, struct description *owned, struct text input)
{
    struct reader_request request = {.input = input_from_memory("input", input, &error),
                                     .owned_description = owned};
    request.settings = settings;
    if (!request.input)
        abort();
    return reader_open(program, &request, &run, &error);
}

/* A description, a NUL, and its input. */
static int fuzz_description(struct text data)
{
    begin_run();
    struct description *description = description_parse("fuzz.tdl", take_part(&data, '\0'), &error);
    struct program *program =
        description ? program_compile(description, &(struct compile_options){0}, &error) : NULL;
    if (!program) {
        description_destroy(description);
        return -1;
    }
    return write_somehow(read_with(program, description, data), data.length);
}

static struct shipped {
    const char *name;
    bool is_binary;
    struct choice choice;
    struct program *program; /* compiled once, and kept */
} shipped[] = {{"paje"},         {"simgrid"},     {"starpu"}, {"eztrace"},       {"akypuera"},
               {"paje:travert"}, {"paraver"},     {"text"},   {"csv"},           {"strace"},
               {"ftrace"},       {"perf-script"}, {"ninja"},  {"sacct"},         {"alog"},
               {"ovni", true},   {"litl", true},  {"chrome"}, {"chrome:kineto"}, {"chrome:travert"},
               {"spans"},        {"ncu"}};

static struct source *read_shipped(struct text name, bool is_binary, struct text input)
{
    struct shipped *format = shipped;
    bool names_dialect = false;
    while (format < shipped + COUNT_OF(shipped) &&
           !(format->is_binary == is_binary && text_is(name, format->name)))
        format++;
    if (format == shipped + COUNT_OF(shipped))
        return NULL;
    if (!format->choice.description &&
        choose_by_name(format->name, &format->choice, &names_dialect, &error) == 0)
        format->program = program_compile(
            format->choice.description, &(struct compile_options){.dialect = format->choice.dialect}, &error);
    return format->program ? read_with(format->program, NULL, input) : NULL;
}

/* The name of a format on the first line, and then a trace. */
static int fuzz_shipped(struct text data, bool is_binary)
{
    begin_run();
    struct text name = take_part(&data, '\n');
    return write_somehow(read_shipped(name, is_binary, data), data.length);
}

static int fuzz_text(struct text data)
{
    return fuzz_shipped(data, false);
}

static int fuzz_binary(struct text data)
{
    return fuzz_shipped(data, true);
}

/* With every kind of path and field. `step` is the separator. */
#define EVERY_PATH(source, step)                                                                             \
    "tdl 1; source " source " { } clock microseconds; state s; event e;"                                     \
    "record run at \"run\" { base: time optional; ids: int repeated; hosts: repeated at \"hosts" step        \
    "*\" {"                                                                                                  \
    "    id: text at \"$key\"; n: any optional; } }"                                                         \
    "record task at \"**" step                                                                               \
    "tasks\", \".\" { ph: text = \"X\"; ts: time; dur: time optional; name: text;"                           \
    "    id: hex optional at \"args" step "id\"; args: others at \"args\"; }"                                \
    "record rest at \"**" step "tasks\" { own: any optional at \".\"; }"                                     \
    "on run { for host in hosts { point e = host.id in host.n ?? 0 at base ?? 0; } }"                        \
    "on task { interval s = name in id ?? 0 from ts + (run.base ?? 0) for dur ?? 0 with e = args[0].value; " \
    "}"

static int fuzz_structure(const char *description, struct program **program, struct text data)
{
    begin_run();
    if (!*program)
        *program = program_compile(description_parse("fuzz.tdl", text_of(description), &error),
                                   &(struct compile_options){0}, &error);
    return write_somehow(read_with(*program, NULL, data), data.length);
}

static int fuzz_json(struct text data)
{
    static struct program *program;
    return fuzz_structure(EVERY_PATH("json", "."), &program, data);
}

#ifdef HAVE_XML
static int fuzz_xml(struct text data)
{
    static struct program *program;
    return fuzz_structure(EVERY_PATH("xml", "/"), &program, data);
}
#endif

static int fuzz_protobuf(struct text data)
{
    static struct program *program;
    return fuzz_structure(
        "tdl 1; source protobuf { records \"1\", \"1.50.$decompressed.1\"; } clock nanoseconds; state s;"
        "record task { at: time at \"1\"; name: text at \"2.1\"; ids: svarint repeated at \"3\";"
        "    reals: f64 repeated at \"4\"; rows: repeated at \"5\" { f: f32 optional at \"1\"; } more: "
        "others; }"
        "record node at \"2.**.3\" { } record rest { }"
        "on task { interval s = name in ids[0] ?? 0 from at for 1; }",
        &program, data);
}

/* Mends the checksums, which would otherwise keep every change from the code behind them. */
static void reseal(struct buffer *stream)
{
    for (size_t at = 0; at + FRAME_HEADER_SIZE <= stream->length; at++) {
        char *header = stream->bytes + at;
        struct frame frame = {(unsigned char)header[3], (uint32_t)load_little(header + 4, 4),
                              (uint32_t)load_little(header + 8, 4), 0};
        if (memcmp(header, FRAME_MARK, FRAME_MARK_SIZE) != 0 ||
            frame.length > stream->length - at - FRAME_HEADER_SIZE)
            continue;
        frame.checksum = frame_checksum((struct text){header + FRAME_HEADER_SIZE, frame.length});
        frame_encode(&frame, header);
    }
}

static int fuzz_stream(struct text data)
{
    begin_run();
    struct buffer stream = {0};
    buffer_append(&stream, data.bytes, data.length);
    reseal(&stream);
    struct input *input = input_from_memory("input", buffer_text(&stream), &error);
    int status = input ? write_somehow(read_stream(input, &run, &error), data.length) : -1;
    buffer_release(&stream);
    return status;
}

static struct source *read_small_trace(void)
{
    static const struct read_setting labels = {"pcf", "small.pcf"};
    save(labels.text,
         text_of("EVENT_TYPE\n7 44548973 PAPI_DP_OPS\n7 44723342 PAPI_LD_INS\n7 44604811 PAPI_SR_INS\n"));
    settings = (struct settings){&labels, 1};
    return read_shipped(
        text_of("paraver"), false,
        text_of("#Paraver (x):9000_ns:0:1:2(1:0,1:0)\n1:0:1:1:1:0:4000:1\n2:0:1:1:1:0:60000019:1\n"
                "2:0:1:1:1:1000:44548973:500:44723342:100:44604811:50:7:-3\n"
                "3:0:1:1:1:2000:2100:0:1:2:1:1500:3000:64:7\n"
                "2:0:1:1:1:4000:60000019:0:44548973:900:44723342:10:44604811:5\n"));
}

static int ignore_burst(void *context, const struct burst *burst, struct error *unused)
{
    (void)context, (void)burst, (void)unused;
    return 0;
}

/* A window, a NUL, and its legend. */
static int fuzz_window(struct text data)
{
    begin_run();
    save("window.csv", take_part(&data, '\0'));
    save("window.legend.csv", data);
    struct analysis *analysis =
        analyse_source(read_small_trace(), &(struct analysis_options){.window = "window.csv"}, &error);
    int status = analysis ? analysis_walk(analysis, ignore_burst, NULL, &error) : -1;
    analysis_destroy(analysis);
    return status;
}

/* A roof file of either kind, or a table of counters. */
static int fuzz_roofs(struct text data)
{
    begin_run();
    save("roofs", data);
    struct roofs roofs = {0};
    int status = roofs_load(&roofs, &(struct roof_options){.path = "roofs"}, &run, &error);
    if (status == 0 && !roofs_choose(&roofs, &(struct workload){0}))
        status = -1;
    roofs_release(&roofs);
    struct families *families = status ? families_load("roofs", &error) : NULL;
    families_destroy(families);
    return families ? 0 : status;
}

static int fuzz_filter(struct text data)
{
    begin_run();
    struct buffer expression = {0};
    buffer_append(&expression, data.bytes, data.length);
    struct criterion *criterion = where_compile("--where", buffer_string(&expression), &error);
    int status =
        criterion
            ? write_somehow(filter_events(read_small_trace(), criterion, FILTER_ORDERED, &error), data.length)
            : -1;
    criterion_destroy(criterion);
    buffer_release(&expression);
    return status;
}

const struct fuzz_target fuzz_targets[] = {
    {"description", fuzz_description},
    {"text", fuzz_text},
    {"binary", fuzz_binary},
    {"stream", fuzz_stream},
    {"window", fuzz_window},
    {"roofs", fuzz_roofs},
    {"filter", fuzz_filter},
    {"json", fuzz_json},
    {"protobuf", fuzz_protobuf},
#ifdef HAVE_XML
    {"xml", fuzz_xml},
#endif
    {0},
};
