/* Events as portable, compact bytes. The native stream stores these, so the layout is fixed by
 * travert-stream(5). */
#ifndef MODEL_WIRE_H
#define MODEL_WIRE_H

#include "base/buffer.h"
#include "base/error.h"
#include "model/batch.h"

/* Appends the events from `first` on, until `limit` bytes have been added. Gives the first event
 * that is left, or NULL. The caller checks `out->failed`. */
const struct event *wire_encode(struct buffer *out, const struct batch *batch, const struct event *first,
                                size_t limit);

/* Appends the events of one call of wire_encode. They are well formed, but may refer to anything. */
MUST_CHECK int wire_decode(struct text bytes, struct batch *batch, struct error *error);

#endif
