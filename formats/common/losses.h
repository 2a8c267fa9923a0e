/* Counts what neither Pajé nor Chrome's format has a place for. A zeroed count is empty. */
#ifndef FORMATS_COMMON_LOSSES_H
#define FORMATS_COMMON_LOSSES_H

#include "base/report.h"
#include "model/definitions.h"
#include "model/event.h"

struct losses {
    uint64_t cpus;
};

static inline void losses_observe(struct losses *losses, const struct event *event)
{
    losses->cpus += event->cpu != 0;
}

void losses_report(const struct losses *losses, const struct definitions *definitions, struct report *report);

#endif
