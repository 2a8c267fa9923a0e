/* Judges an Extrae configuration by the counters that it records. */
#ifndef CARM_COUNTERS_EXTRAE_CONFIG_H
#define CARM_COUNTERS_EXTRAE_CONFIG_H

#include "carm/counters/families.h"

/* Appends a verdict in lines, and notes doubts in the report. Fails, with the cause and the cure,
 * if traces made with the file could not go on the roofline. */
MUST_CHECK int extrae_check(const char *path, struct families *families, struct buffer *verdict,
                            struct report *report, struct error *error);

#endif
