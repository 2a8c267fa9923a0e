#include "carm/bursts/diagnosis.h"

#include <inttypes.h>
#include <stdio.h>

#include "carm/bursts/store.h"

enum { PLACE_SIZE = 256 };

static void explain_misclassed(const struct definitions *definitions, struct families *families,
                               struct buffer *out)
{
    for (uint32_t id = 1; id <= definitions->channel_count; id++) {
        const struct channel *channel = &definitions->channels[id];
        if (channel->kind == CHANNEL_COUNTER || families_slot(families, channel->name) == NO_SLOT)
            continue;
        buffer_printf(out,
                      "\n'%.120s' is not read as a counter. If it holds counts, say so with "
                      "--channel 'NAME=counter', or in the trace's description.",
                      channel->name);
        return;
    }
}

int diagnosis_require_counters(const struct analysis *analysis, const struct definitions *definitions,
                               struct error *error)
{
    unsigned needed = PLAN_FLOPS | PLAN_ACCESSES;
    if ((analysis->plan.flags & needed) == needed)
        return 0;

    struct buffer words = {0};
    plan_explain_missing(&analysis->plan, analysis->families, &words);

    uint32_t count = 0;
    for (uint32_t id = 1; id <= definitions->channel_count; id++) {
        const struct channel *channel = &definitions->channels[id];
        count += channel->kind == CHANNEL_COUNTER && (channel->flags & CHANNEL_UNNAMED);
    }
    if (count > 0)
        buffer_printf(&words,
                      "\nCounters are found by name, and %" PRIu32 " of this trace's have none: "
                      "put its .pcf beside it, or give --pcf.",
                      count);

    explain_misclassed(definitions, analysis->families, &words);
    int status = words.failed ? fail_memory(error) : fail(error, "%s", buffer_string(&words));
    buffer_release(&words);
    return status;
}

static const char *place_of(const struct tally *tally, const struct analysis *analysis, char *place)
{
    const struct analysis_row *row = &analysis->rows[tally->row];
    (void)snprintf(place, PLACE_SIZE,
                   "%.120s%sthread %" PRIu32 ".%" PRIu32 ".%" PRIu32 " from %" PRId64 " ns",
                   tally->name ? tally->name : "", tally->name ? " on " : "", row->application, row->task,
                   row->thread, tally->time);
    return place;
}

static void note_tally(const struct tally *tally, const struct analysis *analysis, const char *subject,
                       const char *advice)
{
    char place[PLACE_SIZE];
    if (tally->count > 0)
        report_note(analysis->run->report, "%s (%" PRIu64 " %s, first %s): %s", subject, tally->count,
                    tally->count == 1 ? "burst" : "bursts", place_of(tally, analysis, place), advice);
}

static void report_partial(const struct diagnosis *diagnosis, const struct analysis *analysis)
{
    struct report *report = analysis->run->report;
    uint64_t partial = store_count_partial(analysis->store, &analysis->plan);
    if (partial <= diagnosis->garbage.count)
        return;
    report_note(report,
                "%s: %" PRIu64 " of %" PRIu64 " bursts lack some of the roofline's counters. What a "
                "burst did not measure is 0 in the windows, and the summary estimates it",
                diagnosis->baselines.count ? "counter sets rotate" : "counters are read at different times",
                partial, analysis->burst_count);
    if (!diagnosis->baselines.count && !diagnosis->sampled)
        report_note(report,
                    "each count is taken to cover only the time since the thread's previous reading; if the "
                    "counters all run together, rates and estimates are too high, so read them at the "
                    "same instants");
    if (!diagnosis->counts_both)
        report_note(report,
                    "FLOPs and memory accesses are never counted in the same burst, or only in part, so no "
                    "burst has an arithmetic intensity; --by CHANNEL estimates one for each region, and one "
                    "counter set with both would measure it");
}

static uint64_t whole_count(double count)
{
    return count < 0x1p63 ? (uint64_t)(count + 0.5) : INT64_MAX;
}

void diagnosis_report(const struct diagnosis *diagnosis, const struct analysis *analysis)
{
    struct buffer words = {0};
    if (plan_explain_missing(&analysis->plan, analysis->families, &words))
        report_note(analysis->run->report, "%s", buffer_string(&words));
    buffer_release(&words);
    plan_report(&analysis->plan, analysis->families, analysis->run->report);
    report_partial(diagnosis, analysis);

    note_tally(&diagnosis->baselines, analysis, "the counter set changes",
               "the zeros that start the new set are not taken as measurements");
    if (analysis->store->is_cut)
        note_tally(&diagnosis->blank_edges, analysis,
                   "the trace looks like a cut, which puts false zeros in a "
                   "thread's first and last readings",
                   "they are taken as not measured");
    else
        note_tally(&diagnosis->edge_zeros, analysis, "a thread's first or last reading is all zeros",
                   "it is taken as measured, but may be a baseline or the false zeros of a cut");

    struct report *report = analysis->run->report;
    char place[PLACE_SIZE];
    report_count(report, FINDING_LEFT_OUT,
                 "FLOPs fall in no burst and are left out: no time passed while they were counted",
                 whole_count(diagnosis->unplaced.flops), NULL);
    report_count(report, FINDING_LEFT_OUT,
                 "memory accesses fall in no burst and are left out: no time passed while they were counted",
                 whole_count(diagnosis->unplaced.accesses), NULL);
    if (diagnosis->garbage.count > 0)
        report_count(report, FINDING_REPAIRED,
                     "counter readings are garbage, negative or impossibly large, and are "
                     "taken as not measured",
                     diagnosis->garbage.count, "%s", place_of(&diagnosis->garbage, analysis, place));

    note_tally(&diagnosis->region_waits, analysis, "labelled regions contain MPI calls or other waiting",
               "the summary shows that time apart, and the windows hold it");
    note_tally(&diagnosis->hidden_waits, analysis, "bursts contain MPI calls or other waiting",
               "that time lowers their GFLOP/s; read the counters at each call's entry and exit");
    note_tally(&diagnosis->straddlers, analysis, "the region changes between two counter readings",
               "such a burst goes wholly to the region in which it starts");
}
