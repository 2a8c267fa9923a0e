/* The loops for Arm's scalable vectors. */
#ifndef CARM_MEASURE_SVE_H
#define CARM_MEASURE_SVE_H

#include "carm/measure/kernels.h"

/* False if this processor has no SVE. */
bool sve_find(enum precision precision, struct kernels *kernels);

#endif
