/* Samples of JSON records and of a database's table. */
#ifndef TDL_GUESS_STRUCTURED_H
#define TDL_GUESS_STRUCTURED_H

#include "io/input.h"
#include "tdl/guess/sample.h"

/* Whether the text starts as JSON records do, and not as a log's "[12:00:01]" or "[1.5]". */
bool looks_like_json(struct text text);

/* These take the path or the table that is `wanted`, or if that is NULL the likeliest. The text may be cut
 * short. */
MUST_CHECK int sample_json(struct sample *sample, struct text text, const char *wanted, struct error *error);
MUST_CHECK int sample_database(struct sample *sample, struct input *input, const struct run *run,
                               const char *wanted, struct error *error);

#endif
