/* What the page shows, and how it starts. */
#ifndef VIEW_VIEW_H
#define VIEW_VIEW_H

#include "carm/export/windows.h"
#include "view/overview/overview.h"

/* Everything is borrowed. */
#define USUAL_MINIMUM_DURATION INT64_MAX

struct view {
    const char *name;
    struct text input; /* the words that read this trace on a command line, each with a terminator */
    struct text span;  /* likewise, those with which `cut` gives the part that is shown; or none */
    const struct run *run;
    const struct overview *overview;
    bool opens_on_roofline;

    const struct analysis *analysis; /* NULL if there is no roofline, and the rest is then unused */
    const struct roofs *roofs;
    struct window_options windows; /* its roof is one of `roofs`, and the first to be drawn */
    bool inclusive;                /* as the analysis was made */
    bool accumulate;
    int64_t minimum_duration;
};

#endif
