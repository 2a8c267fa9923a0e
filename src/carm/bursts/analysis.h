/* A trace's bursts, found once and kept in a spool, to be walked any number of times. */
#ifndef CARM_BURSTS_ANALYSIS_H
#define CARM_BURSTS_ANALYSIS_H

#include "carm/bursts/labels.h"
#include "carm/counters/families.h"
#include "carm/device/counts.h"
#include "model/source.h"

/* Zeroed, it asks for the bursts alone. Strings are borrowed for the life of the analysis. */
struct analysis_options {
    struct counter_options counters;
    const char *window;          /* a window exported from Paraver, or a channel to stand for one */
    const char *by;              /* the channel whose values are the regions; else the window's labels are */
    const char *kernel_counters; /* a file whose counters the trace's kernels get */
    bool guess_regions;          /* with neither, take the user functions if the trace has any */
    bool inclusive;              /* keep the regions around each burst, not only the innermost */
    bool keep_trace;             /* keep the events too, for write_annotated_trace */
};

/* A row of the Paraver trace that this one converts to. */
struct analysis_row {
    uint32_t application, task, thread; /* from 1 */
    uint32_t container;
    const char *name;
};

enum window_mode { WINDOW_NONE, WINDOW_CODES, WINDOW_GRADIENT };

/* Read-only for its users. */
struct analysis {
    struct run *run;
    struct analysis_row *rows;
    uint32_t row_count;
    int64_t end;    /* times are those of the converted trace: nanoseconds from 0 to here */
    int64_t origin; /* their 0 on the events' clock */
    bool is_moved;  /* the trace begins at 1, so that nothing nests at 0 */
    uint64_t burst_count;
    struct work total; /* counted in them */

    struct device *device; /* NULL unless the bursts are a device's kernels */
    struct kernel_work kernel_total;
    bool has_kernels; /* with or without counters */
    struct families *families;
    struct plan plan;         /* of all the counters that the trace holds */
    struct workload workload; /* for roofs_choose */

    struct labels states, regions, window_labels;
    const char *region_name;  /* what the regions come from, or NULL if there are none */
    const char *window_name;  /* likewise */
    const char *window_trace; /* the path in the header of a window's file, or NULL */
    enum window_mode window_mode;

    struct burst_store *store;
    struct recording *recording; /* the trace itself, if it was kept */
    struct arena arena;
};

/* Fails, naming what to add, if the trace counts no FLOPs or no accesses. What else is amiss goes
 * to the run's report. Owns `source`, which may be NULL after a failure. */
struct analysis *analyse_source(struct source *source, const struct analysis_options *options,
                                struct error *error);
void analysis_destroy(struct analysis *analysis);

enum burst_flag {
    BURST_WAITING = 1, /* it starts in a state other than Running */
    BURST_IN_WINDOW = 2,
    BURST_MASKED = 4, /* a mask would hide it: its value is 0, or it is outside the window */
};

struct burst {
    int64_t start, duration; /* the duration is never 0 */
    uint32_t row;            /* an index of `rows` */
    unsigned flags;
    unsigned measured; /* the flags of the plan for the counters read in it; 0 if none was */
    uint32_t state, region, window_label;
    double window_value; /* 0 outside the window */
    struct work work;
    enum arithmetic arithmetic; /* of a kernel */
    struct kernel_work kernel;  /* unset but in a device's trace */
};

/* Shows every burst to `visit`, by row and then by start, until it gives something other than 0,
 * which is then returned. Several threads may walk at once. */
MUST_CHECK int analysis_walk(const struct analysis *analysis,
                             int (*visit)(void *context, const struct burst *burst, struct error *error),
                             void *context, struct error *error);

#endif
