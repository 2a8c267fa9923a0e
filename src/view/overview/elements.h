/* The overview's data inside the page, for web/overview/data.js. */
#ifndef VIEW_OVERVIEW_ELEMENTS_H
#define VIEW_OVERVIEW_ELEMENTS_H

#include "view/view.h"

/* Unless it is `served`, this includes pictures and figures at as fine a resolution as a few megabytes hold.
 */
MUST_CHECK int append_overview(struct buffer *out, const struct view *view, bool served, struct error *error);

#endif
