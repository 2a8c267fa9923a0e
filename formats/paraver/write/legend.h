/* The numbers of a Paraver trace and what they stand for: the content of its .pcf. */
#ifndef FORMATS_PARAVER_WRITE_LEGEND_H
#define FORMATS_PARAVER_WRITE_LEGEND_H

#include "base/map.h"
#include "base/names.h"
#include "model/definitions.h"

/* How a type's events are read. */
enum shape {
    SHAPE_POINTS,
    SHAPE_STACK,   /* a value enters and 0 leaves */
    SHAPE_FLAT,    /* a value holds until the next */
    SHAPE_COUNTER, /* a value describes the time since the previous one */
    SHAPE_LEVEL,
};

struct event_type {
    uint32_t number;
    const char *label; /* or NULL */
    enum shape shape;
    int32_t precision; /* or -1 */
    bool is_used;
    int64_t next_value;  /* where the search for a free one starts */
    uint32_t text_count; /* of its labels that came from text fields */
};

/* A type is known by its index. The first two stand for the states and the palette. */
enum { STATES, PALETTE, FIRST_EVENT_TYPE };

struct label {
    uint32_t type;
    int32_t colour; /* in the palette */
    int64_t value;
    const char *text;
};

/* A zeroed legend is empty. Calls fail, or give 0, only when memory runs out. */
struct legend {
    struct event_type *types;
    uint32_t type_count;
    size_t type_capacity;
    struct map type_indexes; /* by number */

    struct label *labels;
    size_t label_count, label_capacity;
    struct map label_indexes; /* by type and value */

    struct names texts; /* within a type, each with its value */
    int64_t *text_values;
    size_t text_capacity;
    struct arena arena;
};

MUST_CHECK int legend_init(struct legend *legend);
void legend_release(struct legend *legend);

/* 0 if absent. */
uint32_t legend_find_type(const struct legend *legend, uint32_t number);
/* Finds or adds. A type keeps its first label and shape. */
MUST_CHECK uint32_t legend_add_type(struct legend *legend, uint32_t number, const char *label,
                                    enum shape shape);

const struct label *legend_find_label(const struct legend *legend, uint32_t type, int64_t value);
/* Borrows `label.text`. A value keeps its first label. */
MUST_CHECK int legend_add_label(struct legend *legend, struct label label);

/* The value that stands for `text` in a type, or NULL. */
const int64_t *legend_find_text(const struct legend *legend, uint32_t type, struct text text);
/* Makes `value` stand for a copy of `text`, unless another does already, and labels it so. */
MUST_CHECK int legend_bind_text(struct legend *legend, uint32_t type, struct text text, int64_t value);
/* Finds the value of `text`, or binds the next free one to it. */
MUST_CHECK int legend_number_text(struct legend *legend, uint32_t type, struct text text, int64_t *value);

#endif
