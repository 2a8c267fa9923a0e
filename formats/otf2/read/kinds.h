/* The names and fields of the records in records.def. */
#ifndef FORMATS_OTF2_READ_KINDS_H
#define FORMATS_OTF2_READ_KINDS_H

#include "tdl/records.h"

enum otf2_kind {
#define OWN(name, ...) OWN_##name,
#define DEFINITION(name, ...) DEFINED_##name,
#define DEFINITION_3 DEFINITION
#define EVENT(name, ...) RECORDED_##name,
#define EVENT_3 EVENT
#define EVENT_3_2 EVENT
#include "formats/otf2/read/records.def"
    OTF2_KIND_COUNT,
};

/* All kinds before this one are definitions. */
enum { DEFINITION_KIND_COUNT = OWN_LocationBegin };

extern const struct record_kind otf2_kinds[OTF2_KIND_COUNT];

/* The place of a field among a record's cells, or 0 if the kind has none of that name. */
size_t otf2_field_place(enum otf2_kind kind, const char *name);

#endif
