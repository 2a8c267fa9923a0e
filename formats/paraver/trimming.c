#include "formats/paraver/trimming.h"

#ifdef HAVE_XML

#include "base/array.h"
#include "base/number.h"
#include "base/split.h"
#include "formats/paraver/selection.h"
#include "io/xml.h"

struct reading {
    const char *path;
    xmlDoc *document;
    const xmlNode *section;
    struct buffer text;
    struct error *error;
};

static int open_section(struct reading *reading, const char *name)
{
    reading->document = xml_load(reading->path, reading->error);
    if (!reading->document)
        return -1;
    const xmlNode *root = xmlDocGetRootElement(reading->document);
    reading->section = xml_is(root, name) ? root : xml_child(root, name);
    return reading->section ? 0 : fail(reading->error, "%s: there is no <%s> in it", reading->path, name);
}

static int close_section(struct reading *reading, int status)
{
    if (reading->text.failed)
        status = fail_memory(reading->error);
    buffer_release(&reading->text);
    xmlFreeDoc(reading->document);
    return status;
}

/* Lasts until the next call. */
static struct text text_in(struct reading *reading, const xmlNode *node)
{
    reading->text.length = 0;
    xml_text(node, &reading->text);
    return text_trim(buffer_text(&reading->text));
}

static int refuse(const struct reading *reading, const xmlNode *node, struct text found, const char *expected)
{
    return fail(reading->error, "%s:%ld: <%s> has `%.*s`, which is not %s", reading->path, xmlGetLineNo(node),
                (const char *)node->name, TEXT_ARGUMENTS(found), expected);
}

/* An absent or empty element leaves `*number` as it is. */
static int read_scaled(struct reading *reading, const xmlNode *parent, const char *name, int scale,
                       int64_t *number)
{
    const xmlNode *node = xml_child(parent, name);
    struct text text = text_in(reading, node);
    if (text.length == 0 || (parse_scaled(text, scale, number) && *number >= 0))
        return 0;
    return refuse(reading, node, text, "a number from 0 up");
}

static int read_switch(struct reading *reading, const char *name, bool *value)
{
    const xmlNode *node = xml_child(reading->section, name);
    struct text text = text_in(reading, node);
    if (text.length > 0 && !text_is(text, "0") && !text_is(text, "1"))
        return refuse(reading, node, text, "0 or 1");
    *value = text.length ? text_is(text, "1") : *value;
    return 0;
}

static int read_bound(struct reading *reading, bool by_time, const char *time, const char *share,
                      struct bound *bound)
{
    int64_t amount = -1;
    if (read_scaled(reading, reading->section, by_time ? time : share, by_time ? 0 : BOUND_PERCENT_DECIMALS,
                    &amount))
        return -1;
    if (amount >= 0)
        *bound = (struct bound){.kind = by_time ? BOUND_TIME : BOUND_SHARE, .amount = amount};
    return 0;
}

static int read_cut(struct reading *reading, struct cut_options *options, struct run *run)
{
    bool by_time = xml_child(reading->section, "minimum_time") || xml_child(reading->section, "maximum_time");
    bool breaks_states = true;
    int64_t size_limit = 0;
    if (read_switch(reading, "by_time", &by_time) ||
        read_bound(reading, by_time, "minimum_time", "minimum_time_percentage", &options->begin) ||
        read_bound(reading, by_time, "maximum_time", "maximum_time_percentage", &options->end) ||
        read_switch(reading, "original_time", &options->keeps_origin) ||
        read_switch(reading, "break_states", &breaks_states) ||
        read_switch(reading, "remove_first_states", &options->drops_first_states) ||
        read_switch(reading, "remove_last_states", &options->drops_last_states) ||
        read_scaled(reading, reading->section, "max_trace_size", 0, &size_limit))
        return -1;
    options->keeps_whole_states = !breaks_states;
    if (size_limit > 0)
        report_note(run->report, "%s: <max_trace_size> has no effect; the whole span is kept", reading->path);
    return 0;
}

