#include "io/spool.h"

#include "tests/unit/harness.h"

static void gives_back_what_it_was_given(void)
{
    struct run run;
    struct error error;
    run_init(&run);
    struct spool *spool = spool_create(&run, &error);
    REQUIRE(spool);
    uint64_t offset = 0;
    char bytes[7] = "";
    CHECK_INTEGER(spool_write(spool, 10, "abc", 3, &error), 0);
    CHECK_INTEGER(spool_append(spool, "def", 3, &offset, &error), 0);
    CHECK_INTEGER(offset, 13);
    CHECK_INTEGER(spool_size(spool), 16);
    CHECK_INTEGER(spool_read(spool, 10, bytes, 6, &error), 0);
    CHECK_STRING(bytes, "abcdef");
    CHECK_INTEGER(spool_read(spool, 11, bytes, 6, &error), -1);
    spool_destroy(spool);
}

static void has_no_name(void)
{
    struct run run = {.tmpdir = "."};
    struct error error;
    struct spool *spool = spool_create(&run, &error);
    REQUIRE(spool);
    CHECK_INTEGER(count_entries("."), 0);
    spool_destroy(spool);
}

static void names_a_missing_folder(void)
{
    struct run run = {.tmpdir = "absent"};
    struct error error;
    CU_ASSERT_PTR_NULL(spool_create(&run, &error));
    CHECK_CONTAINS(error.text, "absent: cannot create a scratch file");
}

int main(void)
{
    static const struct test tests[] = {
        TEST(gives_back_what_it_was_given),
        TEST(has_no_name),
        TEST(names_a_missing_folder),
    };
    return RUN_SUITE(tests);
}
