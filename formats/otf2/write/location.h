/* What the parts that write one location's events share. */
#ifndef FORMATS_OTF2_WRITE_LOCATION_H
#define FORMATS_OTF2_WRITE_LOCATION_H

#include "formats/otf2/write/layout.h"

struct location_writer {
    OTF2_EvtWriter *events;
    OTF2_AttributeList *attributes; /* for the next record, which empties it */
    OTF2_TimeStamp now;
    uint32_t row;
    struct global_defs *global_defs;
    const struct layout *layout;
};

#define RECORD(location, kind, ...)                                                                          \
    check_call((location)->global_defs, OTF2_EvtWriter_##kind((location)->events, (location)->attributes,    \
                                                              (location)->now, __VA_ARGS__))

static inline void location_omit(const struct location_writer *location, enum omission omission)
{
    location->global_defs->omissions->counts[omission]++;
}

#endif
