/* The kinds of structured source. Each has a reader, which walks a file and shows it to an extractor. */
#ifndef TDL_SOURCES_STRUCTURED_KINDS_H
#define TDL_SOURCES_STRUCTURED_KINDS_H

#include "io/input.h"
#include "tdl/sources/files.h"

struct extractor;
struct source_plan;

enum walk_status {
    WALK_FAILED = -1,
    WALK_ENDED,
    WALK_GOES_ON,
    WALK_WOULD_WAIT,
    /* Damage: the error has the cause, and the extractor the place. With --keep-going the walk goes on after
     * the first two. */
    WALK_LOST_RECORD,
    WALK_LOST_PART, /* such as the rest of a table */
    WALK_LOST_REST,
};

struct structure_reader {
    /* Walks a bounded part: a buffer of input, or until extractor_is_full. */
    enum walk_status (*walk)(struct structure_reader *reader, bool may_wait, struct error *error);
    void (*destroy)(struct structure_reader *reader);
};

/* All of it outlives the reader. */
struct structure_request {
    struct input *input;
    const struct source_plan *source;
    struct extractor *extractor;
    struct run *run;
    bool is_example; /* the input is the text of an `example` */

    /* Only for a kind with `files`: the trace as the user named it, and all of those files. */
    const char *name;
    const struct file_list *files;
    /* Only for a kind with queries: the records to walk, and whether another reader may be at work. */
    size_t first_record, end_record;
    bool is_early;
};

struct structure_kind {
    const char *name;
    const char *library; /* for the message of a build without it */
    /* NULL in such a build. */
    struct structure_reader *(*open)(const struct structure_request *request, struct error *error);
    const char *unit;  /* of a position; NULL for lines, which also means that the file is text */
    const char *clock; /* the unit of its times, if the kind defines that */
    /* The default of that option, if a trace is a folder. One reader then takes all the files. */
    const char *files;

    const char *default_path; /* of records */
    char separator;           /* of the steps of a path */
    bool has_arrays, has_attributes;
    bool has_wire_types; /* a number is only bits until its field gives it a type */
    bool has_queries; /* each record has a query in place of a path, and its rows are an array of its name */
};

/* Ends with a NULL name. */
extern const struct structure_kind structure_kinds[];

#endif
