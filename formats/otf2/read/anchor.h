/* Finds an archive's anchor file, NAME.otf2, without libotf2. */
#ifndef FORMATS_OTF2_READ_ANCHOR_H
#define FORMATS_OTF2_READ_ANCHOR_H

#include <stdbool.h>

#include "base/arena.h"
#include "base/error.h"

#define ANCHOR_SUFFIX ".otf2"

/* Whether `path` is an anchor, or a folder with one in it or beside it. */
bool anchor_is_near(const char *path);
/* That anchor's path, if there is just one. */
const char *anchor_find(const char *path, struct arena *arena, struct error *error);
/* Refuses a count that libotf2 would trust, and spend gigabytes and minutes on. */
MUST_CHECK int anchor_check(const char *anchor, struct error *error);

#endif
