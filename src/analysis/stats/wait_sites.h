/* Waiting by call and region, with the threads that cause most of it. */
#ifndef ANALYSIS_STATS_WAIT_SITES_H
#define ANALYSIS_STATS_WAIT_SITES_H

#include "analysis/stats/totals.h"

enum { SITE_CAUSES = 3 };

struct wait_cause {
    uint32_t row;
    double time; /* 0 if there is none */
};

struct wait_site {
    uint32_t call, region; /* values */
    double time;
    struct wait_cause causes[SITE_CAUSES]; /* the largest first */
    size_t serial;
};

struct wait_sites {
    struct wait_site *items; /* the longest first */
    size_t count, capacity;
};

/* The caller frees the items, also when memory has run out. The totals are not per container. */
MUST_CHECK int wait_sites_find(struct wait_sites *sites, const struct trace_totals *totals);

#endif