static int read_tasks(struct reading *reading, struct task_list *tasks)
{
    const xmlNode *node = xml_child(reading->section, "tasks");
    if (task_list_parse(tasks, text_in(reading, node), reading->error))
        return fail_at(reading->error, "%s:%ld: <tasks>", reading->path, xmlGetLineNo(node));
    return 0;
}

int trimming_read_cutter(const char *path, struct cut_options *options, struct task_list *tasks,
                         struct run *run, struct error *error)
{
    struct reading reading = {.path = path, .error = error};
    bool failed =
        open_section(&reading, "cutter") || read_cut(&reading, options, run) || read_tasks(&reading, tasks);
    return close_section(&reading, failed ? -1 : 0);
}

/* As in Paraver, a <states> that names none means Running. */
static int read_states(struct reading *reading, struct selection *selection)
{
    const xmlNode *node = xml_child(reading->section, "states");
    if (!node)
        return 0;
    struct text list = text_in(reading, node);
    list = list.length ? list : text_of("Running");
    bool has_all = false;
    while (list.length > 0) {
        struct text name = text_trim(text_take_until(&list, ','));
        has_all |= text_is(name, "All");
        if (!names_add(&selection->states, 0, name))
            return fail_memory(reading->error);
    }
    if (has_all)
        names_release(&selection->states);
    return read_scaled(reading, node, "min_state_time", 0, &selection->least_state_duration);
}

static int add_rule(const struct reading *reading, struct selection *selection, struct type_rule rule)
{
    if (ARRAY_RESERVE(selection->rules, selection->rule_capacity, selection->rule_count + 1))
        return fail_memory(reading->error);
    selection->rules[selection->rule_count++] = rule;
    return 0;
}

static int read_type(struct reading *reading, const xmlNode *type, struct selection *selection)
{
    struct type_rule rule = {.value = NO_NUMBER};
    const char *least = xml_attribute(type, "min_time");
    if (least && !parse_integer(text_trim(text_of(least)), &rule.least_duration))
        return refuse(reading, type, text_of(least), "a time in nanoseconds");
    struct text types = text_in(reading, type);
    if (!range_parse(types, &rule.types))
        return refuse(reading, type, types, "a number or a range such as 1-4");
    const xmlNode *value = xml_child(type, "value");
    if (!value)
        return add_rule(reading, selection, rule);
    for (; value; value = xml_next(value)) {
        struct text text = text_in(reading, value);
        if (!parse_integer(text, &rule.value))
            return refuse(reading, value, text, "a number");
        if (add_rule(reading, selection, rule))
            return -1;
    }
    return 0;
}

static int read_selection(struct reading *reading, struct selection *selection)
{
    const xmlNode *types = xml_child(reading->section, "types");
    const char *use = xml_attribute(types, "use");
    selection->rules_discard = use && strcmp(use, "discard") == 0;
    for (const xmlNode *type = xml_child(types, "type"); type; type = xml_next(type)) {
        if (read_type(reading, type, selection))
            return -1;
    }
    bool failed = read_states(reading, selection) ||
                  read_scaled(reading, reading->section, "comms", 0, &selection->least_size) ||
                  read_switch(reading, "discard_states", &selection->discards_states) ||
                  read_switch(reading, "discard_events", &selection->discards_events) ||
                  read_switch(reading, "discard_communications", &selection->discards_messages);
    return failed ? -1 : 0;
}

struct criterion *trimming_read_filter(const char *path, struct error *error)
{
    struct selection *selection = selection_create(error);
    if (!selection)
        return NULL;
    struct reading reading = {.path = path, .error = error};
    bool failed = open_section(&reading, "filter") || read_selection(&reading, selection);
    if (close_section(&reading, failed ? -1 : 0) == 0)
        return selection_finish(selection);
    criterion_destroy(&selection->criterion);
    return NULL;
}

#else

struct criterion *trimming_read_filter(const char *path, struct error *error)
{
    fail(error, "%s: this travert was built without libxml2, and cannot read XML", path);
    return NULL;
}

int trimming_read_cutter(const char *path, struct cut_options *options, struct task_list *tasks,
                         struct run *run, struct error *error)
{
    (void)options;
    (void)run;
    (void)tasks;
    criterion_destroy(trimming_read_filter(path, error));
    return -1;
}

#endif
