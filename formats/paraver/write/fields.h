/* Turns an event's numbers and fields into Paraver's integers. */
#ifndef FORMATS_PARAVER_WRITE_FIELDS_H
#define FORMATS_PARAVER_WRITE_FIELDS_H

#include "formats/paraver/write/builder.h"
#include "formats/paraver/write/mapping.h"

/* The value tables of text fields. Later texts all share one value. */
enum { TEXTS_OF_A_TYPE_LIMIT = 100000, TEXTS_MEMORY_LIMIT = 16 << 20 };

/* A zeroed one, given `mapping` and `builder`, is ready. */
struct field_writer {
    struct mapping *mapping;
    struct line_builder *builder;
    uint32_t meter; /* the event's container, if that is a meter on a thread's row */
    size_t text_memory;
    uint64_t clamped, rounded, unlabelled;
};

MUST_CHECK int fields_write(struct field_writer *writer, const struct event *event);
/* The value or the number of a point that has a channel. */
MUST_CHECK int fields_write_point(struct field_writer *writer, const struct event *point);
void fields_report(const struct field_writer *writer, struct report *report);

#endif
