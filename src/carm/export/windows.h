/* The CSV windows that Paraver imports, named and laid out as the CARM tool's. */
#ifndef CARM_EXPORT_WINDOWS_H
#define CARM_EXPORT_WINDOWS_H

#include "carm/bursts/analysis.h"
#include "carm/bursts/metrics.h"
#include "io/output.h"

struct window_options {
    const char *folder;      /* it exists; NULL is the current one */
    const char *trace;       /* the path that the headers name */
    unsigned metrics;        /* a bit for each metric wanted; one that the roof cannot give is skipped */
    const struct roof *roof; /* may be NULL */
    bool mask;
};

/* The files written, each legend after its window. Zero it first. */
struct window_files {
    struct window_file {
        const char *path;
        bool legend;
    } items[2 * METRIC_COUNT];
    size_t count;
    struct arena arena;
};

/* Adds the files to `outputs`, for the caller to commit. That also removes the wanted windows of levels that
 * the roof lacks.
 *
 * A row is "A.T.T <tab> START.00 <tab> DURATION.00 <tab> VALUE", with the value as printf's %.6f,
 * or %.2f for a code. Each burst has one, and rows of 0 fill the gaps from 0 to the trace's end. */
MUST_CHECK int write_windows(const struct analysis *analysis, const struct window_options *options,
                             struct outputs *outputs, struct window_files *files, struct error *error);
void window_files_release(struct window_files *files);

/* A header up to its colour mode: "#DATE:CSV:RUNAPP:TRACE:Nanoseconds:". */
MUST_CHECK int window_header_start(const char *trace, struct buffer *out, struct error *error);

#endif
