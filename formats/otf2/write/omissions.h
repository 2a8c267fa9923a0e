/* What an archive cannot carry. */
#ifndef FORMATS_OTF2_WRITE_OMISSIONS_H
#define FORMATS_OTF2_WRITE_OMISSIONS_H

#include "base/report.h"

enum omission {
    OMITTED_LIVES,
    OMITTED_DERIVED,
    OMITTED_WIRING,
    OMITTED_LAUNCHES,
    OMITTED_COMPLETIONS,
    OMITTED_HALVES,
    OMITTED_CPUS,
    OMITTED_TAGS,
    OMITTED_SEND_TIMES,
    OMITTED_ROOTS,
    OMITTED_INTERCOMMUNICATORS,
    OMITTED_FIELDS,
    OMITTED_TEXT,
    OMITTED_COLOURS,
    OMITTED_NESTING,
    OMITTED_WRAPPED, /* last, since other writers share its words */
    OMISSION_COUNT,
};

struct omissions {
    uint64_t counts[OMISSION_COUNT];
};

void omissions_report(const struct omissions *omissions, struct report *report);

#endif
