/* Within one container and instant, sorted events stand input after input. This puts those that a
 * filter parted back in their first order, and drops what every part had to repeat. */
#ifndef EDIT_MERGE_UNDO_FILTER_H
#define EDIT_MERGE_UNDO_FILTER_H

#include "model/source.h"

/* A flag that means nothing on this kind of event. It marks an input's first event in an instant. */
static inline uint8_t strand_flag(const struct event *event)
{
    return event->kind == EVENT_POINT ? EVENT_PAIRED : EVENT_UNSIGNED;
}

/* The input is in order, and its definitions are final. */
struct source *undo_filter(struct source *input, struct error *error);

#endif
