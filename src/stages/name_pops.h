#ifndef STAGES_NAME_POPS_H
#define STAGES_NAME_POPS_H

#include "model/source.h"

/* Gives each pop that names no value the one that is on top in the input's own order. It stays a guess. */
struct source *name_pops(struct source *input, struct error *error);

#endif
