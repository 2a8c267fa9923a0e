#include "io/writeback.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "tests/unit/harness.h"

enum { MEGABYTE = 1 << 20 };

static void leaves_a_small_file_alone(void)
{
    struct writeback writeback = {.descriptor = -1};
    CHECK_INTEGER(writeback_advance(&writeback, 500 * MEGABYTE), 0);
    CHECK_INTEGER(writeback_finish(&writeback), 0);
}

static void keeps_the_content_of_a_large_file(void)
{
    struct writeback writeback = {.descriptor = open("file", O_RDWR | O_CREAT, 0600)};
    char bytes[4] = "";
    REQUIRE(write(writeback.descriptor, "abc", 3) == 3);
    CHECK_INTEGER(writeback_advance(&writeback, 600 * MEGABYTE), 0);
    CHECK_INTEGER(writeback_finish(&writeback), 0);
    CHECK_INTEGER(pread(writeback.descriptor, bytes, 3, 0), 3);
    CHECK_STRING(bytes, "abc");
    close(writeback.descriptor);
}

static void tells_of_a_failure_in_the_background(void)
{
#ifdef __linux__
    struct writeback writeback = {.descriptor = -1};
    CHECK_INTEGER(writeback_advance(&writeback, 600 * MEGABYTE), 0);
    int status = writeback_finish(&writeback), failure = errno;
    CHECK_INTEGER(status, -1);
    CHECK_INTEGER(failure, EBADF);
#else
    skip_test("only Linux writes back a part of a file");
#endif
}

int main(void)
{
    static const struct test tests[] = {
        TEST(leaves_a_small_file_alone),
        TEST(keeps_the_content_of_a_large_file),
        TEST(tells_of_a_failure_in_the_background),
    };
    return RUN_SUITE(tests);
}
