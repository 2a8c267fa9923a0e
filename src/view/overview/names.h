/* Names what an overview has numbered, so that it can outlive the trace's definitions. */
#ifndef VIEW_OVERVIEW_NAMES_H
#define VIEW_OVERVIEW_NAMES_H

#include "view/overview/overview.h"

struct numbering {
    uint32_t *thread_of; /* by row, or NO_ROW */
    bool *communicates;  /* by row */
    uint32_t *unit_of;   /* by thread, or NO_ROW */
    uint32_t *values;    /* by label, from LABEL_FIRST_VALUE */
};

/* Fills its `names`. */
void name_overview(struct overview *overview, const struct numbering *numbering, const struct rows *rows,
                   const struct definitions *definitions);

#endif
