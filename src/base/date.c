#include "base/date.h"

#include <stdlib.h>

#include "base/number.h"

#define END_OF_YEAR_9999 INT64_C(253402300799)

int date_of_output(struct tm *date, struct error *error)
{
    const char *fixed = getenv("SOURCE_DATE_EPOCH");
    if (!fixed || !*fixed) {
        time_t now = time(NULL);
        return localtime_r(&now, date) ? 0 : fail_errno(error, "cannot tell the date");
    }
    int64_t seconds;
    if (parse_integer(text_of(fixed), &seconds) && seconds >= 0 && seconds <= END_OF_YEAR_9999) {
        time_t then = (time_t)seconds;
        if (then == seconds && gmtime_r(&then, date))
            return 0;
    }
    return fail_usage(error, "SOURCE_DATE_EPOCH is '%s', which is no number of seconds since 1970", fixed);
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
