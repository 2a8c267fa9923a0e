#include <fcntl.h>
#include <sys/stat.h>

#include "base/bits.h"
#include "harness.h"
#include "view/access.h"
#include "view/columns.h"
#include "view/sync.h"

#define TOKEN "0123456789abcdef0123456789abcdef"

static bool admits(const char *host, const char *origin, const char *token)
{
    return !access_refusal(&(struct credentials){host, origin, token}, TOKEN);
}

static void admits_only_loopback_hosts(void)
{
    static const char *const own[] = {"127.0.0.1:8050", "localhost:9000", "LocalHost", "[::1]:80", "[::1]"};
    static const char *const foreign[] = {NULL,
                                          "",
                                          "foreign.example",
                                          "localhost.foreign.example",
                                          "127.0.0.1.foreign.example:80",
                                          "localhost:80@foreign.example",
                                          "localhost:",
                                          "127.0.0.11:80"};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        CU_ASSERT(admits(own[i], NULL, TOKEN));
    for (size_t i = 0; i < COUNT_OF(foreign); i++)
        CU_ASSERT(!admits(foreign[i], NULL, TOKEN));
}

static void admits_only_its_own_origin(void)
{
    static const char *const foreign[] = {"",
                                          "null",
                                          "http://localhost",
                                          "http://localhost:8051",
                                          "https://localhost:8050",
                                          "http://localhost:8050.foreign.example"};
    CU_ASSERT(admits("localhost:8050", "http://localhost:8050", TOKEN));
    for (size_t i = 0; i < COUNT_OF(foreign); i++)
        CU_ASSERT(!admits("localhost:8050", foreign[i], TOKEN));
}

static void needs_the_whole_token(void)
{
    CU_ASSERT(!admits("localhost", NULL, NULL));
    CU_ASSERT(!admits("localhost", NULL, ""));
    CU_ASSERT(!admits("localhost", NULL, TOKEN "0"));
    for (size_t i = 0; i < TOKEN_LENGTH; i++) {
        char token[] = TOKEN;
        token[i] ^= 1;
        CU_ASSERT(!admits("localhost", NULL, token));
    }
}

static double value_at(const char *bytes, enum form form, size_t index)
{
    if (form < FORM_DOUBLE)
        return (double)load_little(bytes + (index << form), (size_t)1 << form);
    uint64_t word = load_little(bytes + (form == FORM_DOUBLE ? 8 * index : 0), 8);
    double value;
    memcpy(&value, &word, sizeof value);
    return value;
}

static void stores_each_column_exactly_in_its_narrowest_form(void)
{
    static const double values[COLUMN_LIMIT][3] = {
        {0, 255, 7}, {256, 0, 65535}, {65536, 1, 4294967295}, {4294967296, 1, 2},
        {1, 2, 0.5}, {-1, 2, 3},      {0.1, 0.1, 0.1},
    };
    static const enum form forms[] = {FORM_8,      FORM_16,     FORM_32,      FORM_DOUBLE,
                                      FORM_DOUBLE, FORM_DOUBLE, FORM_CONSTANT};
    static const size_t padded_sizes[] = {8, 8, 16, 24, 8};
    double flat[COLUMN_LIMIT * 3];
    memcpy(flat, values, sizeof flat);
    struct buffer block = {0};
    encode_block(&block, flat, COLUMN_LIMIT, 3, 3);
    REQUIRE(!block.failed);
    CHECK_INTEGER(load_little(block.bytes, 4), block.length);
    CHECK_INTEGER(load_little(block.bytes + 4, 4), 3);

    size_t offset = 8 + (COLUMN_LIMIT + 7) / 8 * 8;
    for (size_t column = 0; column < COLUMN_LIMIT; column++) {
        enum form form = column < COUNT_OF(forms) ? forms[column] : FORM_CONSTANT;
        REQUIRE(block.bytes[8 + column] == (char)form);
        for (size_t i = 0; i < 3; i++)
            CU_ASSERT(value_at(block.bytes + offset, form, i) == values[column][i]);
        offset += padded_sizes[form];
    }
    CHECK_INTEGER(offset, block.length);
    buffer_release(&block);
}

static const char *const sync_paths[] = {"window.csv", NULL, "run.prv.gz"};

static bool reads_sync(const char *text, struct time_sync *sync)
{
    write_test_file("window.paraver_sync.csv", text_of(text));
    return time_sync_read(sync, sync_paths, COUNT_OF(sync_paths));
}

static void reads_the_sync_file_in_its_unit(void)
{
    struct time_sync sync;
    REQUIRE(reads_sync("Microseconds\n1.50\n9007199254740.993\n", &sync));
    CHECK_INTEGER(sync.begin, 1500);
    CHECK_INTEGER(sync.end, 9007199254740993);
    REQUIRE(reads_sync("\xef\xbb\xbfseconds \r\n\r\n0\r\n1.5e+01", &sync));
    CHECK_INTEGER(sync.end, 15000000000);
}

static void passes_over_a_sync_file_that_is_not_whole(void)
{
    static const char *const texts[] = {"", "Seconds\n1\n", "Seconds\n20\n3", "Years\n1\n2\n",
                                        "Seconds\n1\n1e30\n"};
    struct time_sync sync;
    CU_ASSERT(!time_sync_read(&sync, sync_paths, COUNT_OF(sync_paths)));
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        CU_ASSERT(!reads_sync(texts[i], &sync));
}

static void takes_the_newer_sync_file(void)
{
    struct time_sync sync;
    write_test_file("run.paraver_sync.csv", text_of("Nanoseconds\n3\n4\n"));
    for (int is_newer = 0; is_newer <= 1; is_newer++) {
        const struct timespec date = {is_newer ? time(NULL) + 100 : 1000, 0};
        REQUIRE(utimensat(AT_FDCWD, "run.paraver_sync.csv", (struct timespec[]){date, date}, 0) == 0);
        REQUIRE(reads_sync("Nanoseconds\n1\n2\n", &sync));
        CHECK_INTEGER(sync.begin, is_newer ? 3 : 1);
    }
}

static const struct test tests[] = {
    TEST(admits_only_loopback_hosts),      TEST(admits_only_its_own_origin),
    TEST(needs_the_whole_token),           TEST(stores_each_column_exactly_in_its_narrowest_form),
    TEST(reads_the_sync_file_in_its_unit), TEST(passes_over_a_sync_file_that_is_not_whole),
    TEST(takes_the_newer_sync_file),
};

int main(void)
{
    return RUN_SUITE(tests);
}
