/* Colours that the eye tells apart on Paraver's black background. */
#ifndef FORMATS_PARAVER_WRITE_COLOURS_H
#define FORMATS_PARAVER_WRITE_COLOURS_H

#include <stdbool.h>
#include <stdint.h>

/* The colours of one view. A zeroed set is empty, and a full one forgets its oldest. */
struct colour_set {
    int32_t items[64];
    uint32_t count;
};

/* Neighbouring indexes give very different colours. */
int32_t colour_invent(uint64_t index);
bool colours_look_alike(int32_t a, int32_t b);

void colour_set_add(struct colour_set *set, int32_t colour);
/* `wanted`, unless it is NO_COLOUR or looks like the background or one of the set. Otherwise a colour far
 * from those. */
int32_t colour_set_choose(const struct colour_set *set, int32_t wanted);

#endif
