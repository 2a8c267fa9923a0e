/* For a stage that needs order for some events only. While the input comes, the others go straight
 * out; once it has ended, those held back come to the stage in order and matched. */
#ifndef EDIT_PARTIAL_ORDER_H
#define EDIT_PARTIAL_ORDER_H

#include "spill/sorter.h"
#include "stages/stage.h"

/* Embed it first in the stage's state, and call partial_order_next and partial_order_release from its class.
 */
struct partial_order {
    struct stage stage;
    /* Splits an unordered batch between `out` and `held`. It may swap `in` with `held`. */
    int (*take_unordered)(struct partial_order *order, struct batch *in, struct batch *out,
                          struct batch *held, struct error *error);
    /* Takes events in order, or NULL for their end. */
    int (*take_ordered)(struct partial_order *order, struct batch *in, struct batch *out,
                        struct error *error);

    struct source *ordered; /* once there is order */
    struct sorter *sorter;
    struct batch in, held;
    bool drained;
};

/* With `needs_all` false, an input that is in order goes to `take_ordered` as it comes. */
MUST_CHECK int partial_order_start(struct partial_order *order, bool needs_all, struct error *error);
MUST_CHECK int partial_order_next(struct source *source, struct batch *batch, struct error *error);
void partial_order_release(struct partial_order *order);

#endif
