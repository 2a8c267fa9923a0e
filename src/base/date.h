/* The date that goes into output files, and the passing of time. */
#ifndef BASE_DATE_H
#define BASE_DATE_H

#include <time.h>

#include "base/error.h"

/* SOURCE_DATE_EPOCH in UTC if it is set, and otherwise the local time now. */
MUST_CHECK int date_of_output(struct tm *date, struct error *error);

/* On a clock that only goes forward, from no particular start. */
double seconds_now(void);

#endif
