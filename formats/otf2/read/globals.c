#include "formats/otf2/read/globals.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/array.h"
#include "formats/otf2/read/chunks.h"
#include "formats/otf2/read/tree_order.h"

/* Where the record's fields go, or NULL. */
static struct cell *add_record(struct globals *globals, enum otf2_kind kind)
{
    struct record_list *record_list = &globals->lists[kind];
    size_t size = 1 + otf2_kinds[kind].field_count;
    if (globals->page.failed ||
        ARRAY_RESERVE(record_list->cells, record_list->capacity, record_list->count + size)) {
        globals->page.failed = true;
        return NULL;
    }
    struct cell *record = record_list->cells + record_list->count;
    record_list->count += size;
    *record = head_cell(kind, ++globals->position);
    return record + 1;
}

#include "formats/otf2/read/callbacks.h"
#define OWN(name, fields)
#define EVENT(name, fields)
#define DEFINITION(name, fields)                                                                             \
    static OTF2_CallbackCode on_##name(void *data PARAMETERS(fields))                                        \
    {                                                                                                        \
        struct page *page = &((struct globals *)data)->page;                                                 \
        struct cell *out = add_record(data, DEFINED_##name);                                                 \
        if (out) {                                                                                           \
            STATEMENTS(fields)                                                                               \
        }                                                                                                    \
        return page->failed ? OTF2_CALLBACK_INTERRUPT : OTF2_CALLBACK_SUCCESS;                               \
    }
#include "formats/otf2/read/records.def"

#define OTF2_GlobalDefReaderCallbacks_SetUnknownDefinitionCallback                                           \
    OTF2_GlobalDefReaderCallbacks_SetUnknownCallback

static void set_callbacks(OTF2_GlobalDefReaderCallbacks *callbacks)
{
#include "formats/otf2/read/callbacks.h"
#define OWN(name, fields)
#define EVENT(name, fields)
#define DEFINITION(name, fields) OTF2_GlobalDefReaderCallbacks_Set##name##Callback(callbacks, on_##name);
#include "formats/otf2/read/records.def"
}

static OTF2_ErrorCode read_records(struct globals *globals, OTF2_Reader *reader, uint64_t count)
{
    OTF2_GlobalDefReaderCallbacks *callbacks = OTF2_GlobalDefReaderCallbacks_New();
    if (!callbacks)
        return OTF2_ERROR_MEM_ALLOC_FAILED;
    set_callbacks(callbacks);
    return libotf2_read_globals(reader, callbacks, globals, count);
}

static struct cell cell_of_anchor_text(struct page *page, OTF2_Reader *reader,
                                       OTF2_ErrorCode (*get)(OTF2_Reader *, char **))
{
    char *text = NULL;
    struct cell cell = get(reader, &text) == OTF2_SUCCESS ? cell_of_text(page, text) : missing_cell();
    free(text);
    return cell;
}

static void add_property(struct globals *globals, OTF2_Reader *reader, const char *name)
{
    char *value = NULL;
    if (OTF2_Reader_GetProperty(reader, name, &value) != OTF2_SUCCESS)
        return;
    struct cell *out = add_record(globals, OWN_ArchiveProperty);
    if (out) {
        out[0] = cell_of_text(&globals->page, name);
        out[1] = cell_of_text(&globals->page, value);
    }
    free(value);
}

static void add_anchor_records(struct globals *globals, OTF2_Reader *reader)
{
    struct cell *out = add_record(globals, OWN_Archive);
    if (!out)
        return;
    out[0] = cell_of_anchor_text(&globals->page, reader, OTF2_Reader_GetCreator);
    out[1] = cell_of_anchor_text(&globals->page, reader, OTF2_Reader_GetDescription);
    out[2] = cell_of_anchor_text(&globals->page, reader, OTF2_Reader_GetMachineName);

    uint8_t major = 0, minor = 0, bugfix = 0;
    (void)OTF2_Reader_GetVersion(reader, &major, &minor, &bugfix);
    out[3] =
        cell_of_text(&globals->page, arena_printf(&globals->page.arena, "%d.%d.%d", major, minor, bugfix));
    out[4] = cell_of_text(&globals->page, OTF2_VERSION);
    out[5] =
        cell_of_uint8(&globals->page, major * 256 + minor > OTF2_VERSION_MAJOR * 256 + OTF2_VERSION_MINOR);

    uint32_t count = 0;
    char **names = NULL;
    if (OTF2_Reader_GetPropertyNames(reader, &count, &names) != OTF2_SUCCESS)
        return;
    for (uint32_t i = 0; i < count; i++)
        add_property(globals, reader, names[i]);
    free((void *)names);
}

/* For attributes that refer to definitions. */
static void add_names(struct globals *globals, enum otf2_kind kind, OTF2_Type type)
{
    const struct record_list *record_list = &globals->lists[kind];
    struct registry *registry = globals->registry;
    size_t id = otf2_field_place(kind, "id");
    size_t name = otf2_field_place(kind, "name");
    for (size_t at = 0; at < record_list->count; at += 1 + otf2_kinds[kind].field_count) {
        const struct cell *record = record_list->cells + at;
        if (record[name].kind != CELL_TEXT || record[name].length == 0)
            continue;
        const char *copy =
            arena_copy(&registry->arena, (struct text){record[name].bytes, record[name].length});
        registry->failed |= !copy;
        registry_add_name(registry, type, (uint64_t)record[id].integer, copy);
    }
}

static void add_all_names(struct globals *globals)
{
    static const struct {
        enum otf2_kind kind;
        OTF2_Type type;
    } named[] = {{DEFINED_Attribute, OTF2_TYPE_ATTRIBUTE},
                 {DEFINED_Location, OTF2_TYPE_LOCATION},
                 {DEFINED_Region, OTF2_TYPE_REGION},
                 {DEFINED_Group, OTF2_TYPE_GROUP},
                 {DEFINED_Comm, OTF2_TYPE_COMM},
                 {DEFINED_InterComm, OTF2_TYPE_COMM},
                 {DEFINED_Parameter, OTF2_TYPE_PARAMETER},
                 {DEFINED_RmaWin, OTF2_TYPE_RMA_WIN},
                 {DEFINED_SourceCodeLocation, OTF2_TYPE_SOURCE_CODE_LOCATION},
                 {DEFINED_InterruptGenerator, OTF2_TYPE_INTERRUPT_GENERATOR},
                 {DEFINED_IoRegularFile, OTF2_TYPE_IO_FILE},
                 {DEFINED_IoDirectory, OTF2_TYPE_IO_FILE},
                 {DEFINED_IoHandle, OTF2_TYPE_IO_HANDLE},
                 SINCE_OTF2_3({DEFINED_LocationGroup, OTF2_TYPE_LOCATION_GROUP})};
    for (size_t i = 0; i < COUNT_OF(named); i++)
        add_names(globals, named[i].kind, named[i].type);
}

static int order_trees(struct globals *globals, const struct archive *archive, struct error *error)
{
    for (unsigned kind = 0; kind < DEFINITION_KIND_COUNT; kind++) {
        struct record_list *record_list = &globals->lists[kind];
        struct record_tree tree = {
            record_list->cells, record_list->count, 1 + otf2_kinds[kind].field_count,
            otf2_field_place(kind, "id"),
            otf2_field_place(kind, kind == DEFINED_LocationGroup ? "creator" : "parent")};
        uint64_t cycles = 0;
        if (tree.id && tree.parent && put_parents_first(&tree, &cycles))
            return fail_memory(error);
        if (cycles > 0)
            report_count(archive->run->report, FINDING_REPAIRED,
                         "definitions are their own ancestors, and lose their parent", cycles, "%s",
                         archive->definitions);
    }
    return 0;
}

/* How many definitions may be asked for. */
static int count_intact(const struct archive *archive, uint64_t *count, struct error *error)
{
    struct buffer scratch = {0};
    struct chunk whole;
    int status =
        chunk_of_definitions(archive->definitions, archive->definition_chunk_size, &scratch, &whole, error);
    buffer_release(&scratch);
    if (status < 0)
        return -1;
    *count = whole.records;
    if (whole.end == CHUNK_LAST)
        return 0;
    if (!archive->run->keep_going || whole.records == 0)
        return fail(error, "%s: byte %" PRIu64 ": the file of definitions is %s", archive->definitions,
                    whole.offset, chunk_fault(&whole));
    report_count(archive->run->report, FINDING_REPAIRED,
                 "files of definitions are truncated or damaged; what follows the fault is lost", 1,
                 "%s: byte %" PRIu64, archive->definitions, whole.offset);
    return 0;
}

int globals_read(struct globals *globals, struct registry *registry, const struct archive *archive,
                 OTF2_Reader *reader, struct error *error)
{
    uint64_t count = 0;
    if (count_intact(archive, &count, error))
        return -1;
    globals->registry = registry;
    globals->page.registry = registry;
    add_anchor_records(globals, reader);
    globals->position = 0;

    libotf2_listen();
    OTF2_ErrorCode code = registry_fill(registry, reader, count);
    if (code == OTF2_SUCCESS)
        code = read_records(globals, reader, count);
    add_all_names(globals);
    if (registry->failed || globals->page.failed)
        return fail_memory(error);
    if (code != OTF2_SUCCESS)
        return fail_libotf2(error, "%s: the file of definitions is damaged", archive->definitions);
    if (registry->resolution == 0)
        report_note(archive->run->report, "%s gives no clock; assuming nanoseconds", archive->definitions);
    return order_trees(globals, archive, error);
}

void globals_release(struct globals *globals)
{
    for (size_t kind = 0; kind < DEFINITION_KIND_COUNT; kind++)
        free(globals->lists[kind].cells);
    arena_release(&globals->page.arena);
    *globals = (struct globals){0};
}
