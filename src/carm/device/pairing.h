/* Which kernels of two runs are the same, and which processes. */
#ifndef CARM_DEVICE_PAIRING_H
#define CARM_DEVICE_PAIRING_H

#include "model/definitions.h"

/* Of one run. Equal keys and equal ranks are partners. */
struct pairing {
    const struct definitions *definitions;
    uint32_t *keys;  /* by value; 0 for one that is no kernel */
    uint32_t *ranks; /* by container: the place of its process among those that have streams */
    uint32_t process_count;
};

/* Both have their definitions, which are final, and are otherwise zeroed. Release them even after a failure.
 */
MUST_CHECK int pair_runs(struct pairing runs[2], struct error *error);
void pairing_release(struct pairing *run);

#endif
