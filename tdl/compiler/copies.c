/* Users keep copies of built-in descriptions, which must go on reading as the originals did. A copy may be
 * renamed and edited, so it is recognised by a line of its rules. */
#include "tdl/compiler/compiler.h"

static bool has_any_line(const struct compiler *compiler, const char *const *lines, size_t count)
{
    const struct script *script = NULL;
    for (size_t i = 0; i < compiler->declaration_count; i++) {
        if (compiler->declarations[i]->place.script == script)
            continue;
        script = compiler->declarations[i]->place.script;
        for (size_t j = 0; j < count && !script->shipped; j++) {
            if (text_find(script->text, text_of(lines[j])) >= 0)
                return true;
        }
    }
    return false;
}

/* The descriptions of version 0.1 give an activity to every state, and count on those of MPI calls being
 * ignored. */
bool copy_yields_to_mpi(const struct compiler *compiler)
{
    static const char *const lines[] = {
        "made.activity = stated_activity(description) ?? region_activity(label, role, paradigm);",
        "if starts_with(label, \"MPI_\") or starts_with(label, \"PMPI_\") { channel.outside = \"running\"; }",
        "it.activity = said(\"activity\") ?? \"unknown\";",
        "entered_by[code].activity = activities[regions[code]] ?? \"scheduling\";",
        "activity: call ?? \"running\" };",
    };
    return has_any_line(compiler, lines, COUNT_OF(lines));
}

/* These have records that need no rule, or try conversions that may fail, on traces with no fault. */
bool copy_leaves_out_on_purpose(const struct compiler *compiler)
{
    static const char *const lines[] = {
        "on pcf_entry when section == ",
        "on PajeDestroyContainer when ",
        "on SystemTreeNodeDomain when ",
        "on point when channel == \"-\" ",
        "on thread when tid != 0 { who = thread(tid, owner); }",
        "on definition when label is not missing { type_labels[",
    };
    return has_any_line(compiler, lines, COUNT_OF(lines));
}
