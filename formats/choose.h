/* Which description reads a trace. */
#ifndef FORMATS_CHOOSE_H
#define FORMATS_CHOOSE_H

#include "formats/read.h"
#include "io/input.h"
#include "tdl/program.h"

/* Ends with NULL. */
extern const struct record_library *const record_libraries[];

struct choice {
    bool is_stream; /* the native stream, which has no description */
    struct description *description;
    const struct declaration *dialect;
};

/* `input` is NULL for a folder. It is only peeked at. The caller owns the description, even on failure. */
MUST_CHECK int choose_description(const char *path, struct input *input, const struct read_options *options,
                                  struct run *run, struct choice *choice, struct error *error);
/* By a name such as "paje", "paje:starpu" or "starpu". */
MUST_CHECK int choose_by_name(const char *name, struct choice *choice, bool *names_dialect,
                              struct error *error);

#endif
