#include "cli/carm_options.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "carm/device/advice.h"
#include "io/path.h"

#define MEMBER(name) offsetof(struct carm_options, name)

static const struct option_row carm_rows[] = {
    {"dir", "DIR", "write the windows here (beside the trace)", option_string, MEMBER(folder), 'd'},
    {"window", "CSV|CHANNEL", "a semantic window from Paraver, or a channel as one", option_string,
     MEMBER(analysis.window)},
    {"mask", NULL, "leave out bursts where the window is 0 or absent", option_flag, MEMBER(mask)},
    {"by", "CHANNEL", "sum up each region that this channel names", option_string, MEMBER(analysis.by)},
    {"inclusive", NULL, "count a region's inner regions with it", option_flag, MEMBER(analysis.inclusive)},
    {"kernel-counters", "FILE", "give the trace's kernels the GPU counters of another run", option_string,
     MEMBER(analysis.kernel_counters)},
};

const struct option_group carm_option_group = {"Analysis", carm_rows, COUNT_OF(carm_rows)};

/* As mkdir -p. */
static int make_folder(struct carm_study *study, struct error *error)
{
    char *folder = study->folder;
    size_t length = strlen(folder);
    for (size_t end = 1; end <= length; end++) {
        char kept = folder[end];
        if (kept != '/' && kept != '\0')
            continue;
        folder[end] = '\0';
        bool made = mkdir(folder, 0777) == 0;
        int cause = errno;
        if (!made && !path_is_folder(folder)) {
            errno = cause == EEXIST ? ENOTDIR : cause;
            return fail_errno(error, "%s: cannot make the folder", folder);
        }
        folder[end] = kept;
        if (made && !study->made_length)
            study->made_length = end;
    }
    return 0;
}

/* A trace that is a folder gets its windows inside, as it does when its main file is named. */
static int choose_folder(struct carm_study *study, const char *wanted, struct error *error)
{
    const char *trace = study->trace_path;
    if (wanted || path_is_standard(trace))
        study->folder = strdup(wanted ? wanted : ".");
    else if (path_is_file(trace))
        study->folder = path_folder(trace);
    else
        study->folder = strdup(path_is_folder(trace) ? trace : ".");
    if (!study->folder)
        return fail_memory(error);
    study->windows.folder = strcmp(study->folder, ".") == 0 ? NULL : study->folder;
    return wanted ? make_folder(study, error) : 0;
}

int carm_prepare(struct carm_study *study, const struct carm_options *options, const char *path,
                 struct invocation *invocation, struct error *error)
{
    study->trace_path = path;
    const struct analysis_options *analysis = &options->analysis;
    if (options->mask && !analysis->window && !analysis->by)
        return fail_usage(error, "--mask needs a window: give --window CSV or --window CHANNEL");
    if (analysis->inclusive && !analysis->by && !analysis->window && !analysis->guess_regions)
        return fail_usage(error, "--inclusive needs regions: give --by CHANNEL");
    if (roofs_load(&study->roofs, &options->roofs, invocation->run, error) ||
        choose_folder(study, options->folder, error))
        return -1;
    if (!invocation->tmpdir_given && access(study->folder, W_OK) == 0)
        invocation->run->tmpdir = study->folder;
    return 0;
}

/* As the CARM tool names it. */
static const char *name_trace(struct carm_study *study)
{
    if (study->analysis->window_trace && *study->analysis->window_trace)
        return study->analysis->window_trace;
    if (path_is_standard(study->trace_path))
        return "-";
    study->absolute_path = realpath(study->trace_path, NULL);
    return study->absolute_path ? study->absolute_path : study->trace_path;
}

/* rocprof-compute leaves its roofs beside its counters. */
static int load_roofs_beside(struct roofs *roofs, const char *path, struct run *run, struct error *error)
{
    if (path_is_standard(path))
        return 0;
    char *folder = path_is_folder(path) ? strdup(path) : path_folder(path);
    char *beside = folder ? path_join(folder, "roofline.csv") : NULL;
    int status = beside ? 0 : fail_memory(error);
    if (beside && path_is_file(beside)) {
        report_note(run->report, "the roofs are taken as with --roofs %s", beside);
        status = roofs_load(roofs, &(struct roof_options){.path = beside}, run, error);
    }
    free(beside);
    free(folder);
    return status;
}

static int find_device_roofs(struct carm_study *study, const struct carm_options *options,
                             struct error *error)
{
    const struct device *device = study->analysis->device;
    const char *counters =
        options->analysis.kernel_counters ? options->analysis.kernel_counters : study->trace_path;
    struct run *run = study->analysis->run;
    struct roofs *roofs = &study->roofs;
    if (!roofs->count && stated_roofs_put(&device->stated, roofs, run->report, error))
        return -1;
    if (!roofs->count && device->paradigm == PARADIGM_HIP && load_roofs_beside(roofs, counters, run, error))
        return -1;
    return roofs_fit_device(roofs, device->level, error);
}

int carm_analyse(struct carm_study *study, const struct carm_options *options, struct source *source,
                 struct error *error)
{
    struct analysis_options wanted = options->analysis;
    if (options->mask && !wanted.window)
        wanted.window = wanted.by;
    study->analysis = analyse_source(source, &wanted, error);
    if (!study->analysis || (study->analysis->device && find_device_roofs(study, options, error)))
        return -1;

    study->windows.trace = name_trace(study);
    study->windows.metrics = ALL_METRICS;
    study->windows.roof = roofs_choose(&study->roofs, &study->analysis->workload);
    study->windows.mask = options->mask;
    if (study->windows.roof && study->analysis->device)
        device_report_roof(study->analysis->device, &study->analysis->kernel_total, study->windows.roof,
                           study->analysis->run->report);
    return 0;
}

void carm_release(struct carm_study *study)
{
    analysis_destroy(study->analysis);
    roofs_release(&study->roofs);
    if (study->made_length) {
        for (size_t end = strlen(study->folder); end >= study->made_length; end--) {
            if (study->folder[end] != '/' && study->folder[end] != '\0')
                continue;
            study->folder[end] = '\0';
            (void)rmdir(study->folder);
        }
    }
    free(study->folder);
    free(study->absolute_path);
}
