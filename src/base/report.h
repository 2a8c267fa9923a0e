/* The notes and warnings of a run. The program prints it; the library only collects. */
#ifndef BASE_REPORT_H
#define BASE_REPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/compiler.h"

enum finding_level {
    FINDING_NOTE,     /* an assumption or a choice, with no count */
    FINDING_LEFT_OUT, /* valid input that the output cannot or should not carry */
    FINDING_REPAIRED, /* a fault of the input; --strict makes it an error */

    /* The same for what ordinary traces give, and what changes no time, count or name in the result. A
     * finding has one of the levels above, and `is_routine`. */
    ROUTINE_NOTE,
    ROUTINE_LEFT_OUT,
    ROUTINE_REPAIRED,
};

enum { FINDING_PLACES = 5 };

/* All occurrences of one kind. */
struct finding {
    enum finding_level level;
    bool is_routine;  /* printed only on request */
    const char *what; /* a plural phrase that reads well after a count: "sends have no receive" */
    uint64_t count;
    const char *places[FINDING_PLACES]; /* the first few */
    size_t place_count;
};

struct report;

struct report *report_create(void);
void report_destroy(struct report *report);

/* These are safe from any thread, accept a NULL report, and take a lock: on a hot path, count
 * locally and report once. `place` is a printf format, or NULL. A count of 0 reports nothing. */
void report_count(struct report *report, enum finding_level level, const char *what, uint64_t count,
                  const char *place, ...) PRINTF_LIKE(5, 6);
/* A note that repeats an earlier one is dropped. */
void report_note(struct report *report, const char *format, ...) PRINTF_LIKE(2, 3);
void report_routine_note(struct report *report, const char *format, ...) PRINTF_LIKE(2, 3);

/* As if all that `later` has were reported now. No other thread uses that one. */
void report_add(struct report *report, const struct report *later);

/* Findings in order of first occurrence; NULL past the last. Not while other threads report. */
const struct finding *report_finding(const struct report *report, size_t index);

#endif
