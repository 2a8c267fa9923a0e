/* What the user tells a description: a side file, a column's header, a channel's class. */
#ifndef TDL_SETTINGS_H
#define TDL_SETTINGS_H

#include "base/text.h"

struct read_setting {
    const char *option; /* "pcf", "row", "column", "channel" or "set" */
    const char *text;   /* the option's argument */
};

struct settings {
    const struct read_setting *items;
    size_t count;
};

/* The VALUE of the last `--OPTION KEY=VALUE`, or NULL. The key's case does not count.
 * `--pcf FILE` answers as `--set pcf=FILE` would, and so does `--row`. */
const char *settings_find(struct settings settings, struct text option, struct text key);

#endif
