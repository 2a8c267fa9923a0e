#include "tdl/values/date.h"

#include "base/compiler.h"
#include "base/number.h"

#define SECOND INT64_C(1000000000)

struct cursor {
    const char *next, *end;
};

struct date {
    int64_t year, month, day, day_of_year, hour, minute, second_ns;
    int zone;
    bool has_fraction;
};

static bool take_character(struct cursor *cursor, char expected)
{
    if (cursor->next == cursor->end || *cursor->next != expected)
        return false;
    cursor->next++;
    return true;
}

static bool take_word(struct cursor *cursor, const char *word)
{
    size_t length = strlen(word);
    if ((size_t)(cursor->end - cursor->next) < length ||
        !text_equals_any_case((struct text){cursor->next, length}, text_of(word)))
        return false;
    cursor->next += length;
    return true;
}

static bool at_digit(const struct cursor *cursor)
{
    return cursor->next < cursor->end && *cursor->next >= '0' && *cursor->next <= '9';
}

static bool take_number(struct cursor *cursor, int digits, int64_t *number)
{
    bool found = at_digit(cursor);
    for (*number = 0; digits > 0 && at_digit(cursor); digits--)
        *number = *number * 10 + (*cursor->next++ - '0');
    return found;
}

static void skip_blanks(struct cursor *cursor)
{
    while (take_character(cursor, ' '))
        continue;
}

static void skip_letters(struct cursor *cursor)
{
    while (cursor->next < cursor->end && (unsigned)((*cursor->next | 0x20) - 'a') < 26)
        cursor->next++;
}

static bool take_seconds(struct cursor *cursor, int64_t *nanoseconds)
{
    if (!take_number(cursor, 2, nanoseconds) || *nanoseconds > 60)
        return false;
    *nanoseconds *= SECOND;
    if (!take_character(cursor, '.') && !take_character(cursor, ','))
        return true;
    for (int64_t weight = SECOND; at_digit(cursor); weight /= 10) {
        int digit = *cursor->next++ - '0';
        *nanoseconds += weight == 1 ? digit >= 5 : digit * (weight / 10);
    }
    return true;
}

static bool take_date_seconds(struct cursor *cursor, struct date *date)
{
    const char *start = cursor->next;
    bool found = take_seconds(cursor, &date->second_ns);
    date->has_fraction = cursor->next - start > 3;
    return found;
}

static bool take_zone(struct cursor *cursor, int *zone)
{
    bool named = take_word(cursor, "Z") || take_word(cursor, "UTC") || take_word(cursor, "GMT");
    bool west = take_character(cursor, '-');
    int64_t hours = 0, minutes = 0;
    *zone = 0;
    if (!west && !take_character(cursor, '+'))
        return named;
    if (!take_number(cursor, 2, &hours))
        return false;
    take_character(cursor, ':');
    take_number(cursor, 2, &minutes);
    *zone = (int)(hours * 3600 + minutes * 60) * (west ? -1 : 1);
    return hours < 24 && minutes < 60;
}

static bool take_month_name(struct cursor *cursor, int64_t *month)
{
    static const char *const names[] = {"jan", "feb", "mar", "apr", "may", "jun",
                                        "jul", "aug", "sep", "oct", "nov", "dec"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (take_word(cursor, names[i])) {
            skip_letters(cursor);
            *month = (int64_t)i + 1;
            return true;
        }
    }
    return false;
}

static bool take_half_day(struct cursor *cursor, struct date *date)
{
    bool afternoon = take_word(cursor, "PM");
    if ((!afternoon && !take_word(cursor, "AM")) || date->hour > 12)
        return false;
    date->hour = date->hour % 12 + (afternoon ? 12 : 0);
    return true;
}

/* The year comes first, which leaves no doubt about the day and the month. */
static bool take_iso_day(struct cursor *cursor, struct date *date)
{
    if (!take_number(cursor, 4, &date->year) || date->year < 1000 || cursor->next == cursor->end)
        return false;
    char mark = *cursor->next++;
    return (mark == '-' || mark == '/' || mark == '.') && take_number(cursor, 2, &date->month) &&
           take_character(cursor, mark) && take_number(cursor, 2, &date->day);
}

static bool take_time_of_day(struct cursor *cursor, struct date *date)
{
    return take_number(cursor, 2, &date->hour) && take_character(cursor, ':') &&
           take_number(cursor, 2, &date->minute) &&
           (!take_character(cursor, ':') || take_date_seconds(cursor, date));
}

/* The time of day and the zone, where they follow a day. */
static bool take_rest_of_date(struct cursor *cursor, struct date *date)
{
    if (!take_character(cursor, 'T') && !take_character(cursor, ' '))
        return true;
    skip_blanks(cursor);
    if (!take_time_of_day(cursor, date))
        return false;
    skip_blanks(cursor);
    return cursor->next == cursor->end || take_half_day(cursor, date) || take_zone(cursor, &date->zone);
}

static bool take_short_year(struct cursor *cursor, struct date *date)
{
    bool found = take_number(cursor, 2, &date->year);
    date->year += date->year < 69 ? 2000 : 1900;
    return found;
}

