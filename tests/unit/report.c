/* Errors, findings, and the run that holds them. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/date.h"
#include "base/run.h"
#include "tests/unit/harness.h"

static void a_place_goes_before_the_cause(void)
{
    struct error error;
    CHECK_INTEGER(fail_usage(&error, "no %s", "unit"), -1);
    CHECK_INTEGER(fail_at(&error, "a.trace:%d", 3), -1);
    CHECK_STRING(error.text, "a.trace:3: no unit");
    CHECK_INTEGER(error.kind, ERROR_USAGE);
    fail_at(&error, "%9000s", "a very long place");
    CHECK_CONTAINS(error.text, "no unit");

    errno = EPIPE;
    fail_errno(&error, "out");
    CHECK_CONTAINS(error.text, strerror(EPIPE));
    CHECK_INTEGER(error.kind, ERROR_CLOSED_PIPE);
}

static void findings_add_up_and_keep_their_first_places(void)
{
    struct report *report = report_create();
    REQUIRE(report);
    report_count(report, FINDING_REPAIRED, "things never happen", 0, NULL);
    for (int line = 1; line <= 9; line++) {
        report_note(report, "times are in %s", "seconds");
        report_count(report, FINDING_LEFT_OUT, "links are left out", 2, "line %d", line);
    }
    const struct finding *links = report_finding(report, 1);
    REQUIRE(links && !report_finding(report, 2));
    CHECK_STRING(report_finding(report, 0)->what, "times are in seconds");
    CHECK_INTEGER(links->count, 18);
    CHECK_INTEGER(links->place_count, FINDING_PLACES);
    CHECK_STRING(links->places[FINDING_PLACES - 1], "line 5");
    report_destroy(report);
}

static void only_repairs_fail_a_strict_run(void)
{
    struct run run;
    struct error error;
    run_init(&run);
    run.strict = true;
    run.report = report_create();
    report_count(run.report, FINDING_LEFT_OUT, "links are left out", 1, NULL);
    CHECK_INTEGER(run_check_strict(&run, &error), 0);
    report_count(run.report, FINDING_REPAIRED, "sends have no receive", 2, "line 7");
    CHECK_INTEGER(run_check_strict(&run, &error), -1);
    CHECK_CONTAINS(error.text, "line 7: 2 sends have no receive");
    report_destroy(run.report);
}

static void too_many_kinds_still_count(void)
{
    struct report *report = report_create();
    for (int kind = 0; kind < 3000; kind++) {
        char what[32];
        snprintf(what, sizeof what, "faults of kind %d", kind);
        report_count(report, FINDING_REPAIRED, what, 1, NULL);
    }
    uint64_t total = 0;
    size_t kinds = 0;
    for (; report_finding(report, kinds); kinds++)
        total += report_finding(report, kinds)->count;
    CU_ASSERT(total == 3000 && kinds < 3000);
    report_destroy(report);
}

static void the_date_follows_the_environment(void)
{
    struct tm date = {0};
    struct error error;
    REQUIRE(setenv("SOURCE_DATE_EPOCH", "1000000000", 1) == 0);
    CHECK_INTEGER(date_of_output(&date, &error), 0);
    CU_ASSERT(date.tm_year == 101 && date.tm_mon == 8 && date.tm_mday == 9 && date.tm_hour == 1);
    REQUIRE(setenv("SOURCE_DATE_EPOCH", "yesterday", 1) == 0);
    CHECK_INTEGER(date_of_output(&date, &error), -1);
    CHECK_CONTAINS(error.text, "SOURCE_DATE_EPOCH is 'yesterday'");
}

int main(void)
{
    static const struct test tests[] = {
        TEST(a_place_goes_before_the_cause),    TEST(findings_add_up_and_keep_their_first_places),
        TEST(only_repairs_fail_a_strict_run),   TEST(too_many_kinds_still_count),
        TEST(the_date_follows_the_environment),
    };
    return RUN_SUITE(tests);
}
