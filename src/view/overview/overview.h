/* What each thread of a trace did and when, kept so that any span can be drawn and added up. */
#ifndef VIEW_OVERVIEW_OVERVIEW_H
#define VIEW_OVERVIEW_OVERVIEW_H

#include "layout/rows.h"
#include "view/overview/series.h"

/* The two ways to colour a thread. */
enum layer { LAYER_STATE, LAYER_REGION, LAYER_COUNT };

/* Labels are numbered alike in both layers. The activities come first; after these come the values, as
 * regions or as states that have no activity. */
enum {
    LABEL_NONE = ACTIVITY_NOT_CREATED,
    LABEL_OUTSIDE_REGIONS = ACTIVITY_COUNT,
    LABEL_FIRST_VALUE,
};

enum message_word { MESSAGE_SENDER, MESSAGE_RECEIVER, MESSAGE_SIZE, MESSAGE_WORD_COUNT };

/* The most rows, and columns, of the communication matrix. */
enum { GROUP_LIMIT = 64 };

/* A thread, or the streams of a device, as analysis/efficiency.h defines them. */
struct unit {
    uint32_t thread; /* its first */
    uint32_t shared; /* if it has several, its row of `running`; otherwise NO_ROW */
};

/* Times count from the trace's start, as those of `travert cut` do. */
struct overview {
    int64_t duration;
    uint32_t thread_count, label_count, unit_count, group_count;
    /* An interval is a record of its end and its label, and begins where the one before ends. */
    struct series layers[LAYER_COUNT]; /* by thread */
    struct series running;             /* like states, but all that is not running is LABEL_NONE */
    struct series messages;            /* one row, by the time of sending */
    struct unit *units;                /* those that ever run */
    uint8_t *groups;                   /* by a message's sender or receiver: its place in the matrix */
    struct buffer names;               /* the members of web/overview/data.js's Names, as JSON */
};

/* Reads all of `source`, which it owns and which may be NULL. That and `rows` come from lay_out_events. */
struct overview *overview_read(struct source *source, const struct rows *rows, struct error *error);
void overview_destroy(struct overview *overview);

#endif
