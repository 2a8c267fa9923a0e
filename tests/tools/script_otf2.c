/* Writes FOLDER/traces.otf2 from a script on standard input, for what no real archive has.
 *
 *     script_otf2 FOLDER [CREATOR] < SCRIPT
 *
 * A line is a record of formats/otf2/read/records.def, with the arguments that libotf2 takes for it:
 *
 *     Region 0 "main" "" "" function user 0 "" 0 0
 *     on 7                       the events that follow are those of location 7
 *     with 0 uint64 5            an attribute for the next event: its id, type and value
 *     100 Enter 0                an event, after its time
 *     100 Metric 0 2 4,10 7,0.5  a list has commas
 *
 * "-" is undefined, or an empty list. Strings are defined as they come, and "#" starts a comment. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/otf2/read/cells.h"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

enum { LIST_LIMIT = 256 };

static OTF2_Archive *archive;
static OTF2_GlobalDefWriter *definitions;
static OTF2_EvtWriter *event_writer;
static OTF2_AttributeList *attributes;
static char *rest; /* of the line */
static unsigned line_number;
static OTF2_Type last_type;

static void need(bool condition, const char *what)
{
    if (condition)
        return;
    fprintf(stderr, "script_otf2: line %u: %s\n", line_number, what);
    exit(1);
}

static void check(OTF2_ErrorCode code)
{
    need(code == OTF2_SUCCESS, OTF2_Error_GetDescription(code));
}

static char *next_token(void)
{
    rest += strspn(rest, " \n");
    need(*rest != '\0', "too few arguments");
    bool is_quoted = *rest == '"';
    char *token = rest + is_quoted;
    rest = token + strcspn(token, is_quoted ? "\"" : " \n");
    if (*rest)
        *rest++ = '\0';
    return token;
}

/* The bits of an integer, or of a double if it has a point. */
static uint64_t parse_number(const char *text, char **end)
{
    size_t length = strcspn(text, ",");
    if (length == 1 && *text == '-') {
        *end = (char *)text + 1;
        return UINT64_MAX;
    }
    OTF2_MetricValue value;
    if (memchr(text, '.', length) || strncmp(text, "nan", 3) == 0)
        value.floating_point = strtod(text, end);
    else
        value.unsigned_int = strtoull(text, end, 0);
    need(*end == text + length && length > 0, "not a number");
    return value.unsigned_int;
}

static uint64_t next_number(void)
{
    char *end = NULL;
    return parse_number(next_token(), &end);
}

static uint64_t next_string(void)
{
    static OTF2_StringRef count;
    const char *text = next_token();
    if (strcmp(text, "-") == 0)
        return OTF2_UNDEFINED_STRING;
    check(OTF2_GlobalDefWriter_WriteString(definitions, count, text));
    return count++;
}

static uint8_t next_word(const struct vocabulary *vocabulary)
{
    const char *word = next_token();
    for (size_t i = 0; i < vocabulary->count; i++) {
        if (strcmp(word, vocabulary->words[i]) == 0)
            return last_type = (uint8_t)i;
    }
    char *end = NULL;
    return (uint8_t)parse_number(word, &end);
}

static OTF2_AttributeValue next_value(void)
{
    OTF2_AttributeValue value = {.uint64 = last_type == OTF2_TYPE_STRING ? next_string() : next_number()};
    if (last_type == OTF2_TYPE_FLOAT)
        value.float32 = (float)value.float64;
    else if (last_type >= OTF2_TYPE_STRING && last_type != OTF2_TYPE_LOCATION)
        value.uint32 = (uint32_t)value.uint64;
    return value;
}

/* A record has at most three lists. */
static const void *next_list(size_t item_size)
{
    static union {
        uint8_t bytes[LIST_LIMIT];
        uint32_t words[LIST_LIMIT];
        uint64_t numbers[LIST_LIMIT];
    } lists[3];
    static size_t turn;
    turn = (turn + 1) % COUNT_OF(lists);
    char *next = next_token();
    for (size_t i = 0; *next && i < LIST_LIMIT; i++, next += *next == ',') {
        uint64_t number = parse_number(next, &next);
        if (item_size == 1)
            lists[turn].bytes[i] = (uint8_t)number;
        else if (item_size == 4)
            lists[turn].words[i] = (uint32_t)number;
        else
            lists[turn].numbers[i] = number;
    }
    return &lists[turn];
}

static uint8_t next_byte(void)
{
    return next_word(&type_words);
}

/* clang-format off */
#define NEXT_ARGUMENT(name) _Generic((name),                                                                 \
    uint8_t: next_byte(),                                                                                    \
    uint32_t: (uint32_t)next_number(),                                                                       \
    OTF2_AttributeValue: next_value(),                                                                       \
    const uint8_t *: next_list(1),                                                                           \
    const uint32_t *: next_list(4),                                                                          \
    default: next_list(8))
/* clang-format on */

#define NEXT_FIELD(form) (strcmp(#form, "string") == 0 ? next_string() : next_number())

