/* What the program says on standard error, with control characters made harmless. */
#ifndef CLI_MESSAGES_H
#define CLI_MESSAGES_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/report.h"

void messages_print_error(const struct error *error);

enum verbosity { VERBOSITY_QUIET = -1, VERBOSITY_NORMAL, VERBOSITY_VERBOSE };

/* Which findings are printed: none, those that are not routine, or all. */
void messages_set_verbosity(enum verbosity chosen);
/* Prints the findings that no earlier call has printed. */
void messages_print_report(const struct report *report);

/* Prints a small result on standard output instead, as it is, and releases it. */
MUST_CHECK int results_print(struct buffer *results, struct error *error);
/* The same at once, for news of files that are whole even if nobody reads it. A failure to write
 * waits until the program ends. */
MUST_CHECK int results_announce(struct buffer *results, struct error *error);

#endif
