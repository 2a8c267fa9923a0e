/* The text of a .cfg file: one timeline or table, fitted to what the trace holds. */
#ifndef FORMATS_PARAVER_WRITE_CFG_H
#define FORMATS_PARAVER_WRITE_CFG_H

#include "formats/paraver/write/census.h"
#include "formats/paraver/write/legend.h"
#include "formats/write.h"
#include "io/output.h"
#include "layout/rows.h"

enum reading {
    READ_STATES,
    READ_USEFUL,   /* the length of each Running state */
    READ_MESSAGES, /* for a table of messages, whose columns are the receivers */
    READ_STACK,    /* a value enters and 0 leaves */
    READ_LAST,     /* a value holds until the next event */
    READ_NEXT,     /* a value holds since the previous event */
    READ_RATE,     /* the same, divided by that time */
    READ_RATIO,    /* the rate of the first type over that of the second */
};

/* Indexes in the legend, of watched types that occur: Paraver complains of any other. */
struct type_list {
    uint32_t items[16];
    uint32_t count;
};

struct view {
    struct timeline_view timeline;
    enum reading reading;
    struct type_list types;
    bool draws_messages; /* if its rows send any */
    bool is_minor;       /* it opens after all that are not */

    const char *statistic;  /* of a table, or NULL for a timeline */
    bool ranks_values;      /* the table has the longest first, and no column for 0 */
    struct type_list calls; /* these share a stack with `types`, and the table leaves out their time */
};

struct cfg_trace {
    const struct legend *legend;
    const struct rows *rows;
    const struct census *census;
};

/* The highest cell of the types in the census. */
uint64_t cfg_highest(const struct cfg_trace *trace, const struct type_list *types);
/* Those that have something to show. */
uint32_t cfg_count_rows(const struct cfg_trace *trace, const struct view *view);
bool cfg_draws_messages(const struct cfg_trace *trace, const struct view *view);
/* Views with different `place`s open at different positions. */
MUST_CHECK int cfg_write(struct output *output, const struct cfg_trace *trace, const struct view *view,
                         uint32_t place, struct error *error);

#endif
