/* Patterns in a build without PCRE2: none compiles, so none is ever matched. */
#include "tdl/values/pattern.h"

#include <stdlib.h>

struct matcher {
    uint64_t effort;
};

struct pattern *pattern_compile(struct text source, unsigned flags, size_t *fault, struct error *error)
{
    (void)source, (void)flags;
    *fault = 0;
    fail(error, "patterns need PCRE2, and this travert was built without it (Debian: libpcre2-dev)");
    return NULL;
}

void pattern_destroy(struct pattern *pattern)
{
    free(pattern);
}

size_t pattern_group_count(const struct pattern *pattern)
{
    (void)pattern;
    return 0;
}

const char *pattern_group_name(const struct pattern *pattern, size_t group)
{
    (void)pattern, (void)group;
    return "";
}

struct matcher *matcher_create(void)
{
    return calloc(1, sizeof(struct matcher));
}

void matcher_destroy(struct matcher *matcher)
{
    free(matcher);
}

int pattern_match(const struct pattern *pattern, struct matcher *matcher, struct text subject, size_t start,
                  struct error *error)
{
    (void)pattern, (void)matcher, (void)subject, (void)start, (void)error;
    return 0;
}

struct cell pattern_group(const struct pattern *pattern, const struct matcher *matcher, size_t group)
{
    (void)pattern, (void)matcher, (void)group;
    return cell_missing();
}

struct text matcher_whole(const struct matcher *matcher)
{
    (void)matcher;
    return text_of("");
}

uint64_t matcher_take_effort(struct matcher *matcher)
{
    return matcher->effort;
}

size_t pattern_reach(const struct pattern *pattern, struct matcher *matcher, struct text subject)
{
    (void)pattern, (void)matcher, (void)subject;
    return 0;
}
