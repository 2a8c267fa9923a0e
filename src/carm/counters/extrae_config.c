#include "carm/counters/extrae_config.h"

#ifdef HAVE_XML

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/array.h"
#include "base/split.h"
#include "carm/counters/advice.h"
#include "carm/counters/counter_table.h"
#include "carm/counters/extrae_set.h"
#include "io/xml.h"

struct set {
    uint64_t slots;
    long line;
    bool changes, is_active;
};

struct check {
    const char *path;
    struct families *families;
    struct buffer *verdict;
    struct report *report;
    struct buffer losses; /* lines, each after a newline */
    struct set *sets;     /* those that Extrae keeps */
    size_t set_count, set_capacity;
};

static struct text attribute(const xmlNode *node, const char *name)
{
    const char *value = xml_attribute(node, name);
    return text_trim(text_of(value ? value : ""));
}

/* A whole value of the form "$NAME$" comes from the environment, and may be anything. */
static bool is_variable(struct text value)
{
    return value.length > 1 && value.bytes[0] == '$' && value.bytes[value.length - 1] == '$';
}

static bool is_enabled(const xmlNode *node)
{
    struct text value = attribute(node, "enabled");
    return text_equals_any_case(value, text_of("yes")) || is_variable(value);
}

/* A time, even of 0, overrides a number of collectives. Extrae reads whole numbers, so "0.5s" is 0. */
static bool changes_set(const xmlNode *set)
{
    const char *name = xml_attribute(set, "changeat-time") ? "changeat-time" : "changeat-globalops";
    struct text value = attribute(set, name);
    return is_variable(value) || strtoll(value.bytes, NULL, 10) > 0;
}

static int read_set(struct check *check, const xmlNode *node, struct error *error)
{
    struct buffer names = {0};
    char place[512];
    long line = xmlGetLineNo(node);

    (void)snprintf(place, sizeof place, "%.400s:%ld", check->path, line);
    xml_text(node, &names);
    buffer_append(&names, "", 1);
    if (names.failed || ARRAY_RESERVE(check->sets, check->set_capacity, check->set_count + 1)) {
        buffer_release(&names);
        return fail_memory(error);
    }
    if (strchr(names.bytes, '$'))
        buffer_printf(&check->losses, "\n%s: %s", place,
                      is_variable(text_trim(text_of(names.bytes)))
                          ? "the set comes from the environment, and is not checked"
                          : "Extrae takes only a whole set from the environment");
    struct extrae_set set = extrae_set_read(names.bytes, check->families, place, &check->losses);
    buffer_release(&names);

    struct text domain = attribute(node, "domain");
    if (set.slots &&
        (text_equals_any_case(domain, text_of("kernel")) || text_equals_any_case(domain, text_of("other")))) {
        buffer_printf(&check->losses, "\n%s: this domain leaves out the program itself; write \"user\"",
                      place);
        set.slots = 0;
    }
    if (set.is_valid)
        check->sets[check->set_count++] = (struct set){set.slots, line, changes_set(node), false};
    return 0;
}

/* Threads start in one set, or are dealt over all. From there, each set that changes leads to the next. */
static void find_active_sets(struct check *check, const xmlNode *cpu)
{
    static const char *const spreads[] = {"random", "cyclic", "thread-cyclic", "block"};
    struct text start = attribute(cpu, "starting-set-distribution");
    bool is_spread = check->set_count == 1 || is_variable(start);
    for (size_t i = 0; i < COUNT_OF(spreads); i++)
        is_spread |= strncasecmp(start.bytes, spreads[i], strlen(spreads[i])) == 0;

    long number = strtol(start.bytes, NULL, 10);
    size_t at = number ? (size_t)number - 1 : 0;
    for (; at < check->set_count && !check->sets[at].is_active; at = (at + 1) % check->set_count) {
        check->sets[at].is_active = true;
        if (!check->sets[at].changes)
            break;
    }
    for (struct set *set = check->sets; set < check->sets + check->set_count; set++) {
        set->is_active |= is_spread;
        if (set->slots && !set->is_active)
            buffer_printf(
                &check->losses,
                "\n%s:%ld: this set is never active: no thread starts in it, and nothing rotates to it "
                "(see starting-set-distribution and changeat-time)",
                check->path, set->line);
    }
}

/* Goes down to <trace><counters><cpu>. Gives NULL if a level is absent or off. */
static const xmlNode *find_cpu(const struct check *check, const xmlNode *node, struct buffer *cause)
{
    static const char *const below[] = {"counters", "cpu", NULL};

    for (size_t depth = 0;; depth++) {
        if (!is_enabled(node)) {
            buffer_printf(cause, "%s:%ld: <%s> needs enabled=\"yes\"; as it is, there is ", check->path,
                          xmlGetLineNo(node), (const char *)node->name);
            return NULL;
        }
        if (!below[depth])
            return node;
        const xmlNode *child = xml_child(node, below[depth]);
        if (!child) {
            buffer_printf(cause, "%s:%ld: <%s> has no <%s>, so there is ", check->path, xmlGetLineNo(node),
                          (const char *)node->name, below[depth]);
            return NULL;
        }
        node = child;
    }
}

