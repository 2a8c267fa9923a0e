/* Regular expressions, on bytes and with bounded effort. */
#ifndef TDL_VALUES_PATTERN_H
#define TDL_VALUES_PATTERN_H

#include "tdl/values/cell.h"

enum pattern_flag {
    PATTERN_ANY_CASE = 1,
    PATTERN_SPACED = 2,
    PATTERN_DOT_TAKES_NEWLINE = 4,
    PATTERN_WHOLE = 8,  /* must match all of the subject */
    PATTERN_LINES = 16, /* ^ and $ match at every line */
};

struct pattern; /* shared between threads */
struct matcher; /* the working memory of one thread */

/* On failure, `fault` is an offset into `source`. */
struct pattern *pattern_compile(struct text source, unsigned flags, size_t *fault, struct error *error);
void pattern_destroy(struct pattern *pattern);
/* Named groups, in order of appearance. Groups in alternatives may share a name. */
size_t pattern_group_count(const struct pattern *pattern);
const char *pattern_group_name(const struct pattern *pattern, size_t group);

struct matcher *matcher_create(void);
void matcher_destroy(struct matcher *matcher);

/* Gives 1, 0 for no match, or -1 if the search takes too long. */
MUST_CHECK int pattern_match(const struct pattern *pattern, struct matcher *matcher, struct text subject,
                             size_t start, struct error *error);
/* Of the last match: a group's text, missing if it took no part, and the whole. */
struct cell pattern_group(const struct pattern *pattern, const struct matcher *matcher, size_t group);
struct text matcher_whole(const struct matcher *matcher);
/* Steps taken since the last call, on the scale of the machine's instructions. */
uint64_t matcher_take_effort(struct matcher *matcher);
/* How many bytes of `subject` could still begin a match. */
size_t pattern_reach(const struct pattern *pattern, struct matcher *matcher, struct text subject);

#endif
