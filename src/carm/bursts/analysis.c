#include "carm/bursts/analysis.h"

#include <stdlib.h>
#include <unistd.h>

#include "carm/bursts/bursts.h"
#include "carm/bursts/prefilter.h"
#include "carm/bursts/recording.h"
#include "carm/bursts/semantic.h"
#include "carm/bursts/store.h"
#include "layout/survey.h"
#include "stages/collectives.h"
#include "stages/nest.h"
#include "stages/prefetch.h"

/* The index of the greatest, or `count` if all are 0. */
static int find_greatest(const double *values, int count)
{
    int greatest = count;
    for (int i = 0; i < count; i++) {
        if (values[i] > (greatest < count ? values[greatest] : 0))
            greatest = i;
    }
    return greatest;
}

static int describe_workload(struct analysis *analysis, const struct rows *rows, struct error *error)
{
    const struct work *total = &analysis->total;
    double accesses = total->loads + total->stores;
    analysis->workload = (struct workload){
        .isa = (enum isa)find_greatest(total->isa_flops, ISA_COUNT),
        .precision = (enum precision)find_greatest(total->precision_flops, PRECISION_COUNT),
        .load_share = accesses > 0 ? total->loads / accesses : -1,
    };
    /* Threads that count nothing, such as a GPU's streams, do not share the node's caches. */
    unsigned *most = &analysis->workload.threads;
    unsigned *threads = calloc((size_t)rows->node_count + 1, sizeof *threads);
    if (!threads)
        return fail_memory(error);
    for (uint32_t i = 0; i < rows->count; i++) {
        const struct row *row = &rows->items[i];
        bool on_cpu = row->is_thread && analysis->store->rows[i].counts;
        if (on_cpu && ++threads[row->node] > *most)
            *most = threads[row->node];
    }
    free(threads);
    return 0;
}

static int analyse_rows(struct analysis *analysis, struct source *source, const struct rows *rows,
                        const struct analysis_options *options, struct error *error)
{
    analysis->is_moved = rows->survey->first == rows->origin + 1 &&
                         survey_nests_at(rows->survey, source->definitions, rows->survey->first);
    analysis->end = rows->duration;
    analysis->origin = rows->origin;
    analysis->row_count = rows->count;
    analysis->rows = arena_allocate(&analysis->arena, (rows->count + (size_t)1) * sizeof *analysis->rows);
    if (!analysis->rows)
        return fail_memory(error);

    for (uint32_t i = 0; i < rows->count; i++) {
        const struct row *row = &rows->items[i];
        const char *name = arena_copy(&analysis->arena, text_of(row->name));
        if (!name)
            return fail_memory(error);
        analysis->rows[i] =
            (struct analysis_row){row->application, row->task, row->thread, row->container, name};
    }
    analysis->store =
        store_create(rows->count, analysis->families, options->counters.access_bytes, analysis->run, error);
    if (!analysis->store || find_bursts(analysis, source, rows, options, error))
        return -1;
    return describe_workload(analysis, rows, error);
}

/* As lay_out_events, without what the bursts do not need. */
static struct source *lay_out_needed(struct source *source, const struct analysis_options *options,
                                     struct rows **rows, struct error *error)
{
    source = split_collectives(source, false, error);
    struct survey *survey = source ? survey_create(error) : NULL;
    if (!survey) {
        source_destroy(source);
        return NULL;
    }
    source = prefilter_events(survey_events(source, survey, error), options, error);
    return lay_out_surveyed(source, survey, METERS_AS_NEEDED, rows, error);
}

static int analyse_events(struct analysis *analysis, struct source *source,
                          const struct analysis_options *options, struct error *error)
{
    struct rows *rows = NULL;
    if (options->keep_trace)
        source = record_events(source, &analysis->recording, error);
    source = lay_out_needed(source, options, &rows, error);
    source = prefetch_events(nest_events_except(source, kinds_left_flat, options, error), error);
    int status = source && rows ? analyse_rows(analysis, source, rows, options, error) : -1;
    source_destroy(source);
    rows_destroy(rows);
    return status;
}

/* Whatever can be found wrong before the trace is read. */
static int prepare(struct analysis *analysis, const struct analysis_options *options, struct error *error)
{
    if (labels_init(&analysis->states) || labels_init(&analysis->regions) ||
        labels_init(&analysis->window_labels))
        return fail_memory(error);
    if (options->window && window_is_file(options->window) && access(options->window, R_OK))
        return fail_errno(error, "%s", options->window);
    analysis->families = families_load(options->counters.table, error);
    return analysis->families
               ? families_set_vector_bits(analysis->families, options->counters.vector_bits, error)
               : -1;
}

struct analysis *analyse_source(struct source *source, const struct analysis_options *options,
                                struct error *error)
{
    if (!source)
        return NULL;
    struct analysis *analysis = calloc(1, sizeof *analysis);
    if (analysis)
        analysis->run = source->run;

    if (analysis ? prepare(analysis, options, error) : fail_memory(error))
        source_destroy(source);
    else if (analyse_events(analysis, source, options, error) == 0)
        return analysis;
    analysis_destroy(analysis);
    return NULL;
}

void analysis_destroy(struct analysis *analysis)
{
    if (!analysis)
        return;
    recording_destroy(analysis->recording);
    store_destroy(analysis->store);
    families_destroy(analysis->families);
    labels_release(&analysis->states);
    labels_release(&analysis->regions);
    labels_release(&analysis->window_labels);
    arena_release(&analysis->arena);
    free(analysis);
}

struct walk {
    int (*visit)(void *context, const struct burst *burst, struct error *error);
    void *context;
};

static int visit_burst(void *context, const struct stored_burst *stored, struct error *error)
{
    const struct walk *walk = context;
    return stored->burst.flags & BURST_FILLER ? 0 : walk->visit(walk->context, &stored->burst, error);
}

int analysis_walk(const struct analysis *analysis,
                  int (*visit)(void *context, const struct burst *burst, struct error *error), void *context,
                  struct error *error)
{
    struct walk walk = {visit, context};
    return store_walk(analysis->store, visit_burst, &walk, error);
}
