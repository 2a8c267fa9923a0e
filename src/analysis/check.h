/* Looks for everything suspicious in a trace. */
#ifndef ANALYSIS_CHECK_H
#define ANALYSIS_CHECK_H

#include "model/source.h"

/* Settles the whole trace, so that the run's report gets every repair. It adds what conversions let
 * pass without a word, such as a message that arrives before it leaves. Owns `source`, which may
 * be NULL. */
MUST_CHECK int check_trace(struct source *source, struct error *error);

#endif
