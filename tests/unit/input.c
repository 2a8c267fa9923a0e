#include "io/input.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#include "base/buffer.h"
#include "tests/unit/harness.h"

enum { SAMPLE_SIZE = 400000 };

static char sample[SAMPLE_SIZE];
static struct run run;
static struct error error;

static void append_gzip_member(const char *path, const char *bytes, unsigned size)
{
    gzFile file = gzopen(path, "ab");
    REQUIRE(file);
    CHECK_INTEGER(gzwrite(file, bytes, size), size);
    CHECK_INTEGER(gzclose(file), Z_OK);
}

static void append_zstd_frame(struct buffer *out, const char *bytes, size_t size)
{
    char *room = buffer_room(out, ZSTD_compressBound(size));
    REQUIRE(room);
    out->length += ZSTD_compress(room, ZSTD_compressBound(size), bytes, size, 1);
}

/* The compressed ones are in two parts each, as `cat` would join them. */
static void write_samples(void)
{
    uint64_t state = 1;
    for (size_t i = 0; i < SAMPLE_SIZE; i++)
        sample[i] = (char)('a' + test_random(&state) % 26);
    write_test_file("plain", (struct text){sample, SAMPLE_SIZE});
    append_gzip_member("gzip", sample, 1000);
    append_gzip_member("gzip", sample + 1000, SAMPLE_SIZE - 1000);
    struct buffer frames = {0};
    append_zstd_frame(&frames, sample, 1000);
    append_zstd_frame(&frames, sample + 1000, SAMPLE_SIZE - 1000);
    write_test_file("zstd", buffer_text(&frames));
    buffer_release(&frames);
    run_init(&run);
}

static const char *const sample_paths[] = {"plain", "gzip", "zstd"};

/* Mixes peeks and reads of random sizes. Gives the bytes read, or -1. */
static ssize_t read_and_compare(struct input *input)
{
    static char bytes[100000];
    uint64_t state = 2;
    for (;;) {
        size_t offset = input_offset(input), size = 1 + test_random(&state) % sizeof bytes;
        struct text view;
        if (input_peek(input, size / 3, &view, &error))
            return -1;
        REQUIRE(offset + view.length <= SAMPLE_SIZE && memcmp(view.bytes, sample + offset, view.length) == 0);
        ssize_t count = input_read(input, bytes, size, &error);
        if (count <= 0)
            return count < 0 ? -1 : (ssize_t)offset;
        REQUIRE(memcmp(bytes, sample + offset, (size_t)count) == 0);
    }
}

static ssize_t read_path(const char *path)
{
    struct input *input = input_open(path, &run, &error);
    ssize_t size = input ? read_and_compare(input) : -1;
    input_close(input);
    return size;
}

static void reads_plain_and_compressed_files(void)
{
    write_samples();
    for (size_t i = 0; i < COUNT_OF(sample_paths); i++)
        CHECK_INTEGER(read_path(sample_paths[i]), SAMPLE_SIZE);
}

static void check_seeks(struct input *input)
{
    REQUIRE(input);
    uint64_t size = 0, state = 3;
    struct text view;
    CHECK_INTEGER(input_peek(input, 10, &view, &error), 0);
    CHECK_INTEGER(input_make_seekable(input, &size, &error), 0);
    CHECK_INTEGER(size, SAMPLE_SIZE);
    CHECK_INTEGER(read_and_compare(input), SAMPLE_SIZE);
    for (int i = 0; i < 100; i++) {
        uint64_t offset = test_random(&state) % (SAMPLE_SIZE - 8);
        REQUIRE(input_seek(input, offset, &error) == 0 && input_peek(input, 8, &view, &error) == 0);
        CU_ASSERT(memcmp(view.bytes, sample + offset, 8) == 0);
        CHECK_INTEGER(input_offset(input), offset);
    }
    CHECK_INTEGER(input_seek(input, SAMPLE_SIZE + 1, &error), -1);
    input_close(input);
}

static void seeks_in_anything(void)
{
    write_samples();
    for (size_t i = 0; i < COUNT_OF(sample_paths); i++)
        check_seeks(input_open(sample_paths[i], &run, &error));
    check_seeks(input_from_memory("memory", (struct text){sample, SAMPLE_SIZE}, &error));
}

static void cut_compression_is_refused_or_counted(void)
{
    write_samples();
    run.report = report_create();
    for (size_t i = 1; i < COUNT_OF(sample_paths); i++) {
        REQUIRE(truncate(sample_paths[i], 200000) == 0);
        run.keep_going = false;
        CHECK_INTEGER(read_path(sample_paths[i]), -1);
        CHECK_CONTAINS(error.text, "compressed byte 200000: the data is cut short");
        run.keep_going = true;
        CU_ASSERT(read_path(sample_paths[i]) > 200000);
        REQUIRE(report_finding(run.report, 0));
        CHECK_INTEGER(report_finding(run.report, 0)->count, i);
    }
    report_destroy(run.report);
}

static void a_wide_zstd_window_needs_memory(void)
{
    /* An empty frame that declares a window of 1 GB. */
    write_test_file("wide", (struct text){"\x28\xb5\x2f\xfd\x00\xa0\x01\x00\x00", 9});
    run_init(&run);
    CHECK_INTEGER(read_path("wide"), -1);
    CHECK_CONTAINS(error.text, "above the limit of 128 MB");
}

static void a_pipe_is_ready_only_with_data(void)
{
    int ends[2];
    char path[32], bytes[16];
    REQUIRE(pipe(ends) == 0 && write(ends[1], "first", 5) == 5);
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    struct input *input = input_open(path, NULL, &error);
    REQUIRE(input);
    CU_ASSERT_PTR_NULL(input_path(input));
    CU_ASSERT(input_ready(input));
    CHECK_INTEGER(input_read(input, bytes, sizeof bytes, &error), 5);
    CU_ASSERT_FALSE(input_ready(input));
    close(ends[1]);
    CU_ASSERT(input_ready(input));
    CHECK_INTEGER(input_read(input, bytes, sizeof bytes, &error), 0);
    input_close(input);
    close(ends[0]);
}

static void whole_files_have_a_limit(void)
{
    size_t size = 0;
    write_test_file("five", text_of("12345"));
    char *bytes = input_read_whole("five", 5, &size, &error);
    CHECK_STRING(bytes, "12345");
    CHECK_INTEGER(size, 5);
    free(bytes);
    CU_ASSERT_PTR_NULL(input_read_whole("five", 4, &size, &error));
    CHECK_CONTAINS(error.text, "limit of 4 bytes");
}

static void says_why_it_cannot_open(void)
{
    CU_ASSERT_PTR_NULL(input_open("absent", NULL, &error));
    CHECK_CONTAINS(error.text, "absent: cannot open: No such file");
    CU_ASSERT_PTR_NULL(input_open(".", NULL, &error));
    CHECK_CONTAINS(error.text, "is a folder");
    write_test_file("packed", text_of("\xfd\x37zXZ"));
    CU_ASSERT_PTR_NULL(input_open("packed", NULL, &error));
    CHECK_CONTAINS(error.text, "xz -dc");
}

int main(void)
{
    static const struct test tests[] = {
        TEST(reads_plain_and_compressed_files),
        TEST(seeks_in_anything),
        TEST(cut_compression_is_refused_or_counted),
        TEST(a_wide_zstd_window_needs_memory),
        TEST(a_pipe_is_ready_only_with_data),
        TEST(whole_files_have_a_limit),
        TEST(says_why_it_cannot_open),
    };
    return RUN_SUITE(tests);
}
