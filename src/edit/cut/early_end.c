/* Stops reading a trace that the user says is sorted, once the cut has its events and the next reading of
 * each container's counters. */
#include "edit/cut/cutter.h"

enum { STATED_LENGTH = TRACE_HAS_START | TRACE_HAS_END };

/* A smaller trace is read in no time. */
enum { SIZE_WORTH_ADVICE = 64 << 20 };

void early_end_measure(struct cutter *cutter)
{
    struct whole_trace *whole = cutter->whole;
    if (cutter->options.is_sorted && cutter->early_end.is_possible && whole->has_origin &&
        (whole->facts.flags & STATED_LENGTH) == STATED_LENGTH)
        whole->is_measured = true;
}

static void give_up_early_end(struct cutter *cutter, const char *why)
{
    cutter->early_end.is_possible = false;
    if (cutter->options.is_sorted)
        report_note(cutter->whole->stage.source.run->report,
                    "--sorted does not apply, so all of the trace is read: %s", why);
}

static void follow_readings(struct cutter *cutter, const struct event *event)
{
    struct early_end *early = &cutter->early_end;
    bool *owes = &cutter->containers[event->container].owes_reading;
    if (*owes == (event->time < cutter->end) || event->kind == EVENT_INTERVAL ||
        !event_reads(cutter_definitions(cutter), event, CHANNEL_COUNTER))
        return;
    *owes = !*owes;
    early->owed_readings = *owes ? early->owed_readings + 1 : early->owed_readings - 1;
    early->needed_until = event->time;
}

void early_end_follow(struct cutter *cutter, const struct batch *batch)
{
    struct early_end *early = &cutter->early_end;
    bool may_stop = cutter->options.is_sorted && cutter->has_window;
    early->size += batch->length;
    for (const struct event *event = batch_first(batch); event && early->is_possible;
         event = batch_after(batch, event)) {
        if (event->time < early->latest)
            give_up_early_end(cutter, "its records are not in order of time");
        else if (event->kind == EVENT_SEND || event->kind == EVENT_RECEIVE)
            give_up_early_end(cutter, "its sends and receives are separate records");
        else if (may_stop && event->field_count)
            follow_readings(cutter, event);
        early->latest = event->time;
    }
    if (may_stop && early->is_possible && early->latest > cutter->end && !early->owed_readings &&
        early->latest > early->needed_until)
        cutter->whole->ended = true;
}

void early_end_advise(const struct cutter *cutter)
{
    const struct whole_trace *whole = cutter->whole;
    if (!cutter->options.is_sorted && cutter->early_end.is_possible &&
        cutter->early_end.size >= SIZE_WORTH_ADVICE &&
        (whole->facts.flags & STATED_LENGTH) == STATED_LENGTH &&
        cutter->end < whole->last - (whole->last - whole->first) / 4)
        report_note(whole->stage.source.run->report,
                    "the trace is in order of time; with --sorted, reading stops at the cut's end");
}
