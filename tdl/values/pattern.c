#include "tdl/values/pattern.h"

#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    GROUP_LIMIT = 200,
    /* Nearly every match ends within the first limit. The others are tried again with more, and charged for
       it. */
    FIRST_STEP_LIMIT = 10000,
    LAST_STEP_LIMIT = 10000000,
    STACK_LIMIT = 8 << 20,
};

struct group {
    const char *name;
    uint16_t number;
    uint16_t alternative; /* the next group of the same name, or 0 */
};

struct pattern {
    pcre2_code *code;
    pcre2_code *open_ended; /* for partial matches, which an anchor at the end forbids */
    bool native;
    size_t count;
    uint16_t firsts[GROUP_LIMIT];
    struct group groups[GROUP_LIMIT + 1];
};

struct matcher {
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    const PCRE2_SIZE *offsets;
    struct text subject;
    int set_groups;
    uint64_t effort;
};

static void list_group(struct pattern *pattern, uint16_t number)
{
    for (size_t i = 0; i < pattern->count; i++) {
        struct group *group = &pattern->groups[pattern->firsts[i]];
        if (strcmp(group->name, pattern->groups[number].name) != 0)
            continue;
        while (group->alternative)
            group = &pattern->groups[group->alternative];
        group->alternative = number;
        return;
    }
    pattern->firsts[pattern->count++] = number;
}

static int list_groups(struct pattern *pattern, struct error *error)
{
    uint32_t groups = 0, names = 0, entry_size = 0;
    PCRE2_SPTR entry = NULL;
    pcre2_pattern_info(pattern->code, PCRE2_INFO_CAPTURECOUNT, &groups);
    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMECOUNT, &names);
    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMEENTRYSIZE, &entry_size);
    pcre2_pattern_info(pattern->code, PCRE2_INFO_NAMETABLE, &entry);
    if (groups > GROUP_LIMIT)
        return fail(error, "a pattern may have at most %d groups", GROUP_LIMIT);
    for (uint32_t i = 0; i < names; i++, entry += entry_size) {
        uint16_t number = (uint16_t)(entry[0] << 8 | entry[1]);
        pattern->groups[number] = (struct group){(const char *)entry + 2, number, 0};
    }
    for (uint32_t number = 1; number <= groups; number++)
        if (pattern->groups[number].name)
            list_group(pattern, (uint16_t)number);
    return 0;
}

static pcre2_code *compile_regex(struct text source, uint32_t options, size_t *fault, struct error *error)
{
    int code = 0;
    pcre2_code *compiled =
        pcre2_compile((PCRE2_SPTR)source.bytes, source.length, options, &code, fault, NULL);
    if (!compiled) {
        PCRE2_UCHAR message[256];
        pcre2_get_error_message(code, message, sizeof message);
        fail(error, "in this pattern: %s", (const char *)message);
    }
    return compiled;
}

struct pattern *pattern_compile(struct text source, unsigned flags, size_t *fault, struct error *error)
{
    uint32_t options = PCRE2_DUPNAMES | PCRE2_NEVER_UTF;
    options |= flags & PATTERN_ANY_CASE ? PCRE2_CASELESS : 0;
    options |= flags & PATTERN_SPACED ? PCRE2_EXTENDED : 0;
    options |= flags & PATTERN_DOT_TAKES_NEWLINE ? PCRE2_DOTALL : 0;
    options |= flags & PATTERN_LINES ? PCRE2_MULTILINE : 0;
    options |= flags & PATTERN_WHOLE ? PCRE2_ANCHORED : 0;
    *fault = 0;
    struct pattern *pattern = calloc(1, sizeof *pattern);
    if (!pattern) {
        fail_memory(error);
        return NULL;
    }
    pattern->code =
        compile_regex(source, options | (flags & PATTERN_WHOLE ? PCRE2_ENDANCHORED : 0), fault, error);
    if (pattern->code && flags & PATTERN_WHOLE)
        pattern->open_ended = compile_regex(source, options, fault, error);
    if (!pattern->code || list_groups(pattern, error)) {
        pattern_destroy(pattern);
        return NULL;
    }
    pattern->native = pcre2_jit_compile(pattern->code, PCRE2_JIT_COMPLETE) == 0;
    return pattern;
}

void pattern_destroy(struct pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_code_free(pattern->code);
    pcre2_code_free(pattern->open_ended);
    free(pattern);
}

