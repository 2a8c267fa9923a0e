/* What the page shows, and how it starts. */
#ifndef VIEW_VIEW_H
#define VIEW_VIEW_H

#include "carm/export/windows.h"

/* Everything is borrowed. */
#define USUAL_MINIMUM_DURATION INT64_MAX

struct view {
    const char *name;
    const struct analysis *analysis;
    const struct roofs *roofs;
    struct window_options windows; /* its roof is one of `roofs`, and the first to be drawn */
    bool inclusive;                /* as the analysis was made */
    bool accumulate;
    int64_t minimum_duration;
};

#endif
