/* The options that name roofs and counters, for every command that draws a roofline. */
#ifndef CLI_ROOF_OPTIONS_H
#define CLI_ROOF_OPTIONS_H

#include "carm/counters/families.h"
#include "carm/roofs/roofs.h"
#include "cli/options.h"

/* These fill a struct roof_options. */
extern const struct option_group roof_option_group;    /* the file, the selection and figures */
extern const struct option_group roof_selection_group; /* only the selection */

/* This fills a struct counter_options. */
extern const struct option_group counter_option_group;

#endif
