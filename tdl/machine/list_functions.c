/* Functions that take text apart into lists, and put it together again. */
#include <inttypes.h>

#include "tdl/machine/functions.h"
#include "tdl/machine/list_builder.h"

enum { RANGE_LIMIT = 1 << 20, BRACKET_LIMIT = 8 };

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
}

static int split_at_blanks(struct list_builder *list, struct text text)
{
    for (size_t end = 0; end < text.length; end++) {
        size_t begin = end;
        while (end < text.length && !is_blank(text.bytes[end]))
            end++;
        if (end > begin && list_add(list, cell_text((struct text){text.bytes + begin, end - begin})))
            return -1;
    }
    return 0;
}

static int split_at_mark(struct list_builder *list, struct text text, struct text mark)
{
    if (machine_spend(list->machine, (int64_t)(text.length * (mark.length / 256))))
        return -1;
    for (ptrdiff_t offset = text_find(text, mark); offset >= 0; offset = text_find(text, mark)) {
        if (list_add(list, cell_text((struct text){text.bytes, (size_t)offset})))
            return -1;
        text = (struct text){text.bytes + offset + mark.length, text.length - (size_t)offset - mark.length};
    }
    return list_add(list, cell_text(text));
}

static int split_text(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    struct list_builder list = {.machine = machine};
    struct text text = text_of_cell(&arguments[0]);
    int status = 0;
    if (!cell_is_true(&arguments[1]))
        status = split_at_blanks(&list, text);
    else if (text.length)
        status = split_at_mark(&list, text, text_of_cell(&arguments[1]));
    *result = cell_list(list.items, list.count);
    return status;
}

static int join_list(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    struct list_builder parts = {.machine = machine};
    size_t length = 0;
    for (uint32_t i = 0; i < arguments[0].length; i++) {
        struct cell part = arguments[0].items[i];
        if (part.kind == CELL_MISSING)
            continue;
        if (machine_print(machine, &part, &part) || (parts.count && list_add(&parts, arguments[1])) ||
            list_add(&parts, part))
            return -1;
    }
    for (size_t i = 0; i < parts.count; i++)
        length += parts.items[i].length;
    char *bytes = machine_allocate(machine, length);
    if (!bytes)
        return -1;
    *result = cell_text((struct text){bytes, length});
    for (size_t i = 0; i < parts.count; bytes += parts.items[i++].length)
        memcpy(bytes, text_of_cell(&parts.items[i]).bytes, parts.items[i].length);
    return 0;
}

static int all_matches(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    const struct pattern *pattern = machine->call->detail;
    struct list_builder list = {.machine = machine};
    struct text text = text_of_cell(&arguments[0]);
    size_t groups = pattern_group_count(pattern), rows = 0;
    for (size_t start = 0; start <= text.length; rows++) {
        int found = machine_match(machine, pattern, text, start);
        if (found < 0)
            return -1;
        if (!found)
            break;
        struct text whole = matcher_whole(machine->matcher);
        for (size_t group = 0; group < groups; group++)
            if (list_add(&list, pattern_group(pattern, machine->matcher, group)))
                return -1;
        if (groups == 0 && list_add(&list, cell_text(whole)))
            return -1;
        size_t end = (size_t)(whole.bytes - text.bytes) + whole.length;
        start = whole.length && end > start ? end : (end > start ? end : start) + 1;
    }
    *result = cell_list(list.items, rows);
    return 0;
}

/* Expands "n[01-02,7]x[1-2]": `name` holds what the brackets so far have given. */
struct expansion {
    struct list_builder list;
    struct buffer name;
    unsigned depth;
};

static int expand_name(struct expansion *expansion, struct text rest);

/* `range` is "01-12", or anything else as it is. */
static int expand_range(struct expansion *expansion, struct text range, struct text rest)
{
    ptrdiff_t dash = text_find(range, text_of("-"));
    uint64_t first = 0, last = 0;
    size_t prefix = expansion->name.length;
    bool counted =
        dash > 0 && parse_unsigned((struct text){range.bytes, (size_t)dash}, &first) &&
        parse_unsigned((struct text){range.bytes + dash + 1, range.length - (size_t)dash - 1}, &last) &&
        first <= last;
    for (uint64_t step = 0; step <= (counted ? last - first : 0); step++) {
        if (counted)
            buffer_printf(&expansion->name, "%0*" PRIu64, dash < 20 ? (int)dash : 20, first + step);
        else
            buffer_append(&expansion->name, range.bytes, range.length);
        if (expand_name(expansion, rest))
            return -1;
        expansion->name.length = prefix;
    }
    return 0;
}

static int expand_name(struct expansion *expansion, struct text rest)
{
    struct machine *machine = expansion->list.machine;
    ptrdiff_t open = text_find(rest, text_of("[")), close = text_find(rest, text_of("]"));
    bool bracketed = open >= 0 && close > open && expansion->depth < BRACKET_LIMIT;
    buffer_append(&expansion->name, rest.bytes, bracketed ? (size_t)open : rest.length);
    if (expansion->name.failed)
        return fail_memory(machine->error);
    if (expansion->list.count == RANGE_LIMIT)
        return machine_refuse(machine, "the ranges have more than %d members", RANGE_LIMIT);
    if (!bracketed)
        return machine_spend(machine, 20) ? -1
                                          : list_add_copy(&expansion->list, buffer_text(&expansion->name));
    struct text after = {rest.bytes + close + 1, rest.length - (size_t)close - 1};
    expansion->depth++;
    for (ptrdiff_t begin = open + 1, end = begin; end <= close; end++) {
        if (end < close && rest.bytes[end] != ',')
            continue;
        if (expand_range(expansion, (struct text){rest.bytes + begin, (size_t)(end - begin)}, after))
            return -1;
        begin = end + 1;
    }
    expansion->depth--;
    return 0;
}

static int expand_ranges(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    struct expansion expansion = {.list = {.machine = machine}};
    struct text text = text_of_cell(&arguments[0]);
    int status = 0;
    for (size_t end = 0; end < text.length && status == 0; end++) {
        size_t begin = end;
        bool inside = false;
        for (; end < text.length && (inside || !(is_blank(text.bytes[end]) || text.bytes[end] == ',')); end++)
            inside = text.bytes[end] == '[' || (inside && text.bytes[end] != ']');
        struct text item = {text.bytes + begin, end - begin};
        expansion.name.length = 0;
        if (memchr(item.bytes, '[', item.length))
            status = expand_name(&expansion, item);
        else if (item.length)
            status = expand_range(&expansion, item, text_of(""));
    }
    buffer_release(&expansion.name);
    *result = cell_list(expansion.list.items, expansion.list.count);
    return status;
}

const struct function list_functions[] = {
    {"split", "t|t", TYPE_LIST, split_text},
    {"join", "lt", TYPE_TEXT, join_list},
    {"all", "tP", TYPE_LIST, all_matches},
    {"ranges", "t", TYPE_LIST, expand_ranges},
    {0},
};
