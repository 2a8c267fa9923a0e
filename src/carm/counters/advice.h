/* Which counters to record. */
#ifndef CARM_COUNTERS_ADVICE_H
#define CARM_COUNTERS_ADVICE_H

#include "carm/counters/families.h"

struct counter_wish {
    const char *family;
    unsigned precisions, isas; /* a bit for each enumerator */
    bool combined;             /* one counter for loads and stores together */
};

/* Appends the smallest set that meets the wish, with commas between the names, and notes
 * which processors it is for. If they cannot record it at once, newlines divide it into several. */
MUST_CHECK int advise_counters(const struct families *families, const struct counter_wish *wish,
                               struct buffer *names, struct report *report, struct error *error);

/* Appends the names of the counters in `slots`, with ", " between them. */
void list_slots(const struct families *families, uint64_t slots, struct buffer *out);

#endif
