/* The options of whatever reads a trace: a command, or a caller of the library. */
#ifndef FORMATS_READ_OPTIONS_H
#define FORMATS_READ_OPTIONS_H

#include "base/options.h"
#include "formats/read.h"

struct reading_options {
    struct read_options read;
    struct read_setting settings[OPTION_LIST_LIMIT];
};

extern const struct option_group reading_group; /* struct reading_options */
extern const struct option_group running_group; /* struct run */

#endif
