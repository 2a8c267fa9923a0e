/* Paraver colours a state or an event by its number alone, from one palette. So a label that is a
 * state of its own, or that has a colour of its own, gets one number throughout the trace. */
#ifndef FORMATS_PARAVER_WRITE_PALETTE_H
#define FORMATS_PARAVER_WRITE_PALETTE_H

#include "formats/paraver/write/legend.h"

/* Extrae's states are all below this. */
enum { FIRST_OWN_NUMBER = 50 };

/* A zeroed one, given `legend`, is empty. Calls fail only when memory runs out. */
struct palette {
    struct legend *legend;
    struct map shades; /* that each channel has taken */
};

MUST_CHECK int palette_add_extrae_states(struct palette *palette);
/* For a value of a channel of state records. */
MUST_CHECK int palette_add_verbatim_state(struct palette *palette, const struct value *value);
/* A number above Extrae's states, in the value's colour if that differs enough from its channel's others. */
MUST_CHECK int palette_number(struct palette *palette, const struct value *value, int64_t *number);
/* The same, and the number is listed among the states. */
MUST_CHECK int palette_add_state(struct palette *palette, const struct value *value, uint32_t *state);
void palette_release(struct palette *palette);

#endif
