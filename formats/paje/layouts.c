#include "formats/paje/layouts.h"

#include <inttypes.h>

#include "model/spell.h"

enum { OWN_FIELD_LIMIT = 9 };

#define PLACE "Time date", "Type string", "Container string"
#define NAMING "Alias string", "Type string", "Name string"

/* In definitions, the fields after Pajé's own are read by paje-travert.tdl. */
static const struct {
    const char *name;
    const char *fields[OWN_FIELD_LIMIT];
} records[PAJE_RECORD_COUNT] = {
    [PAJE_PUSH] = {"PushState", {PLACE, "Value string"}},
    [PAJE_POP] = {"PopState", {PLACE}},
    [PAJE_EVENT] = {"NewEvent", {PLACE, "Value string"}},
    [PAJE_SET_VARIABLE] = {"SetVariable", {PLACE, "Value double"}},
    [PAJE_ADD_VARIABLE] = {"AddVariable", {PLACE, "Value double"}},
    [PAJE_START_LINK] = {"StartLink",
                         {PLACE, "Value string", "StartContainer string", "Key string", "Size int",
                          "Tag int"}},
    [PAJE_END_LINK] = {"EndLink", {PLACE, "Value string", "EndContainer string", "Key string"}},
    [PAJE_CREATE] = {"CreateContainer", {PLACE, "Alias string", "Name string"}},
    [PAJE_DESTROY] = {"DestroyContainer", {"Time date", "Type string", "Name string"}},
    [PAJE_CONTAINER_TYPE] = {"DefineContainerType", {NAMING, "Role string", "JoinsChild int"}},
    [PAJE_STATE_TYPE] = {"DefineStateType", {NAMING, "Priority int", "Outside string", "Derived int"}},
    [PAJE_EVENT_TYPE] = {"DefineEventType", {NAMING}},
    [PAJE_VARIABLE_TYPE] = {"DefineVariableType",
                            {NAMING, "Color color", "Kind string", "Unit string", "Identity string"}},
    [PAJE_LINK_TYPE] = {"DefineLinkType",
                        {NAMING, "StartContainerType string", "EndContainerType string", "OneSided int",
                         "Launches int"}},
    [PAJE_VALUE] = {"DefineEntityValue",
                    {NAMING, "Color color", "Paradigm string", "Operation string", "Activity string",
                     "Wiring int"}},
    /* Other readers see a reset of an empty stack, and so no second copy of a state. */
    [PAJE_DERIVED_STEP] = {"ResetState", {PLACE, "Enters string"}},
};

/* A record and its user fields. Only the used part of `fields` counts as its key. */
struct shape {
    uint32_t record;
    uint32_t fields[PAJE_FIELD_LIMIT]; /* a channel times two, plus one for a number */
};

static size_t own_field_count(enum paje_record record)
{
    size_t count = 0;
    while (count < OWN_FIELD_LIMIT && records[record].fields[count])
        count++;
    return count;
}

/* Gives the number of user fields. */
static size_t shape_of(const struct definitions *definitions, enum paje_record record,
                       const struct event *event, struct shape *shape)
{
    size_t room = PAJE_FIELD_LIMIT - own_field_count(record);
    size_t count = 0;
    shape->record = record;
    for (size_t i = 0; i < event->field_count && count < room; i++) {
        const struct field *field = &event_fields(event)[i];
        if (!field_is_reading(definitions, field))
            shape->fields[count++] = field->channel * 2 + field_is_number(field);
    }
    return count;
}

static struct text key_of(const struct shape *shape, size_t count)
{
    return (struct text){(const char *)shape, (count + 1) * sizeof(uint32_t)};
}

/* PAJE_RECORD_COUNT for an event that takes no user fields. */
static enum paje_record record_of(const struct event *event)
{
    switch (event->kind) {
    case EVENT_CREATE:
        return PAJE_CREATE;
    case EVENT_PUSH:
        return PAJE_PUSH;
    case EVENT_POP:
        return PAJE_POP;
    case EVENT_SEND:
        return PAJE_START_LINK;
    case EVENT_POINT:
        return event->channel ? PAJE_EVENT : PAJE_RECORD_COUNT;
    default:
        return PAJE_RECORD_COUNT;
    }
}

