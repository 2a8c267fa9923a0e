/* A trace, read by its description. */
#ifndef TDL_READER_H
#define TDL_READER_H

#include "io/input.h"
#include "model/source.h"
#include "tdl/program.h"
#include "tdl/settings.h"

struct reader_request {
    const char *path;        /* NULL for standard input */
    struct input *input;     /* of `path`; NULL for a folder or a library's archive */
    char *const *more_paths; /* further files or folders of the trace, which outlive the reader */
    size_t more_path_count;
    struct settings settings;
    unsigned shard, shard_count;
    bool is_example;
    /* Gets a line for each record and event, if the program was compiled to explain. The caller empties it.
     */
    struct buffer *explanation;
    /* If set, the reader owns it and the program. */
    struct description *owned_description;
};

/* Owns the request's input, even if it fails. */
struct source *reader_open(struct program *program, const struct reader_request *request, struct run *run,
                           struct error *error);

#endif
