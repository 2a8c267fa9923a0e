#include "base/findings.h"

#include <inttypes.h>

#include "base/escape.h"

static void list_finding(const struct finding *finding, struct buffer *out)
{
    static const char *const levels[] = {
        [FINDING_NOTE] = "note", [FINDING_LEFT_OUT] = "unused", [FINDING_REPAIRED] = "fault"};
    buffer_printf(out, "%s: ", levels[finding->level]);
    if (finding->count)
        buffer_printf(out, "%" PRIu64 " ", finding->count);
    escape_terminal(out, text_of(finding->what));
    for (size_t i = 0; i < finding->place_count; i++) {
        buffer_append_string(out, "\n    ");
        escape_terminal(out, text_of(finding->places[i]));
    }
    bool has_more = finding->place_count == FINDING_PLACES && finding->count > FINDING_PLACES;
    buffer_append_string(out, has_more ? "\n    ...\n" : "\n");
}

uint64_t list_findings(const struct report *report, struct buffer *out)
{
    static const enum finding_level order[] = {FINDING_REPAIRED, FINDING_LEFT_OUT, FINDING_NOTE};
    uint64_t faults = 0;
    for (size_t level = 0; level < COUNT_OF(order); level++) {
        const struct finding *finding;
        for (size_t i = 0; (finding = report_finding(report, i)); i++) {
            if (finding->level != order[level])
                continue;
            list_finding(finding, out);
            faults += finding->level == FINDING_REPAIRED ? finding->count : 0;
        }
    }
    return faults;
}
