/* All that the page needs besides the bursts, as the JSON that web/trace.js calls an Outline. */
#ifndef VIEW_OUTLINE_H
#define VIEW_OUTLINE_H

#include "view/view.h"

/* `served` tells the page to ask a server for the bursts and the exports. */
MUST_CHECK int append_outline(struct buffer *out, const struct view *view, bool served, struct error *error);

#endif
