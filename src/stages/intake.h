/* Fills a sorter from a source. With spare threads, the stages that only map batches run on a worker, a few
 * batches behind what they wrap. */
#ifndef STAGES_INTAKE_H
#define STAGES_INTAKE_H

#include "model/source.h"
#include "spill/sorter.h"

MUST_CHECK int take_into_sorter(struct source *input, struct sorter *sorter, struct error *error);

#endif
