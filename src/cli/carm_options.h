/* The options and the first steps that `carm` and `view` have in common. */
#ifndef CLI_CARM_OPTIONS_H
#define CLI_CARM_OPTIONS_H

#include "carm/export/windows.h"
#include "cli/command.h"
#include "cli/roof_options.h"

struct carm_options {
    struct analysis_options analysis;
    struct roof_options roofs;
    const char *folder;
    bool mask;
};

extern const struct option_group carm_option_group;

/* Rows for a command's `groups`, given where a struct carm_options lies in its own options. */
/* clang-format off */
#define CARM_OPTION_USES(offset)                                                                             \
    {&carm_option_group, (offset)},                                                                          \
    {&roof_option_group, (offset) + offsetof(struct carm_options, roofs)},                                   \
    {&counter_option_group, (offset) + offsetof(struct carm_options, analysis.counters)}
/* clang-format on */

/* Zero it first, and release it whatever happens. */
struct carm_study {
    struct roofs roofs;
    struct analysis *analysis;
    /* For all metrics, with the roof that is nearest to the trace. */
    struct window_options windows;

    const char *trace_path; /* NULL or "-" for standard input */
    char *absolute_path, *folder;
    size_t made_length; /* of the outermost part of `folder` that did not exist, or 0 */
};

/* Does what needs no trace: checks the options, loads the roofs and makes the folder.
 * `path` is the trace's operand. */
MUST_CHECK int carm_prepare(struct carm_study *study, const struct carm_options *options, const char *path,
                            struct invocation *invocation, struct error *error);
/* Then reads the trace and chooses the roof. Owns `source`, which may be NULL after a failure. */
MUST_CHECK int carm_analyse(struct carm_study *study, const struct carm_options *options,
                            struct source *source, struct error *error);
/* Also removes the folders that it made, if they have stayed empty. */
void carm_release(struct carm_study *study);

#endif
