/* Parsed descriptions. */
#ifndef TDL_SYNTAX_DESCRIPTION_H
#define TDL_SYNTAX_DESCRIPTION_H

#include "tdl/syntax/tree.h"

struct description *description_load(const char *path, bool shipped, struct error *error);
/* Copies `text`. Includes are looked for beside `name`. */
struct description *description_parse(const char *name, struct text text, struct error *error);
/* A description that declares nothing, around one expression. */
struct description *description_of_expression(const char *name, struct text text,
                                              const struct expression **expression, struct error *error);
void description_destroy(struct description *description);

/* The source without a name, or NULL. */
const struct declaration *description_main_source(const struct description *description,
                                                  const struct declaration *dialect);
const struct declaration *description_dialect(const struct description *description, const char *name);
/* The text with its includes in place, so that a copy stands alone. */
void description_expand(const struct description *description, struct buffer *text);

#endif
