/* The options that commands share, beyond those of reading. */
#ifndef CLI_SHARED_OPTIONS_H
#define CLI_SHARED_OPTIONS_H

#include "cli/options.h"
#include "formats/read_options.h"

extern const struct option_group writing_group;  /* struct write_options */
extern const struct option_group messages_group; /* fills nothing */

/* The cpus that this process may use, but no more than pay off. */
unsigned default_threads(void);

#endif
