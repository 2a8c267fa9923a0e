/* Checks a description: that it compiles in every dialect, and that its examples hold. */
#ifndef TDL_EXAMPLES_H
#define TDL_EXAMPLES_H

#include "tdl/program.h"

/* Fails with every fault, as the compiler does. Otherwise sets how many examples ran. */
MUST_CHECK int examples_check(const struct description *description,
                              const struct record_library *const *libraries, size_t *count,
                              struct error *error);

#endif
