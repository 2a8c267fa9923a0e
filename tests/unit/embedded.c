#include "base/embedded.h"

#include <stdio.h>

#include "tests/unit/harness.h"

static bool file_holds(const char *path, struct text content)
{
    FILE *file = fopen(path, "rb");
    REQUIRE(file);
    size_t same = 0;
    while (same < content.length && getc(file) == (unsigned char)content.bytes[same])
        same++;
    bool holds = same == content.length && getc(file) == EOF;
    fclose(file);
    return holds;
}

static void files_equal_their_sources(void)
{
    for (const struct embedded_file *file = embedded_files; file->path; file++) {
        CU_ASSERT(file_holds(source_path(file->path), file->content));
        CHECK_INTEGER(file->content.bytes[file->content.length], 0);
        CU_ASSERT_PTR_EQUAL(embedded_find(file->path), file);
    }
}

static void other_paths_are_not_found(void)
{
    CU_ASSERT_PTR_NULL(embedded_find("configure.ac"));
}

int main(void)
{
    static const struct test tests[] = {
        TEST(files_equal_their_sources),
        TEST(other_paths_are_not_found),
    };
    return RUN_SUITE(tests);
}
