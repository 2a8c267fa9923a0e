/* Measures the roofs of the machine that the program runs on. */
#ifndef CARM_MEASURE_MEASURE_H
#define CARM_MEASURE_MEASURE_H

#include "carm/measure/processor.h"

/* Measures each configuration that `options` want: by default all ISAs, precisions and ratios, on
 * one thread and on every cpu. `options->machine` gives the roofs their name, or else the host does.
 * Release `roofs` whatever the outcome. */
MUST_CHECK int roofs_measure(struct roofs *roofs, const struct processor *processor,
                             const struct roof_options *options, struct run *run, struct error *error);

#endif
