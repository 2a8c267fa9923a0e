#include "io/path.h"

#include <stdlib.h>

#include "tests/unit/harness.h"

static void check_and_free(char *actual, const char *expected)
{
    CHECK_STRING(actual, expected);
    free(actual);
}

static void splits_folder_and_name(void)
{
    check_and_free(path_folder("run.prv"), ".");
    check_and_free(path_folder("/run.prv"), "/");
    check_and_free(path_folder("a b/c:d/run.prv"), "a b/c:d");
    CHECK_STRING(path_name("a/run.prv"), "run.prv");
    CHECK_STRING(path_name("run.prv"), "run.prv");
}

static void joins_with_one_slash(void)
{
    check_and_free(path_join("a", "b"), "a/b");
    check_and_free(path_join("/", "b"), "/b");
    check_and_free(path_join("", "b"), "b");
}

static void suffixes_look_through_compression(void)
{
    CU_ASSERT(text_is(path_suffix("a.b/run.1.prv.gz"), ".prv"));
    CU_ASSERT(text_is(path_suffix("a.b/run.zst"), ""));
    CU_ASSERT(text_is(path_suffix("a.b/run"), ""));
    CHECK_INTEGER(path_compression("run.prv.gz"), COMPRESSION_GZIP);
    CHECK_INTEGER(path_compression("run.tvs.zst"), COMPRESSION_ZSTD);
    CHECK_INTEGER(path_compression("gz"), COMPRESSION_NONE);
    check_and_free(path_with_suffix("a.b/run.prv.gz", ".pcf"), "a.b/run.pcf");
    check_and_free(path_with_suffix("a.b/run", ".pcf"), "a.b/run.pcf");
}

int main(void)
{
    static const struct test tests[] = {
        TEST(splits_folder_and_name),
        TEST(joins_with_one_slash),
        TEST(suffixes_look_through_compression),
    };
    return RUN_SUITE(tests);
}
