/* Each target feeds arbitrary bytes to one parser, and what it accepts to the code behind it. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include "base/text.h"

struct fuzz_target {
    const char *name; /* also that of its folder in corpus/ */
    /* Gives 0 if the input was accepted. Writes files in the current folder. */
    int (*run)(struct text data);
};

/* Ends with a NULL name. */
extern const struct fuzz_target fuzz_targets[];

#endif
