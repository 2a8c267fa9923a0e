/* Files that the build compiles into the program: descriptions, tables and the view's page. */
#ifndef BASE_EMBEDDED_H
#define BASE_EMBEDDED_H

#include "base/text.h"

struct embedded_file {
    const char *path;    /* in the source tree: "formats/paje/paje.tdl" */
    struct text content; /* followed by a terminator */
};

/* Ends with a NULL path. */
extern const struct embedded_file embedded_files[];

/* NULL if there is no such file. */
const struct embedded_file *embedded_find(const char *path);

#endif
