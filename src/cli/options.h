/* Prints the tables of options as --help shows them. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/options.h"

void options_print_help(const struct option_group *group);

#endif
