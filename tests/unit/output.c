#include "io/output.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/guard.h"
#include "io/input.h"
#include "tests/unit/harness.h"

static struct run run;
static struct error error;

static struct outputs *start(void)
{
    struct outputs *outputs = outputs_create(&run, &error);
    REQUIRE(outputs);
    return outputs;
}

static struct output *add(struct outputs *outputs, const char *path, const char *content)
{
    struct output *output = outputs_add(outputs, path, &error);
    REQUIRE(output);
    output_string(output, content);
    return output;
}

static int commit(struct outputs *outputs)
{
    int result = outputs_commit(outputs, &error);
    outputs_destroy(outputs);
    return result;
}

static void check_content(const char *path, const char *expected)
{
    char *content = input_read_whole(path, SIZE_MAX, NULL, &error);
    guard_forget_all();
    CU_ASSERT(content && strcmp(content, expected) == 0);
    free(content);
}

static void files_appear_at_the_commit(void)
{
    write_test_file("main", text_of("old"));
    struct outputs *outputs = start();
    output_printf(add(outputs, "main", "new"), " %0300d", 7);
    output_close(add(outputs, "side", "closed early"));
    check_content("main", "old");
    CHECK_INTEGER(access("side", F_OK), -1);
    CHECK_INTEGER(commit(outputs), 0);

    char expected[400];
    snprintf(expected, sizeof expected, "new %0300d", 7);
    check_content("main", expected);
    check_content("side", "closed early");
    CHECK_INTEGER(count_entries("."), 2);
}

static void nothing_remains_without_a_commit(void)
{
    struct outputs *outputs = start();
    add(outputs, "main", "new");
    output_close(add(outputs, "side", "new"));
    REQUIRE(outputs_add_folder(outputs, ".", &error));
    outputs_destroy(outputs);
    CHECK_INTEGER(count_entries("."), 0);
}

static void a_failed_companion_keeps_the_earlier_set(void)
{
    write_test_file("main", text_of("old"));
    struct outputs *outputs = start();
    add(outputs, "main", "new");
    add(outputs, "/dev/full", "new");
    CHECK_INTEGER(commit(outputs), -1);
    CHECK_CONTAINS(error.text, "/dev/full: cannot write: No space left");
    check_content("main", "old");
    CHECK_INTEGER(count_entries("."), 1);
}

static void a_strict_run_commits_no_repair(void)
{
    run.strict = true;
    run.report = report_create();
    report_count(run.report, FINDING_REPAIRED, "sends have no receive", 1, NULL);
    struct outputs *outputs = start();
    add(outputs, "main", "new");
    CHECK_INTEGER(commit(outputs), -1);
    CHECK_INTEGER(count_entries("."), 0);
    report_destroy(run.report);
    run_init(&run);
}

static void inputs_are_refused_under_any_name(void)
{
    static const char *const names[] = {"in", "./in", "soft", "hard"};
    write_test_file("in", text_of("precious"));
    REQUIRE(symlink("in", "soft") == 0 && link("in", "hard") == 0 && guard_path("in", &error) == 0);
    struct outputs *outputs = start();
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        CU_ASSERT_PTR_NULL(outputs_add(outputs, names[i], &error));
        CHECK_CONTAINS(error.text, "is an input");
    }
    add(outputs, "twice", "");
    CU_ASSERT_PTR_NULL(outputs_add(outputs, "./twice", &error));
    outputs_destroy(outputs);
}

static void an_input_that_is_read_late_is_safe_too(void)
{
    write_test_file("in", text_of("precious"));
    struct outputs *outputs = start();
    add(outputs, "in", "new");
    CHECK_INTEGER(guard_path("in", &error), 0);
    CHECK_INTEGER(commit(outputs), -1);
    check_content("in", "precious");
}

static void links_and_modes_are_kept(void)
{
    struct stat status;
    write_test_file("target", text_of("old"));
    REQUIRE(symlink("target", "link") == 0 && chmod("target", 0600) == 0);
    struct outputs *outputs = start();
    add(outputs, "link", "new");
    CHECK_INTEGER(commit(outputs), 0);
    check_content("target", "new");
    CU_ASSERT(lstat("link", &status) == 0 && S_ISLNK(status.st_mode));
    CU_ASSERT(stat("target", &status) == 0 && (status.st_mode & 0777) == 0600);
}

static int commit_archive(const char *part)
{
    char path[256];
    struct outputs *outputs = start();
    const char *folder = outputs_add_folder(outputs, ".", &error);
    REQUIRE(folder);
    snprintf(path, sizeof path, "%s/run.otf2", folder);
    write_test_file(path, text_of(part));
    snprintf(path, sizeof path, "%s/run", folder);
    REQUIRE(mkdir(path, 0777) == 0);
    snprintf(path, sizeof path, "%s/run/%s", folder, part);
    write_test_file(path, text_of(part));
    return commit(outputs);
}

static void a_folder_replaces_only_its_like(void)
{
    CHECK_INTEGER(commit_archive("1.evt"), 0);
    CHECK_INTEGER(commit_archive("22.evt"), 0);
    check_content("run/22.evt", "22.evt");
    CHECK_INTEGER(count_entries("run"), 1);

    write_test_file("run/thesis.tex", text_of("precious"));
    CHECK_INTEGER(commit_archive("3.evt"), -1);
    CHECK_CONTAINS(error.text, "holds thesis.tex");
    check_content("run.otf2", "22.evt");
    CHECK_INTEGER(count_entries("."), 2);
}

static void write_with_threads(const char *path, const char *content, unsigned threads)
{
    run.threads = threads;
    run.workers = workers_create(threads);
    struct outputs *outputs = start();
    struct output *output = add(outputs, path, "");
    uint64_t state = threads;
    for (size_t left = strlen(content); left > 0;) {
        size_t size = 1 + test_random(&state) % 70000 % left;
        output_write(output, content, size);
        output_flush(output);
        content += size;
        left -= size;
    }
    CHECK_INTEGER(commit(outputs), 0);
    workers_destroy(run.workers);
    run_init(&run);
}

static void check_compression(const char *one, const char *three, const char *content)
{
    char command[128];
    write_with_threads(one, content, 1);
    write_with_threads(three, content, 3);
    check_content(three, content);
    snprintf(command, sizeof command, "cmp %s %s", one, three);
    CHECK_INTEGER(system(command), 0);
}

static void compression_is_the_same_for_any_threads(void)
{
    static char content[(5 << 20) + 1];
    uint64_t state = 1;
    for (size_t i = 0; i < sizeof content - 1; i++)
        content[i] = (char)(i % 64 ? ':' : '0' + test_random(&state) % 10);
    check_compression("1.gz", "3.gz", content);
    CHECK_INTEGER(system("gzip -t 3.gz"), 0);
    check_compression("1.zst", "3.zst", content);
    check_compression("1.gz", "3.gz", "");
    check_compression("1.zst", "3.zst", "");
}

int main(void)
{
    static const struct test tests[] = {
        TEST(files_appear_at_the_commit),
        TEST(nothing_remains_without_a_commit),
        TEST(a_failed_companion_keeps_the_earlier_set),
        TEST(a_strict_run_commits_no_repair),
        TEST(inputs_are_refused_under_any_name),
        TEST(an_input_that_is_read_late_is_safe_too),
        TEST(links_and_modes_are_kept),
        TEST(a_folder_replaces_only_its_like),
        TEST(compression_is_the_same_for_any_threads),
    };
    run_init(&run);
    return RUN_SUITE(tests);
}
