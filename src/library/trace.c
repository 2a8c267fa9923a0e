#include "library/trace.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "library/activities.h"
#include "stages/collectives.h"
#include "stages/intervals.h"
#include "stages/order.h"
#include "stages/settle.h"

const char *tv_version(void)
{
    return PACKAGE_VERSION;
}

static const struct option_row choice_rows[] = {
    {"intervals", NULL, "", option_flag, offsetof(struct event_choices, intervals), 0},
    {"activities", NULL, "", option_flag, offsetof(struct event_choices, activities), 0},
    {"collectives", NULL, "", option_flag, offsetof(struct event_choices, collectives), 0},
};
static const struct option_group choice_group = {"Events", choice_rows, COUNT_OF(choice_rows)};

static int take_options(tv_trace *trace, const char *const *options)
{
    struct error *error = &trace->error;
    size_t count = 0;
    while (options && options[count])
        count++;
    char **words = (char **)arena_allocate(&trace->words, (count + 1) * sizeof *words);
    if (!words)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        words[i] = arena_printf(&trace->words, "%s", options[i]);
        if (!words[i])
            return fail_memory(error);
    }
    words[count] = NULL;
    const struct option_binding bindings[] = {
        {&reading_group, &trace->reading}, {&running_group, &trace->run}, {&choice_group, &trace->choices}};
    if (options_parse(words, bindings, COUNT_OF(bindings), error))
        return -1;
    if (words[0])
        return fail_usage(error, "`%s` is no option", words[0]);
    if (trace->reading.read.format && trace->reading.read.description)
        return fail_usage(error, "give either --from or --tdl, not both");
    return 0;
}

static struct source *add_stages(tv_trace *trace, struct source *source)
{
    struct error *error = &trace->error;
    struct event_choices choices = trace->choices;
    if (!choices.collectives)
        source = split_collectives(source, false, error);
    /* The stages of both need the whole trace's definitions. */
    if (choices.activities)
        source = lay_out_events(source, &trace->rows, error);
    else if (choices.collectives)
        source = order_events_now(source, error);
    source = settle_events(source, error);
    if (choices.collectives)
        source = match_collectives(source, error);
    if (choices.activities)
        source = add_activities(source, trace->rows, error);
    return choices.intervals ? join_intervals(source, error) : source;
}

static int open_source(tv_trace *trace, const char *path, const char *const *options)
{
    struct error *error = &trace->error;
    struct run *run = &trace->run;
    if (!path)
        return fail_usage(error, "a trace needs a path, or \"-\" for standard input");
    run_init(run);
    if (take_options(trace, options))
        return -1;
    run->report = report_create();
    run->workers = run->threads > 1 ? workers_create(run->threads) : NULL;
    path = arena_copy(&trace->words, text_of(path));
    if (!run->report || (run->threads > 1 && !run->workers) || !path)
        return fail_memory(error);
    trace->source = add_stages(trace, read_trace(path, &trace->reading.read, run, error));
    return trace->source ? 0 : -1;
}

/* Messages name options as the command line does, and a caller of tv_open must learn where to give them. */
static const char *where_options_go(const tv_trace *trace, const char *message)
{
    return trace->lacks_options && strstr(message, " --") ? " (tv_open_with takes such options)" : "";
}

static void note_failure(tv_trace *trace)
{
    char *text = trace->error.text;
    size_t length = strlen(text);
    (void)snprintf(text + length, sizeof trace->error.text - length, "%s", where_options_go(trace, text));
    trace->failed = true;
}

static tv_trace *open_trace(const char *path, const char *const *options, bool lacks_options)
{
    tv_trace *trace = calloc(1, sizeof *trace);
    if (!trace)
        return NULL;
    trace->lacks_options = lacks_options;
    if (open_source(trace, path, options))
        note_failure(trace);
    return trace;
}

tv_trace *tv_open_with(const char *path, const char *const *options)
{
    return open_trace(path, options, false);
}

tv_trace *tv_open(const char *path, const char *description)
{
    if (!description)
        return open_trace(path, NULL, true);
    bool is_path = strchr(description, '/') || text_ends_with(text_of(description), text_of(".tdl"));
    return open_trace(path, (const char *[]){is_path ? "--tdl" : "--from", description, NULL}, true);
}

void tv_close(tv_trace *trace)
{
    if (!trace)
        return;
    source_destroy(trace->source);
    rows_destroy(trace->rows);
    workers_destroy(trace->run.workers);
    report_destroy(trace->run.report);
    batch_release(&trace->batch);
    buffer_release(&trace->warning);
    buffer_release(&trace->field);
    arena_release(&trace->words);
    free(trace);
}

const tv_event *tv_next(tv_trace *trace)
{
    if (!trace || trace->failed)
        return NULL;
    do {
        trace->current = trace->current ? batch_after(&trace->batch, trace->current) : NULL;
        while (!trace->current) {
            int status = source_next(trace->source, &trace->batch, &trace->error);
            if (status < 0 || (status == 0 && run_check_strict(&trace->run, &trace->error)))
                note_failure(trace);
            if (status <= 0)
                return NULL;
            trace->current = batch_first(&trace->batch);
        }
    } while (trace->current->kind == EVENT_REQUEST);
    return (const tv_event *)trace->current;
}

const char *tv_error(const tv_trace *trace)
{
    if (!trace)
        return "out of memory";
    return trace->failed ? trace->error.text : NULL;
}

const char *trace_hand_out(tv_trace *trace, struct buffer *text)
{
    const char *string = buffer_string(text);
    if (!text->failed)
        return string;
    trace->failed = fail_memory(&trace->error);
    return NULL;
}

const char *tv_warning(tv_trace *trace, size_t index)
{
    const struct finding *finding = trace ? report_finding(trace->run.report, index) : NULL;
    if (!finding)
        return NULL;
    trace->warning.length = 0;
    if (finding->level != FINDING_NOTE)
        buffer_printf(&trace->warning, "%" PRIu64 " ", finding->count);
    buffer_append_string(&trace->warning, finding->what);
    buffer_append_string(&trace->warning, where_options_go(trace, finding->what));
    return trace_hand_out(trace, &trace->warning);
}
