/* Finds what a cut needs of the events outside its span; see edit/cut.c. Where an event would bring more than
 * that with it, a simpler one stands in. */
#ifndef FORMATS_STREAM_INDEX_FOLLOW_H
#define FORMATS_STREAM_INDEX_FOLLOW_H

#include "formats/stream/index/carried.h"
#include "model/source.h"

/* `ordered` has all the events of `source`, which has ended. */
MUST_CHECK int index_follow(const struct source *source, struct sorter *ordered, struct carried *carried,
                            struct error *error);

#endif