static bool take_conversion(struct cursor *cursor, char conversion, struct date *date)
{
    switch (conversion) {
    case 'Y':
        return take_number(cursor, 4, &date->year);
    case 'y':
        return take_short_year(cursor, date);
    case 'm':
        return take_number(cursor, 2, &date->month);
    case 'b':
    case 'B':
        return take_month_name(cursor, &date->month);
    case 'd':
    case 'e':
        skip_blanks(cursor);
        return take_number(cursor, 2, &date->day);
    case 'j':
        return take_number(cursor, 3, &date->day_of_year) && date->day_of_year >= 1 &&
               date->day_of_year <= 366;
    case 'a':
    case 'A':
        skip_letters(cursor);
        return true;
    case 'H':
    case 'I':
        return take_number(cursor, 2, &date->hour);
    case 'p':
        return take_half_day(cursor, date);
    case 'M':
        return take_number(cursor, 2, &date->minute);
    case 'S':
        return take_date_seconds(cursor, date);
    case 'T':
        return take_time_of_day(cursor, date);
    case 'F':
        return take_iso_day(cursor, date);
    case 'z':
        return take_zone(cursor, &date->zone);
    default:
        return conversion == '%' && take_character(cursor, '%');
    }
}

static bool take_formatted(struct cursor *cursor, const char *format, struct date *date)
{
    for (; *format; format++) {
        if (*format == ' ')
            skip_blanks(cursor);
        else if (date->has_fraction && (!strncmp(format, ".%f", 3) || !strncmp(format, ",%f", 3)))
            format += 2; /* the seconds have taken it */
        else if (*format == '%' ? !take_conversion(cursor, *++format, date)
                                : !take_character(cursor, *format))
            return false;
    }
    return true;
}

/* Days since 1970, in years that start in March so that the leap day comes last. */
static int64_t day_number(int64_t year, int64_t month, int64_t day)
{
    year -= month <= 2;
    int64_t day_in_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    return year * 365 + year / 4 - year / 100 + year / 400 + day_in_year - 719468;
}

static bool date_exists(const struct date *date)
{
    if (date->year < 1700 || date->year > 2250 || date->month < 1 || date->month > 12 || date->day < 1)
        return false;
    int64_t next_month = day_number(date->year + (date->month == 12), date->month % 12 + 1, 1);
    return day_number(date->year, date->month, date->day) < next_month && date->hour <= 24 &&
           date->minute < 60;
}

static bool parse_date(struct text text, const char *format, bool only_the_day, int zone,
                       int64_t *nanoseconds)
{
    struct cursor cursor = {text.bytes, text.bytes + text.length};
    /* A format with no year gets a leap year, in which every day exists. */
    struct date date = {.year = 1972, .month = 1, .day = 1, .day_of_year = 1, .zone = zone};
    bool read =
        take_formatted(&cursor, format, &date) && (!only_the_day || take_rest_of_date(&cursor, &date));
    if (!read || cursor.next != cursor.end || !date_exists(&date))
        return false;
    int64_t days = day_number(date.year, date.month, date.day) + date.day_of_year - 1;
    *nanoseconds = (days * 86400 + date.hour * 3600 + date.minute * 60 - date.zone) * SECOND + date.second_ns;
    return true;
}

bool date_parse_ordered(struct text text, enum date_order order, int zone, int64_t *nanoseconds)
{
    static const char *const days[][5] = {
        [DATE_ORDER_UNKNOWN] = {"%F", "%d.%m.%Y", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y"},
        [DATE_ORDER_DAY_FIRST] = {"%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y"},
        [DATE_ORDER_MONTH_FIRST] = {"%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y"},
    };
    for (size_t i = 0; i < COUNT_OF(days[0]) && days[order][i]; i++)
        if (parse_date(text, days[order][i], true, zone, nanoseconds))
            return true;
    return false;
}

bool date_parse(struct text text, const char *format, int zone, int64_t *nanoseconds)
{
    return format ? parse_date(text, format, false, zone, nanoseconds)
                  : date_parse_ordered(text, DATE_ORDER_UNKNOWN, zone, nanoseconds);
}

unsigned date_orders(struct text text)
{
    int64_t unused = 0;
    unsigned orders = 0;
    for (enum date_order order = DATE_ORDER_DAY_FIRST; order <= DATE_ORDER_MONTH_FIRST; order++)
        orders |= date_parse_ordered(text, order, 0, &unused) ? order : 0;
    return orders;
}

bool zone_parse(struct text text, int *zone)
{
    struct cursor cursor = {text.bytes, text.bytes + text.length};
    return take_zone(&cursor, zone) && cursor.next == cursor.end;
}

bool duration_parse(struct text text, int64_t *nanoseconds)
{
    const char *colon = memchr(text.bytes, ':', text.length);
    if (!colon)
        return parse_duration(text, nanoseconds);
    struct cursor cursor = {text.bytes, text.bytes + text.length};
    int64_t days = 0, hours = 0, minutes = 0, second_ns = 0;
    bool has_days = memchr(text.bytes, '-', text.length) != NULL;
    if (has_days && !(take_number(&cursor, 4, &days) && take_character(&cursor, '-')))
        return false;
    bool has_hours = has_days || memchr(colon + 1, ':', (size_t)(cursor.end - colon - 1));
    if (has_hours && !(take_number(&cursor, 6, &hours) && take_character(&cursor, ':')))
        return false;
    if (!take_number(&cursor, has_hours ? 2 : 6, &minutes) || !take_character(&cursor, ':') ||
        !take_seconds(&cursor, &second_ns) || cursor.next != cursor.end)
        return false;
    *nanoseconds = ((days * 24 + hours) * 60 + minutes) * 60 * SECOND + second_ns;
    return true;
}

bool time_parse(struct text text, const struct clock *clock, int zone, int64_t *nanoseconds)
{
    return clock_parse(clock, text, nanoseconds) || date_parse(text, NULL, zone, nanoseconds) ||
           duration_parse(text, nanoseconds);
}
