#include "carm/counters/extrae_config.h"

#ifdef HAVE_XML

#include <stdlib.h>
#include <strings.h>

#include "carm/counters/advice.h"
#include "carm/counters/counter_table.h"
#include "io/xml.h"

struct check {
    const char *path;
    struct families *families;
    struct buffer *verdict;
    struct report *report;
    uint64_t slots;
    unsigned set_count, complete_count;
    uint64_t widest_cover; /* of the FLOPs in one complete set */
    bool rotates;
};

/* A value that names an environment variable, "$NAME$", may be anything. */
static bool is_enabled(const xmlNode *node)
{
    const char *value = xml_attribute(node, "enabled");
    return value && (strcasecmp(value, "yes") == 0 || *value == '$');
}

static bool changes_set(const xmlNode *set)
{
    static const char *const triggers[] = {"changeat-time", "changeat-globalops"};

    for (size_t i = 0; i < COUNT_OF(triggers); i++) {
        const char *value = xml_attribute(set, triggers[i]);
        if (value && strpbrk(value, "123456789$"))
            return true;
    }
    return false;
}

static uint64_t slots_of_names(struct check *check, char *names, long line)
{
    static const char separators[] = ", \t\r\n";
    uint64_t slots = 0;
    unsigned count = 0;
    char *rest = NULL;

    for (char *name = strtok_r(names, separators, &rest); name; name = strtok_r(NULL, separators, &rest)) {
        int slot = families_slot(check->families, name);
        if (*name == '$')
            report_note(check->report, "%s:%ld: %s comes from the environment, and is not checked",
                        check->path, line, name);
        if (++count > COUNTER_SET_LIMIT && slot != NO_SLOT)
            report_note(check->report, "%s:%ld: Extrae reads at most %d counters of a set, so %s may be lost",
                        check->path, line, COUNTER_SET_LIMIT, name);
        if (slot != NO_SLOT)
            slots |= UINT64_C(1) << slot;
    }
    return slots;
}

static int check_set(struct check *check, const xmlNode *set, struct error *error)
{
    struct buffer names = {0};
    struct plan plan;
    long line = xmlGetLineNo(set);

    xml_text(set, &names);
    buffer_append(&names, "", 1);
    if (names.failed) {
        buffer_release(&names);
        return fail_memory(error);
    }
    plan_make(&plan, check->families, slots_of_names(check, names.bytes, line), 0);
    buffer_release(&names);

    check->slots |= plan.slots;
    check->rotates |= changes_set(set);
    if ((plan.flags & PLAN_FLOPS) && (plan.flags & PLAN_ALL_ACCESSES)) {
        uint64_t cover = slots_cover(check->families, plan.flop_slots);
        if (cover_size(cover) > cover_size(check->widest_cover))
            check->widest_cover = cover;
        check->complete_count++;
    }
    buffer_printf(check->verdict, "set %u, line %ld: %s", ++check->set_count, line,
                  plan.slots ? "" : "nothing for the roofline");
    list_slots(check->families, plan.slots, check->verdict);
    buffer_append_string(check->verdict, "\n");
    return 0;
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

static int check_trace(struct check *check, const xmlNode *trace, struct buffer *cause, struct error *error)
{
    struct plan plan;

    if (!xml_is(trace, "trace"))
        return fail(error, "%s:%ld: an Extrae configuration starts with <trace>, not <%s>", check->path,
                    xmlGetLineNo(trace), (const char *)trace->name);
    const xmlNode *cpu = find_cpu(check, trace, cause);
    for (const xmlNode *set = xml_child(cpu, "set"); set; set = xml_next(set))
        if (is_enabled(set) && check_set(check, set, error))
            return -1;

    if (cpu)
        buffer_printf(cause, "%s:%ld: the enabled sets have ", check->path, xmlGetLineNo(cpu));
    plan_make(&plan, check->families, check->slots, 0);
    if (plan_explain_missing(&plan, check->families, cause))
        return cause->failed ? fail_memory(error) : fail(error, "%s", buffer_string(cause));
    check_reading_points(check, trace);

    const char *verdict = "will serve";
    if (slots_cover(check->families, plan.flop_slots) != check->widest_cover) {
        verdict = "will serve, with a warning: with its counters spread over several sets, it gives "
                  "estimates for regions but cannot place single bursts";
        report_note(check->report,
                    "the counters are spread over several sets, and a burst has only those of one; "
                    "put them in one set%s",
                    check->rotates ? ""
                                   : ", or make the sets rotate with changeat-time, which now they do not");
    } else if (check->complete_count < check->set_count) {
        report_note(check->report, "of several sets only %u can place a burst, and only while active",
                    check->complete_count);
    }
    plan_report(&plan, check->families, check->report);
    buffer_printf(check->verdict, "%s %s\n", check->path, verdict);

    return 0;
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