int paje_layouts_observe(void *layouts, const struct batch *batch, struct error *error)
{
    struct paje_layouts *self = layouts;
    FOR_EACH_EVENT(event, batch)
    {
        if (!event->field_count || record_of(event) == PAJE_RECORD_COUNT ||
            self->shapes.count >= PAJE_LAYOUT_LIMIT)
            continue;
        struct shape shape;
        size_t count = shape_of(self->definitions, record_of(event), event, &shape);
        if (count && !names_add(&self->shapes, 0, key_of(&shape, count)))
            return fail_memory(error);
    }
    return 0;
}

struct paje_layout paje_layout_of(const struct paje_layouts *layouts, enum paje_record record,
                                  const struct event *event)
{
    struct shape shape;
    size_t count = event->field_count ? shape_of(layouts->definitions, record, event, &shape) : 0;
    uint32_t number = count ? names_find(&layouts->shapes, 0, key_of(&shape, count)) : 0;
    return number ? (struct paje_layout){PAJE_RECORD_COUNT + number - 1, count}
                  : (struct paje_layout){record, 0};
}

static bool is_reserved(struct text name, enum paje_record record)
{
    static const char *const reserved[] = {"Event",
                                           "Time",
                                           "Name",
                                           "Alias",
                                           "Type",
                                           "Container",
                                           "Value",
                                           "Key",
                                           "Color",
                                           "StartContainer",
                                           "EndContainer",
                                           "StartContainerType",
                                           "EndContainerType",
                                           "ContainerType",
                                           "EntityType",
                                           "SourceContainer",
                                           "DestContainer",
                                           "SourceContainerType",
                                           "DestContainerType",
                                           "EventDef",
                                           "EndEventDef"};
    for (size_t i = 0; i < COUNT_OF(reserved); i++) {
        if (text_equals_any_case(name, text_of(reserved[i])))
            return true;
    }
    bool is_links_own =
        text_equals_any_case(name, text_of("Size")) || text_equals_any_case(name, text_of("Tag"));
    return name.length == 0 || (record == PAJE_START_LINK && is_links_own);
}

/* A field's name is one bare word, and differs from those before it. */
static void declare_user_field(const char *name, bool is_number, enum paje_record record, struct names *taken,
                               struct buffer *out)
{
    buffer_append_string(out, "% ");
    size_t start = out->length;
    for (; *name; name++) {
        bool fits = (unsigned char)*name > ' ' && !strchr("\"#%\x7f", *name);
        buffer_append(out, fits ? name : "_", 1);
    }
    while (!out->failed) {
        struct text word = {out->bytes + start, out->length - start};
        if (!is_reserved(word, record) && !names_find(taken, 0, word)) {
            out->failed = !names_add(taken, 0, word);
            break;
        }
        buffer_append_string(out, "_");
    }
    buffer_append_string(out, is_number ? " double\n" : " string\n");
}

static void declare_layout(const struct definitions *definitions, uint32_t id, const struct shape *shape,
                           size_t count, struct buffer *out)
{
    enum paje_record record = shape->record;
    struct names taken = {0};
    buffer_printf(out, "\n%%EventDef Paje%s %" PRIu32 "\n", records[record].name, id);
    for (size_t i = 0; i < own_field_count(record); i++)
        buffer_printf(out, "%% %s\n", records[record].fields[i]);
    for (size_t i = 0; i < count; i++)
        declare_user_field(definitions->channels[shape->fields[i] / 2].name, shape->fields[i] % 2, record,
                           &taken, out);
    buffer_append_string(out, "%EndEventDef");
    names_release(&taken);
}

void paje_layouts_declare(const struct paje_layouts *layouts, struct buffer *out)
{
    for (uint32_t record = 0; record < PAJE_RECORD_COUNT; record++)
        declare_layout(layouts->definitions, record, &(struct shape){.record = record}, 0, out);
    for (uint32_t number = 1; number <= layouts->shapes.count; number++) {
        struct text key = names_text(&layouts->shapes, number);
        struct shape shape = {0};
        memcpy(&shape, key.bytes, key.length);
        declare_layout(layouts->definitions, PAJE_RECORD_COUNT + number - 1, &shape,
                       key.length / sizeof(uint32_t) - 1, out);
    }
}

void paje_layouts_release(struct paje_layouts *layouts)
{
    names_release(&layouts->shapes);
}
