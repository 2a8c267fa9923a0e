/* The options that every command which reads or writes a trace has. */
#ifndef CLI_SHARED_OPTIONS_H
#define CLI_SHARED_OPTIONS_H

#include "cli/options.h"
#include "formats/read.h"

struct reading_options {
    struct read_options read;
    struct read_setting settings[OPTION_LIST_LIMIT];
};

extern const struct option_group reading_group;  /* struct reading_options */
extern const struct option_group writing_group;  /* struct write_options */
extern const struct option_group running_group;  /* struct run */
extern const struct option_group messages_group; /* fills nothing */

/* The cpus that this process may use, but no more than pay off. */
unsigned default_threads(void);

#endif
