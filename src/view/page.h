/* Puts the files of web/ together as one page, which loads nothing from elsewhere. */
#ifndef VIEW_PAGE_H
#define VIEW_PAGE_H

#include "view/view.h"

/* The page that fetches its pictures and bursts from the server. */
MUST_CHECK int append_served_page(struct buffer *out, const struct view *view, struct error *error);
/* The page with those inside. */
MUST_CHECK int write_single_page(struct output *output, const struct view *view, struct error *error);

#endif
