/* Counts what neither Pajé nor Chrome's format has a place for. */
#ifndef FORMATS_COMMON_LOSSES_H
#define FORMATS_COMMON_LOSSES_H

#include "base/report.h"
#include "model/definitions.h"

/* `cpus` is the number of events that name a cpu. */
void losses_report(uint64_t cpus, const struct definitions *definitions, struct report *report);

#endif