/* libotf2 has no writer for these, and strings are defined as they come. */
#define OTF2_GlobalDefWriter_WriteUnknownDefinition(...) OTF2_ERROR_INVALID_CALL
#define OTF2_EvtWriter_UnknownEvent(...) ((void)now, OTF2_ERROR_INVALID_CALL)
#define OTF2_GlobalDefWriter_WriteString(writer, id, text) ((void)(id), (void)(text), OTF2_ERROR_INVALID_CALL)
#define CALL(function, ...) check(function(__VA_ARGS__))

#include "formats/otf2/read/callbacks.h"
#undef FIELD
#undef WORD
#undef ARGUMENT
#undef DERIVED
#define text_argument uint64_t
#define FIELD(form, name) ((, name), (form##_argument name = (form##_argument)NEXT_FIELD(form);))
#define WORD(vocabulary, name) ((, name), (uint8_t name = next_word(&vocabulary##_words);))
#define ARGUMENT(type, name) ((, name), (type name = NEXT_ARGUMENT(name);))
#define DERIVED(type, name, cell)
#if OTF2_VERSION_MAJOR < 3
#undef FIELD_3
#define FIELD_3(form, name) ((), ((void)next_number();))
#endif
#define OWN(name, fields)
#define DEFINITION(name, fields)                                                                             \
    static void write_##name(OTF2_TimeStamp now)                                                             \
    {                                                                                                        \
        (void)now;                                                                                           \
        STATEMENTS(fields)                                                                                   \
        CALL(OTF2_GlobalDefWriter_Write##name, definitions PARAMETERS(fields));                              \
    }
#define EVENT(name, fields)                                                                                  \
    static void write_##name(OTF2_TimeStamp now)                                                             \
    {                                                                                                        \
        STATEMENTS(fields)                                                                                   \
        CALL(OTF2_EvtWriter_##name, event_writer, attributes, now PARAMETERS(fields));                       \
    }
#include "formats/otf2/read/records.def"

static const struct {
    const char *name;
    void (*write)(OTF2_TimeStamp now);
} records[] = {
#include "formats/otf2/read/callbacks.h"
#define OWN(name, fields)
#define DEFINITION(name, fields) {#name, write_##name},
#define EVENT DEFINITION
#include "formats/otf2/read/records.def"
};

static void write_record(const char *name, OTF2_TimeStamp now)
{
    size_t i = 0;
    while (i < COUNT_OF(records) && strcmp(records[i].name, name) != 0)
        i++;
    need(i < COUNT_OF(records), "no such record");
    records[i].write(now);
}

static void begin_location(void)
{
    OTF2_LocationRef location = next_number();
    if (event_writer)
        check(OTF2_Archive_CloseEvtWriter(archive, event_writer));
    event_writer = OTF2_Archive_GetEvtWriter(archive, location);
    OTF2_DefWriter *local = OTF2_Archive_GetDefWriter(archive, location);
    need(event_writer && local, "cannot create the location's files");
    check(OTF2_Archive_CloseDefWriter(archive, local));
}

static void add_attribute(void)
{
    OTF2_AttributeRef id = (OTF2_AttributeRef)next_number();
    OTF2_Type type = next_word(&type_words);
    check(OTF2_AttributeList_AddAttribute(attributes, id, type, next_value()));
}

static bool at_end_of_line(void)
{
    rest += strspn(rest, " \n");
    return *rest == '\0' || *rest == '#';
}

static void run_line(void)
{
    if (at_end_of_line())
        return;
    const char *first = next_token();
    if (strcmp(first, "on") == 0)
        begin_location();
    else if (strcmp(first, "with") == 0)
        add_attribute();
    else if (*first >= '0' && *first <= '9')
        write_record(next_token(), strtoull(first, NULL, 10));
    else
        write_record(first, 0);
    need(at_end_of_line(), "too many arguments");
}

static OTF2_FlushType flush(void *data, OTF2_FileType type, OTF2_LocationRef location, void *caller,
                            bool last)
{
    (void)data, (void)type, (void)location, (void)caller, (void)last;
    return OTF2_FLUSH;
}

int main(int argc, char **argv)
{
    static const OTF2_FlushCallbacks callbacks = {flush, NULL};
    need(argc == 2 || argc == 3, "usage: script_otf2 FOLDER [CREATOR] < SCRIPT");
    archive = OTF2_Archive_Open(argv[1], "traces", OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
                                OTF2_CHUNK_SIZE_MIN, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    attributes = OTF2_AttributeList_New();
    need(archive && attributes, "cannot create the archive");
    check(OTF2_Archive_SetFlushCallbacks(archive, &callbacks, NULL));
    check(OTF2_Archive_SetSerialCollectiveCallbacks(archive));
    check(OTF2_Archive_SetCreator(archive, argc == 3 ? argv[2] : "script_otf2"));
    check(OTF2_Archive_OpenEvtFiles(archive));
    check(OTF2_Archive_OpenDefFiles(archive));
    definitions = OTF2_Archive_GetGlobalDefWriter(archive);

    char line[4096];
    for (line_number = 1; fgets(line, sizeof line, stdin); line_number++) {
        rest = line;
        run_line();
    }
    OTF2_AttributeList_Delete(attributes);
    check(OTF2_Archive_Close(archive));
    return 0;
}
