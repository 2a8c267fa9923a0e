/* What states, regions and the values of a window are called. */
#ifndef CARM_BURSTS_LABELS_H
#define CARM_BURSTS_LABELS_H

#include "base/names.h"

struct label {
    const char *text;
    int32_t colour; /* 0xRRGGBB, or NO_COLOUR */
};

/* Indexed by number, so it holds count + 1 items. Item 0 is no label: "" and NO_COLOUR. */
struct labels {
    struct label *items;
    size_t count, capacity;
    struct names names;
};

/* 0, or -1 when memory runs out. */
MUST_CHECK int labels_init(struct labels *labels);
void labels_release(struct labels *labels);

/* Finds or adds; the same text is one label, with its first colour. 0 when memory runs out. */
MUST_CHECK uint32_t labels_add(struct labels *labels, struct text text, int32_t colour);
MUST_CHECK uint32_t labels_add_number(struct labels *labels, double number);

#endif
