#include "library/trace.h"

#include <inttypes.h>
#include <stdlib.h>

#include "stages/collectives.h"
#include "stages/settle.h"

const char *tv_version(void)
{
    return PACKAGE_VERSION;
}

static struct read_options options_for(const char *description)
{
    if (description && (strchr(description, '/') || text_ends_with(text_of(description), text_of(".tdl"))))
        return (struct read_options){.description = description};
    return (struct read_options){.format = description};
}

static int open_source(tv_trace *trace, const char *path, const char *description)
{
    struct error *error = &trace->error;
    if (!path)
        return fail_usage(error, "tv_open needs a path, or \"-\" for standard input");
    run_init(&trace->run);
    trace->run.report = report_create();
    trace->path = strdup(path);
    trace->description = description ? strdup(description) : NULL;
    if (!trace->run.report || !trace->path || (description && !trace->description))
        return fail_memory(error);
    trace->options = options_for(trace->description);
    trace->source = read_trace(trace->path, &trace->options, &trace->run, error);
    trace->source = settle_events(split_collectives(trace->source, false, error), error);
    return trace->source ? 0 : -1;
}

tv_trace *tv_open(const char *path, const char *description)
{
    tv_trace *trace = calloc(1, sizeof *trace);
    if (trace)
        trace->failed = open_source(trace, path, description);
    return trace;
}

void tv_close(tv_trace *trace)
{
    if (!trace)
        return;
    source_destroy(trace->source);
    report_destroy(trace->run.report);
    batch_release(&trace->batch);
    buffer_release(&trace->warning);
    buffer_release(&trace->field);
    free(trace->path);
    free(trace->description);
    free(trace);
}

const tv_event *tv_next(tv_trace *trace)
{
    if (!trace || trace->failed)
        return NULL;
    if (trace->current)
        trace->current = batch_after(&trace->batch, trace->current);
    while (!trace->current) {
        int status = source_next(trace->source, &trace->batch, &trace->error);
        trace->failed = status < 0;
        if (status <= 0)
            return NULL;
        trace->current = batch_first(&trace->batch);
    }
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
    return trace_hand_out(trace, &trace->warning);
}
