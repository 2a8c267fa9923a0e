#include "formats/otf2/read/kinds.h"

#include <string.h>

static const struct record_field attribute_columns[] = {
    {"attribute", RECORD_INTEGER, NULL, 0},
    {"name", RECORD_TEXT, NULL, 0},
    {"value", RECORD_ANY, NULL, 0},
};
static const struct record_field reading_columns[] = {
    {"member", RECORD_INTEGER, NULL, 0},
    {"value", RECORD_NUMBER, NULL, 0},
};
static const struct record_field rank_columns[] = {
    {"location", RECORD_INTEGER, NULL, 0},
    {"group", RECORD_INTEGER, NULL, 0},
};
static const struct record_field property_columns[] = {
    {"property", RECORD_TEXT, NULL, 0},
    {"value", RECORD_ANY, NULL, 0},
};
static const struct record_field id_columns[] = {{"id", RECORD_INTEGER, NULL, 0}};
static const struct record_field coordinate_columns[] = {{"coordinate", RECORD_INTEGER, NULL, 0}};
static const struct record_field text_columns[] = {{"text", RECORD_TEXT, NULL, 0}};

#define TYPE_OF_uint8 RECORD_INTEGER
#define TYPE_OF_uint32 RECORD_INTEGER
#define TYPE_OF_uint64 RECORD_INTEGER
#define TYPE_OF_int64 RECORD_INTEGER
#define TYPE_OF_optional32 RECORD_INTEGER
#define TYPE_OF_optional64 RECORD_INTEGER
#define TYPE_OF_rank RECORD_INTEGER
#define TYPE_OF_status RECORD_INTEGER
#define TYPE_OF_base RECORD_INTEGER
#define TYPE_OF_moment RECORD_INTEGER
#define TYPE_OF_duration RECORD_INTEGER
#define TYPE_OF_string RECORD_TEXT
#define TYPE_OF_text RECORD_TEXT

/* Each array ends in a blank, because it may have nothing else. */
#define FIELD(form, name) {#name, TYPE_OF_##form, NULL, 0},
#define FIELD_3 FIELD
#define WORD(vocabulary, name) {#name, RECORD_TEXT, NULL, 0},
#define ARGUMENT(type, name)
#define DERIVED(type, name, cell) {#name, RECORD_##type, NULL, 0},
#define LIST(columns, name, cell) {#name, RECORD_LIST, columns##_columns, COUNT_OF(columns##_columns)},
#define OWN(name, ...) static const struct record_field own_##name[] = {__VA_ARGS__{0}};
#define DEFINITION(name, ...) static const struct record_field defined_##name[] = {__VA_ARGS__{0}};
#define DEFINITION_3 DEFINITION
#define EVENT(name, ...)                                                                                     \
    static const struct record_field recorded_##name[] = {FIELD(moment, time)                                \
                                                              __VA_ARGS__ LIST(attribute, attributes, ){0}};
#define EVENT_3 EVENT
#define EVENT_3_2 EVENT
#include "formats/otf2/read/records.def"

const struct record_kind otf2_kinds[OTF2_KIND_COUNT] = {
#define OWN(name, ...) {#name, own_##name, COUNT_OF(own_##name) - 1},
#define DEFINITION(name, ...) {#name, defined_##name, COUNT_OF(defined_##name) - 1},
#define DEFINITION_3 DEFINITION
#define EVENT(name, ...) {#name, recorded_##name, COUNT_OF(recorded_##name) - 1},
#define EVENT_3 EVENT
#define EVENT_3_2 EVENT
#include "formats/otf2/read/records.def"
};

size_t otf2_field_place(enum otf2_kind kind, const char *name)
{
    for (size_t i = 0; i < otf2_kinds[kind].field_count; i++) {
        if (strcmp(otf2_kinds[kind].fields[i].name, name) == 0)
            return i + 1;
    }
    return 0;
}
