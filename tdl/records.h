/* Records that a library decodes for a description: `source NAME { }` in TDL. */
#ifndef TDL_RECORDS_H
#define TDL_RECORDS_H

#include <stdint.h>

#include "base/run.h"

/* What one field of a record, or one variable of a description, holds. */
enum cell_kind {
    CELL_MISSING,
    CELL_INTEGER,
    CELL_UNSIGNED, /* above INT64_MAX, kept modulo 2^64 */
    CELL_DECIMAL,
    CELL_TEXT,
    CELL_LIST,
    CELL_TIME, /* nanoseconds */
    /* Handles, whose `integer` is a definition's id. Only the machine makes them. */
    CELL_CONTAINER,
    CELL_CHANNEL,
    CELL_VALUE,
    CELL_COMMUNICATOR,
    CELL_KIND_COUNT,
};

struct cell {
    union {
        int64_t integer; /* also a decimal's mantissa */
        const char *bytes;
        const struct cell *items; /* row after row */
    };
    union {
        int32_t exponent;
        uint32_t length; /* of text in bytes, of a list in rows */
    };
    uint32_t kind;
};

enum record_field_type {
    RECORD_INTEGER, /* times too, in nanoseconds */
    RECORD_NUMBER,  /* an integer or a decimal */
    RECORD_TEXT,
    RECORD_ANY,
    RECORD_HANDLE,
    RECORD_LIST,
};

/* Any field may be missing. */
struct record_field {
    const char *name;
    enum record_field_type type;
    const struct record_field *columns; /* of a list's rows */
    size_t column_count;
};

struct record_kind {
    const char *name;
    const struct record_field *fields;
    size_t field_count;
};

/* Each record is one cell, with its kind's index as `length` and its position in `place` as
 * `integer`, and then a cell for each field. Lists and text lie elsewhere. */
struct record_block {
    const struct cell *cells;
    size_t cell_count;
    const char *place; /* for messages: "PLACE:POSITION" */
    bool begins_process;
};

struct record_request {
    const char *path;
    unsigned shard, shard_count;
    struct run *run;
};

/* A library gives definitions, and then the events of one process after another. Runs of processes are parts,
 * which can be read side by side. */
struct record_parts {
    size_t count;
    size_t memory; /* that reading one takes */
};

struct record_library {
    const char *name;
    const struct record_kind *kinds;
    size_t kind_count, definition_kind_count; /* those come first */

    /* Whether `path`, a file or a folder, is this library's. */
    bool (*recognises)(const char *path);
    void *(*open)(const struct record_request *request, struct record_parts *parts, struct error *error);
    /* Gives 1, 0 at the end or -1. All that a block points to lasts until the next call. */
    int (*next_definitions)(void *reader, struct record_block *block, struct error *error);

    /* The parts from `first` up to `end`. They use the workers and the report of `run`. */
    void *(*open_parts)(void *reader, size_t first, size_t end, struct run *run, struct error *error);
    int (*next_events)(void *parts, struct record_block *block, struct error *error);
    void (*close_parts)(void *parts);

    /* After all parts. */
    void (*finish)(void *reader);
    void (*close)(void *reader);
};

#endif
