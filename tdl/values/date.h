/* Dates and durations as nanoseconds, whatever the locale and the machine's zone. */
#ifndef TDL_VALUES_DATE_H
#define TDL_VALUES_DATE_H

#include <stdint.h>

#include "tdl/values/clock.h"

/* Since 1970. With a NULL format, ISO 8601, 14.03.2026 or 14 Mar 2026.
 * `zone` is in seconds east of UTC, for a date that names none.
 * A format has %Y %y %m %b %d %e %j %a %H %I %p %M %S (with any fraction) %T %F %z and %%. */
bool date_parse(struct text text, const char *format, int zone, int64_t *nanoseconds);

/* The hours after which dates of a format come round again: 1, 24 or those of a leap year. 0 if it has a
 * year, or no fixed period. */
unsigned date_period_hours(const char *format);

/* Also bits of a set. */
enum date_order { DATE_ORDER_UNKNOWN = 0, DATE_ORDER_DAY_FIRST = 1, DATE_ORDER_MONTH_FIRST = 2 };

/* A day such as 14/03/2026, and any time after it. With no order, the forms that need none. */
bool date_parse_ordered(struct text text, enum date_order order, int zone, int64_t *nanoseconds);
/* The orders that make a date of text that needs one. */
unsigned date_orders(struct text text);

/* "Z", "UTC", "+01:00", "-0500" */
bool zone_parse(struct text text, int *zone);
/* [D-]H:MM:SS[.f] or MM:SS[.f], or a number with its unit: "1.5ms". */
bool duration_parse(struct text text, int64_t *nanoseconds);
/* A number of the clock's ticks, or else an ISO date or a duration. */
bool time_parse(struct text text, const struct clock *clock, int zone, int64_t *nanoseconds);

#endif
