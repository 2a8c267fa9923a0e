#include "view/reading.h"

#include <stddef.h>

#include "carm/device/counts.h"

/* 1 if the trace reads counters of FLOPs and of accesses, or any of a device; 0 if not, or -1. */
static int has_counters(const struct definitions *definitions, const struct survey *survey,
                        const struct counter_options *options, struct error *error)
{
    struct families *families = families_load(options->table, error);
    if (!families)
        return -1;
    uint64_t slots = 0;
    bool has_device = false;
    for (uint32_t id = 1; id <= definitions->channel_count; id++) {
        const struct channel *channel = &definitions->channels[id];
        bool is_read = channel->kind == CHANNEL_COUNTER && survey->channels[id].used;
        int slot = is_read ? families_slot(families, channel->name) : NO_SLOT;
        has_device |= is_read && device_slot(channel);
        slots |= slot == NO_SLOT ? 0 : UINT64_C(1) << slot;
    }
    struct plan plan;
    plan_make(&plan, families, slots, options->access_bytes);
    families_destroy(families);
    return has_device || (plan.flags & PLAN_FLOPS && plan.flags & PLAN_ACCESSES);
}

int view_read(struct view_reading *reading, struct source *source, bool is_wanted,
              const struct counter_options *counters, struct error *error)
{
    struct rows *rows = NULL;
    source = lay_out_events(source, &rows, error);
    if (!source)
        return -1;
    reading->run = source->run;
    int records = is_wanted ? 1 : has_counters(source->definitions, rows->survey, counters, error);
    if (records > 0)
        source = record_events(source, &reading->recording, error);
    if (records < 0)
        source_destroy(source);
    else
        reading->overview = overview_read(source, rows, error);
    rows_destroy(rows);
    return reading->overview ? 0 : -1;
}

static int replay_next(struct source *source, struct batch *batch, struct error *error)
{
    struct view_reading *reading =
        (struct view_reading *)((char *)source - offsetof(struct view_reading, replay));
    return recording_read(reading->recording, &reading->offset, batch, error);
}

static void replay_destroy(struct source *source)
{
    (void)source;
}

struct source *view_replay(struct view_reading *reading, struct error *error)
{
    reading->second_report = report_create();
    if (!reading->second_report) {
        fail_memory(error);
        return NULL;
    }
    const struct source *first = reading->recording->reader;
    reading->second_run = *reading->run;
    reading->second_run.report = reading->second_report;
    reading->replay = (struct source){replay_next,          replay_destroy, first->definitions,
                                      &reading->second_run, first->traits,  NULL};
    return &reading->replay;
}

static bool is_reported(const struct report *report, const char *what)
{
    for (size_t i = 0; report_finding(report, i); i++) {
        if (strcmp(report_finding(report, i)->what, what) == 0)
            return true;
    }
    return false;
}

static void copy_finding(struct report *report, const struct finding *finding)
{
    enum finding_level level = finding->level + (finding->is_routine ? ROUTINE_NOTE : 0);
    if (level == FINDING_NOTE)
        report_note(report, "%s", finding->what);
    else if (level == ROUTINE_NOTE)
        report_routine_note(report, "%s", finding->what);
    else if (finding->place_count > 0)
        report_count(report, level, finding->what, finding->count, "%s", finding->places[0]);
    else
        report_count(report, level, finding->what, finding->count, NULL);
}

void view_end_replay(struct view_reading *reading)
{
    struct report *report = reading->run->report;
    for (size_t i = 0; reading->second_report && report_finding(reading->second_report, i); i++) {
        const struct finding *finding = report_finding(reading->second_report, i);
        if (!is_reported(report, finding->what))
            copy_finding(report, finding);
    }
    reading->second_run.report = report;
    recording_destroy(reading->recording);
    reading->recording = NULL;
}

void view_reading_release(struct view_reading *reading)
{
    overview_destroy(reading->overview);
    recording_destroy(reading->recording);
    report_destroy(reading->second_report);
}
