#include "stages/intake.h"

#include "base/bits.h"

static void measure(struct intake *intake, const struct batch *batch)
{
    int64_t first = intake->first;
    int64_t last = intake->last;
    FOR_EACH_EVENT(event, batch)
    {
        event_widen_span(event, &first, &last);
        if (intake->makes_digest)
            intake->digest += hash_mix(event->container, (uint64_t)event->time);
    }
    facts_widen_span(&intake->facts, &first, &last);
    intake->first = first;
    intake->last = last;
}

static void find_origin(struct intake *intake)
{
    bool follows_start = intake->first == (intake->facts.flags & TRACE_HAS_START ? intake->facts.start : 0);
    bool is_ordered = intake->stage.source.traits & SOURCE_ORDERED;
    if (intake->has_origin || (!intake->ended && (intake->has_events || !(follows_start || is_ordered))))
        return;
    intake->has_origin = true;
    intake->origin = intake->first == INT64_MAX ? 0 : intake->first;
}

static int next(struct source *source, struct batch *batch, struct error *error)
{
    struct intake *intake = (struct intake *)source;
    if (intake->ended)
        return 0;
    struct trace_facts *facts = &source->definitions->facts;
    if (intake->shows_other_facts)
        *facts = intake->facts;
    int status = source_next(intake->stage.input, batch, error);
    intake->facts = *facts;
    if (intake->shows_other_facts)
        *facts = intake->shown;
    if (status < 0)
        return -1;
    intake->ended = status == 0;
    if (batch->length > 0 || intake->ended) {
        measure(intake, batch);
        find_origin(intake);
        intake->has_events |= batch->length > 0;
    }
    return status;
}

struct intake *intake_create(struct source *input, struct error *error)
{
    static const struct stage_class class = {sizeof(struct intake), next, NULL, 0};
    struct intake *intake = stage_create(&class, input, error);
    if (intake) {
        intake->first = INT64_MAX;
        intake->last = INT64_MIN;
    }
    return intake;
}

int intake_show(struct intake *intake, const struct trace_facts *facts, struct error *error)
{
    struct definitions *definitions = intake->stage.source.definitions;
    if (define_facts(definitions, facts, error))
        return -1;
    intake->shown = definitions->facts;
    intake->shows_other_facts = true;
    return 0;
}
