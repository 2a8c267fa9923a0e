/* Data inside the page: deflated, in base64, in a script element that web/trace.js unpacks. */
#ifndef VIEW_PACKED_H
#define VIEW_PACKED_H

#include "base/buffer.h"

void append_base64(struct buffer *out, struct text text);
/* `kind` is the element's class. */
void append_packed(struct buffer *out, const char *kind, struct text content);

#endif
