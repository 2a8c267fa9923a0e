/* A report in full, as text for a terminal. */
#ifndef BASE_FINDINGS_H
#define BASE_FINDINGS_H

#include "base/buffer.h"
#include "base/report.h"

/* Appends each finding with its places, faults first. Gives the number of faults. */
uint64_t list_findings(const struct report *report, struct buffer *out);

#endif
