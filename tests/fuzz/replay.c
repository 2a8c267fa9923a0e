/* Runs the fuzz targets over their corpus. A file named good-* must be accepted, and none may crash. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/input.h"
#include "tests/fuzz/targets.h"
#include "tests/unit/harness.h"

static void replay_file(const struct fuzz_target *target, const char *folder, const char *name)
{
    char path[8192];
    struct error error;
    size_t size = 0;
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    char *bytes = input_read_whole(path, 1 << 20, &size, &error);
    REQUIRE(bytes);
    bool refused = target->run((struct text){bytes, size}) != 0;
    if (text_starts_with(text_of(name), text_of("good-")))
        CHECK_STRING(refused ? path : "accepted", "accepted");
    free(bytes);
}

static void the_corpus_replays(void)
{
#ifndef HAVE_PCRE2
    skip_test("built without pcre2");
    return;
#endif
    for (const struct fuzz_target *target = fuzz_targets; target->name; target++) {
        char folder[4096];
        (void)snprintf(folder, sizeof folder, "%s/%s", source_path("tests/fuzz/corpus"), target->name);
        DIR *entries = opendir(folder);
        REQUIRE(entries);
        for (const struct dirent *entry = readdir(entries); entry; entry = readdir(entries))
            if (entry->d_name[0] != '.')
                replay_file(target, folder, entry->d_name);
        closedir(entries);
    }
}

static const struct test tests[] = {TEST(the_corpus_replays)};

int main(void)
{
    return RUN_SUITE(tests);
}
