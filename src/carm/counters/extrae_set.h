/* What Extrae records of the names in one <set>. */
#ifndef CARM_COUNTERS_EXTRAE_SET_H
#define CARM_COUNTERS_EXTRAE_SET_H

#include "carm/counters/families.h"

struct extrae_set {
    uint64_t slots;
    bool is_valid; /* it may have a counter; Extrae drops a set that has none */
};

/* Overwrites `names`. Appends a line to `losses` for each counter of the roofline that is lost, which
 * starts with a newline and `place`. */
struct extrae_set extrae_set_read(char *names, struct families *families, const char *place,
                                  struct buffer *losses);

#endif