static void check_reading_points(const struct check *check, const xmlNode *trace)
{
    for (const xmlNode *node = trace->children; node; node = node->next)
        if (node->type == XML_ELEMENT_NODE && is_enabled(node) &&
            (is_enabled(xml_child(node, "counters")) || xml_is(node, "sampling") || xml_is(node, "bursts")))
            return;
    report_note(check->report,
                "no runtime reads the counters: unless the program calls "
                "Extrae_eventandcounters, put <counters enabled=\"yes\"/> in <mpi> or <openmp>");
}

/* Gives the slots of the active ones. */
static uint64_t list_sets(const struct check *check)
{
    uint64_t slots = 0;
    for (size_t i = 0; i < check->set_count; i++) {
        const struct set *set = &check->sets[i];
        buffer_printf(check->verdict, "set %zu, line %ld: %s", i + 1, set->line,
                      set->slots ? "" : "nothing for the roofline");
        list_slots(check->families, set->slots, check->verdict);
        buffer_append_string(check->verdict, set->is_active ? "\n" : " (never active)\n");
        slots |= set->is_active ? set->slots : 0;
    }
    return slots;
}

static const char *judge_sets(const struct check *check, const struct plan *whole)
{
    unsigned active = 0;
    unsigned complete = 0;
    bool has_all_flops = false;

    for (const struct set *set = check->sets; set < check->sets + check->set_count; set++) {
        struct plan plan;
        plan_make(&plan, check->families, set->is_active ? set->slots : 0, 0);
        plan_drop_partial(&plan, whole, check->families);
        active += set->is_active;
        if (!(plan.flags & PLAN_FLOPS) || !(plan.flags & PLAN_ALL_ACCESSES))
            continue;
        complete++;
        has_all_flops |=
            slots_cover(check->families, plan.flop_slots) == slots_cover(check->families, whole->flop_slots);
    }
    if (!has_all_flops) {
        report_note(check->report, "the counters are spread over several sets, and a burst has only those of "
                                   "one; put them in one set if the processor can record that");
        return "will serve, with a warning: with its counters spread over several sets, it gives "
               "estimates for regions but cannot place single bursts";
    }
    if (complete < active)
        report_note(check->report, "of several sets only %u can place a burst, and only while active",
                    complete);
    return "will serve";
}

static int check_trace(struct check *check, const xmlNode *trace, struct buffer *cause, struct error *error)
{
    struct plan plan;

    if (!xml_is(trace, "trace"))
        return fail(error, "%s:%ld: an Extrae configuration starts with <trace>, not <%s>", check->path,
                    xmlGetLineNo(trace), (const char *)trace->name);
    const xmlNode *cpu = find_cpu(check, trace, cause);
    for (const xmlNode *set = xml_child(cpu, "set"); set; set = xml_next(set))
        if (is_enabled(set) && read_set(check, set, error))
            return -1;
    if (check->set_count)
        find_active_sets(check, cpu);

    const char *losses = buffer_string(&check->losses);
    if (cpu && *losses)
        buffer_printf(cause, "%s will not serve:%s\nThat leaves ", check->path, losses);
    else if (cpu)
        buffer_printf(cause, "%s:%ld: the enabled sets have ", check->path, xmlGetLineNo(cpu));
    plan_make(&plan, check->families, list_sets(check), 0);
    if (plan_explain_missing(&plan, check->families, cause))
        return cause->failed ? fail_memory(error) : fail(error, "%s", buffer_string(cause));

    for (struct text rest = text_of(losses + (*losses != '\0')); rest.length;) {
        struct text loss = text_take_until(&rest, '\n');
        report_note(check->report, "%.*s", (int)loss.length, loss.bytes);
    }
    check_reading_points(check, trace);
    const char *verdict = judge_sets(check, &plan);
    plan_report(&plan, check->families, check->report);
    buffer_printf(check->verdict, "%s %s\n", check->path, verdict);
    return check->losses.failed ? fail_memory(error) : 0;
}

int extrae_check(const char *path, struct families *families, struct buffer *verdict, struct report *report,
                 struct error *error)
{
    struct check check = {.path = path, .families = families, .verdict = verdict, .report = report};
    struct buffer cause = {0};

    xmlDoc *document = xml_load(path, error);
    if (!document)
        return -1;
    int status = check_trace(&check, xmlDocGetRootElement(document), &cause, error);
    buffer_release(&cause);
    buffer_release(&check.losses);
    free(check.sets);
    xmlFreeDoc(document);
    return status;
}

#else

int extrae_check(const char *path, struct families *families, struct buffer *verdict, struct report *report,
                 struct error *error)
{
    (void)families, (void)verdict, (void)report;
    return fail(error, "%s: this build cannot read XML; build with libxml2 (Debian: libxml2-dev)", path);
}

#endif
