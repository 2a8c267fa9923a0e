/* Writes a trace in any format. */
#ifndef FORMATS_WRITE_H
#define FORMATS_WRITE_H

#include "layout/rows.h"
#include "model/source.h"

/* A timeline of an event type whose values hold until the next, written as TRACE.NAME.cfg. */
struct timeline_view {
    const char *name;
    const char *title;
    uint32_t type;
    bool is_gradient;        /* or else coloured by code */
    double minimum, maximum; /* if they are equal, Paraver finds the range */
    const int32_t *colours;  /* indexed by the codes from 1 to `maximum`, or NULL */
};

/* What a CSV table lists. */
enum csv_rows { CSV_UNSTATED, CSV_STATES, CSV_MESSAGES, CSV_EVENTS, CSV_SAMPLES, CSV_ROWS_COUNT };
extern const char *const csv_rows_names[CSV_ROWS_COUNT];

/* Zeroed options write the stream to standard output, or the text form if that is a terminal. */
struct write_options {
    const char *path;      /* NULL or "-" is standard output */
    const char *format;    /* a writer's name; NULL goes by the suffix of `path` */
    const char *pcf, *row; /* where Paraver's companions go, if not beside `path` */
    bool one_sided;        /* Paraver also gets RMA and GPU copies as communications */
    enum meters meters;    /* of Paraver */
    enum csv_rows rows;
    /* For a format that has views: more of them. A type that one of these shows gets no other. */
    const struct timeline_view *views;
    size_t view_count;
};

/* Refuses what write_trace would refuse whatever the trace, so that it need not be read first. */
MUST_CHECK int write_check(const struct write_options *options, struct error *error);

/* Whether the writer hands events on as they come, in whatever order. */
bool write_passes_events_on(const struct write_options *options);

/* This and each writer own `source`, and fail without touching `error` if it is NULL. */
MUST_CHECK int write_trace(struct source *source, const struct write_options *options, struct error *error);

#endif
