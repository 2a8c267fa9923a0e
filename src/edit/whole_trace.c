#include "edit/whole_trace.h"

#include "base/bits.h"

static void find_origin(struct whole_trace *whole)
{
    bool follows_start = whole->first == (whole->facts.flags & TRACE_HAS_START ? whole->facts.start : 0);
    bool is_ordered = whole->stage.source.traits & SOURCE_ORDERED;
    if (whole->has_origin || (!whole->ended && (whole->has_events || !(follows_start || is_ordered))))
        return;
    whole->has_origin = true;
    whole->origin = whole->first == INT64_MAX ? 0 : whole->first;
}

static int whole_trace_next(struct source *source, struct batch *batch, struct error *error)
{
    struct whole_trace *whole = (struct whole_trace *)source;
    if (whole->ended)
        return 0;
    struct trace_facts *facts = &source->definitions->facts;
    if (whole->shows_other_facts)
        *facts = whole->facts;
    int status = source_next(whole->stage.input, batch, error);
    whole->facts = *facts;
    if (whole->shows_other_facts)
        *facts = whole->shown;
    if (status < 0)
        return -1;
    whole->ended = status == 0;
    if (batch->length > 0 || whole->ended) {
        int64_t first = whole->first;
        int64_t last = whole->last;
        FOR_EACH_EVENT(event, batch)
        {
            event_widen_span(event, &first, &last);
            if (whole->makes_digest)
                whole->digest += hash_mix(event->container, (uint64_t)event->time);
        }
        facts_widen_span(&whole->facts, &first, &last);
        whole->first = first;
        whole->last = last;
        find_origin(whole);
        whole->has_events |= batch->length > 0;
    }
    return status;
}

struct whole_trace *whole_trace_create(struct source *input, struct error *error)
{
    static const struct stage_class class = {sizeof(struct whole_trace), whole_trace_next, NULL, 0};
    struct whole_trace *whole = stage_create(&class, input, error);
    if (whole) {
        whole->first = INT64_MAX;
        whole->last = INT64_MIN;
    }
    return whole;
}

void whole_trace_set_extent(struct whole_trace *whole, struct trace_extent extent)
{
    whole->origin = extent.origin;
    whole->first = extent.first;
    whole->last = extent.last;
    whole->has_origin = whole->has_events = whole->is_measured = true;
}

int whole_trace_show(struct whole_trace *whole, const struct trace_facts *facts, struct error *error)
{
    struct definitions *definitions = whole->stage.source.definitions;
    if (define_facts(definitions, facts, error))
        return -1;
    whole->shown = definitions->facts;
    whole->shows_other_facts = true;
    return 0;
}
