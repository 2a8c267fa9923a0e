/* What the parts that write one location's events share. */
#ifndef FORMATS_OTF2_WRITER_PEN_H
#define FORMATS_OTF2_WRITER_PEN_H

#include "formats/otf2/writer/layout.h"

struct pen {
    OTF2_EvtWriter *events;
    OTF2_AttributeList *attributes; /* for the next record, which empties it */
    OTF2_TimeStamp now;
    uint32_t row;
    struct lexicon *lexicon;
    const struct layout *layout;
};

#define RECORD(pen, kind, ...)                                                                               \
    check_call((pen)->lexicon,                                                                               \
               OTF2_EvtWriter_##kind((pen)->events, (pen)->attributes, (pen)->now, __VA_ARGS__))

static inline void pen_omit(const struct pen *pen, enum omission omission)
{
    pen->lexicon->omissions->counts[omission]++;
}

#endif
