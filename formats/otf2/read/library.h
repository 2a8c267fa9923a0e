/* OTF2 archives as records for a description: `source otf2 { }`. docs/otf2.md lists the records. */
#ifndef FORMATS_OTF2_READ_LIBRARY_H
#define FORMATS_OTF2_READ_LIBRARY_H

#include "tdl/records.h"

/* Without libotf2 it still recognises an archive, and refuses to open it. */
extern const struct record_library otf2_library;

#endif
