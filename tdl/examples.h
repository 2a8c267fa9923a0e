/* Checks a description: that it compiles in every dialect, and that its examples hold. */
#ifndef TDL_EXAMPLES_H
#define TDL_EXAMPLES_H

#include "base/report.h"
#include "tdl/program.h"

/* Fails with every fault, as the compiler does. Otherwise sets how many examples ran, and the report has the
 * warnings. */
MUST_CHECK int examples_check(const struct description *description,
                              const struct record_library *const *libraries, struct report *report,
                              size_t *count, struct error *error);

#endif