size_t pattern_group_count(const struct pattern *pattern)
{
    return pattern->count;
}

const char *pattern_group_name(const struct pattern *pattern, size_t group)
{
    return pattern->groups[pattern->firsts[group]].name;
}

struct matcher *matcher_create(void)
{
    struct matcher *matcher = calloc(1, sizeof *matcher);
    if (!matcher)
        return NULL;
    matcher->data = pcre2_match_data_create(GROUP_LIMIT + 1, NULL);
    matcher->context = pcre2_match_context_create(NULL);
    if (!matcher->data || !matcher->context) {
        matcher_destroy(matcher);
        return NULL;
    }
    matcher->offsets = pcre2_get_ovector_pointer(matcher->data);
    matcher->stack = pcre2_jit_stack_create(32 << 10, STACK_LIMIT, NULL);
    pcre2_jit_stack_assign(matcher->context, NULL, matcher->stack);
    pcre2_set_heap_limit(matcher->context, STACK_LIMIT >> 10);
    return matcher;
}

void matcher_destroy(struct matcher *matcher)
{
    if (!matcher)
        return;
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->context);
    pcre2_jit_stack_free(matcher->stack);
    free(matcher);
}

static int match_with_limit(const struct pattern *pattern, struct matcher *matcher, size_t start,
                            uint32_t step_limit)
{
    PCRE2_SPTR subject = (PCRE2_SPTR)matcher->subject.bytes;
    size_t length = matcher->subject.length;
    pcre2_set_match_limit(matcher->context, step_limit);
    if (pattern->native)
        return pcre2_jit_match(pattern->code, subject, length, start, 0, matcher->data, matcher->context);
    return pcre2_match(pattern->code, subject, length, start, 0, matcher->data, matcher->context);
}

int pattern_match(const struct pattern *pattern, struct matcher *matcher, struct text subject, size_t start,
                  struct error *error)
{
    matcher->subject = subject;
    int result = match_with_limit(pattern, matcher, start, FIRST_STEP_LIMIT);
    for (uint32_t limit = FIRST_STEP_LIMIT; result == PCRE2_ERROR_MATCHLIMIT && limit < LAST_STEP_LIMIT;) {
        limit *= 10;
        matcher->effort += limit;
        result = match_with_limit(pattern, matcher, start, limit);
    }
    matcher->set_groups = result;
    if (result >= 0) {
        matcher->effort += 50 + (matcher->offsets[1] > start ? matcher->offsets[1] - start : 0);
        return 1;
    }
    matcher->effort += 50 + subject.length - start;
    if (result == PCRE2_ERROR_NOMATCH)
        return 0;
    return fail(error, "a pattern backtracks too much; make its repeats possessive, as in \\w++");
}

static struct text group_text(const struct matcher *matcher, size_t number)
{
    size_t begin = matcher->offsets[2 * number], end = matcher->offsets[2 * number + 1];
    return (struct text){matcher->subject.bytes + begin, end > begin ? end - begin : 0};
}

struct cell pattern_group(const struct pattern *pattern, const struct matcher *matcher, size_t group)
{
    for (size_t number = pattern->firsts[group]; number; number = pattern->groups[number].alternative)
        if ((int)number < matcher->set_groups && matcher->offsets[2 * number] != PCRE2_UNSET)
            return cell_text(group_text(matcher, number));
    return cell_missing();
}

struct text matcher_whole(const struct matcher *matcher)
{
    return group_text(matcher, 0);
}

uint64_t matcher_take_effort(struct matcher *matcher)
{
    uint64_t effort = matcher->effort;
    matcher->effort = 0;
    return effort;
}

size_t pattern_reach(const struct pattern *pattern, struct matcher *matcher, struct text subject)
{
    size_t low = 0, high = pattern->open_ended ? subject.length : 0;
    pcre2_set_match_limit(matcher->context, FIRST_STEP_LIMIT);
    while (low < high) {
        size_t length = low + (high - low + 1) / 2;
        int result = pcre2_match(pattern->open_ended, (PCRE2_SPTR)subject.bytes, length, 0,
                                 PCRE2_PARTIAL_HARD, matcher->data, matcher->context);
        if (result == PCRE2_ERROR_PARTIAL || (result >= 0 && matcher->offsets[1] == length))
            low = length;
        else
            high = length - 1;
    }
    return low;
}
