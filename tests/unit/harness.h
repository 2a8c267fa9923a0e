/* Runs one CUnit suite and reports it as TAP. Each test starts in an empty folder of its own.
 *
 *     static const struct test tests[] = {TEST(adds), TEST(refuses_overflow)};
 *     int main(void) { return RUN_SUITE(tests); } */
#ifndef TESTS_UNIT_HARNESS_H
#define TESTS_UNIT_HARNESS_H

#include <CUnit/CUnit.h>
#include <stdint.h>

#include "base/compiler.h"
#include "base/text.h"

struct test {
    const char *name;
    void (*run)(void);
};

/* clang-format off */
#define TEST(function) {#function, function}
/* clang-format on */
#define RUN_SUITE(tests) run_suite(__FILE__, (tests), COUNT_OF(tests))
int run_suite(const char *name, const struct test *tests, size_t count);

/* CUnit's own assertions work too. These also print the values, and let the test go on. */
#define CHECK_INTEGER(actual, expected)                                                                      \
    check_integer((int64_t)(actual), (int64_t)(expected), #actual, __FILE__, __LINE__)
#define CHECK_STRING(actual, expected) check_string((actual), (expected), #actual, __FILE__, __LINE__)
#define CHECK_CONTAINS(actual, part) check_contains((actual), (part), #actual, __FILE__, __LINE__)
/* Ends the test. Unlike CU_ASSERT_FATAL, static analysers can see that. */
#define REQUIRE(condition) ((condition) ? (void)0 : abandon_test(#condition, __FILE__, __LINE__))

void check_integer(int64_t actual, int64_t expected, const char *what, const char *file, unsigned line);
void check_string(const char *actual, const char *expected, const char *what, const char *file,
                  unsigned line);
void check_contains(const char *actual, const char *part, const char *what, const char *file, unsigned line);
_Noreturn void abandon_test(const char *what, const char *file, unsigned line);

/* Marks the current test as skipped; it should return at once. */
void skip_test(const char *reason);

/* Paths last until the next call of either. */
const char *source_path(const char *relative);
/* In ../shared. Where that is absent, skips the test and gives NULL. */
const char *shared_path(const char *relative);

void write_test_file(const char *path, struct text content);
/* Hidden ones too. */
int count_entries(const char *folder);
/* The next of a repeatable sequence; start `state` at any seed. */
uint64_t test_random(uint64_t *state);

#endif
