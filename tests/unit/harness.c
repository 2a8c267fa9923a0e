#include "tests/unit/harness.h"

#include <dirent.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/guard.h"

enum { PATH_ROOM = 4096, MESSAGE_ROOM = 8192 };

static const char *skip_reason;

static void record(bool passed, const char *message, const char *file, unsigned line)
{
    CU_assertImplementation(passed, line, message, file, "", CU_FALSE);
}

void check_integer(int64_t actual, int64_t expected, const char *what, const char *file, unsigned line)
{
    char message[MESSAGE_ROOM];
    snprintf(message, sizeof message, "%s is %" PRId64 ", not %" PRId64, what, actual, expected);
    record(actual == expected, message, file, line);
}

void check_string(const char *actual, const char *expected, const char *what, const char *file, unsigned line)
{
    char message[MESSAGE_ROOM];
    snprintf(message, sizeof message, "%s is \"%s\", not \"%s\"", what, actual ? actual : "(null)", expected);
    record(actual && strcmp(actual, expected) == 0, message, file, line);
}

void check_contains(const char *actual, const char *part, const char *what, const char *file, unsigned line)
{
    char message[MESSAGE_ROOM];
    snprintf(message, sizeof message, "%s is \"%s\", with no \"%s\"", what, actual ? actual : "(null)", part);
    record(actual && strstr(actual, part), message, file, line);
}

void abandon_test(const char *what, const char *file, unsigned line)
{
    CU_assertImplementation(CU_FALSE, line, what, file, "", CU_TRUE);
    abort();
}

void skip_test(const char *reason)
{
    skip_reason = reason;
}

static const char *path_under(const char *root, const char *relative)
{
    static char path[PATH_ROOM];
    snprintf(path, sizeof path, "%s/%s", root, relative);
    return path;
}

const char *source_path(const char *relative)
{
    return path_under(SOURCE_ROOT, relative);
}

const char *shared_path(const char *relative)
{
    const char *path = path_under(SOURCE_ROOT "/../shared", relative);
    if (access(path, F_OK) == 0)
        return path;
    skip_test("../shared is absent");
    return NULL;
}

void write_test_file(const char *path, struct text content)
{
    FILE *file = fopen(path, "wb");
    REQUIRE(file);
    CHECK_INTEGER(fwrite(content.bytes, 1, content.length, file), content.length);
    CHECK_INTEGER(fclose(file), 0);
}

int count_entries(const char *folder)
{
    DIR *listing = opendir(folder);
    REQUIRE(listing);
    int count = 0;
    while (readdir(listing))
        count++;
    closedir(listing);
    return count - 2;
}

/* splitmix64 */
uint64_t test_random(uint64_t *state)
{
    uint64_t mixed = *state += UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94d049bb133111eb);
    return mixed ^ mixed >> 31;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void print_failures(void)
{
    for (const CU_FailureRecord *failure = CU_get_failure_list(); failure; failure = failure->pNext)
        printf("# %s:%u: %s\n", failure->strFileName, failure->uiLineNumber, failure->strCondition);
}

static bool passes_in_scratch_folder(CU_pSuite suite, const struct test *test)
{
    char folder[PATH_ROOM];
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/travert-test-XXXXXX", parent && *parent == '/' ? parent : "/tmp");
    if (!mkdtemp(folder) || chdir(folder)) {
        perror(folder);
        return false;
    }
    bool ran = CU_run_test(suite, CU_add_test(suite, test->name, test->run)) == CUE_SUCCESS;
    print_failures();
    guard_forget_all(); /* the next test's files may get the same inodes */
    bool cleaned = chdir("/") == 0 && nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0;
    return ran && cleaned && CU_get_number_of_failures() == 0;
}

int run_suite(const char *name, const struct test *tests, size_t count)
{
    if (CU_initialize_registry() != CUE_SUCCESS)
        return EXIT_FAILURE;
    CU_pSuite suite = CU_add_suite(name, NULL, NULL);
    int status = EXIT_SUCCESS;
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("1..%zu\n", count);
    for (size_t i = 0; i < count; i++) {
        skip_reason = NULL;
        bool passed = passes_in_scratch_folder(suite, &tests[i]);
        printf("%s %zu - %s", passed ? "ok" : "not ok", i + 1, tests[i].name);
        if (passed && skip_reason)
            printf(" # SKIP %s", skip_reason);
        putchar('\n');
        if (!passed)
            status = EXIT_FAILURE;
    }
    CU_cleanup_registry();
    return status;
}
