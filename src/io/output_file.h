/* What a set of outputs knows of each. */
#ifndef IO_OUTPUT_FILE_H
#define IO_OUTPUT_FILE_H

#include "base/buffer.h"
#include "io/output.h"
#include "io/temporary.h"
#include "io/writeback.h"

struct output {
    char *name;               /* for messages */
    char *target;             /* the final path, past symbolic links; NULL if written directly */
    struct temporary *staged; /* its name from the close to the commit */
    bool unnamed;             /* until the close, so that even a kill leaves nothing */
    bool standard, awaited, closed;
    int descriptor;
    int failure; /* the first errno */
    struct compressor *compressor;
    struct writeback writeback;
    struct buffer pending;
};

struct output *output_open(const char *path, const struct run *run, struct error *error);
void output_destroy(struct output *output);

#endif
