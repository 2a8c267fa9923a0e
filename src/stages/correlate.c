#include "stages/correlate.h"

#include "spill/sorter.h"
#include "stages/pending_messages.h"
#include "stages/stage.h"

/* Sorted by key, and within one key by time. `posting` numbers them in their order of arrival. */
struct halves {
    struct sorter *sorter;
    struct batch batch;
    size_t offset;
};

struct correlation {
    struct stage stage;
    correlation_question *question;
    void *context;
    struct halves sends, receives;
    bool is_sorted;
    struct batch latest; /* the send that was passed last */
    struct batch own;    /* the latest receive's, if that was passed to find another */
    uint64_t send_count, receive_count, joined_sends, joined_receives;
    uint64_t joined; /* the number of the send that was joined last */
};

/* Leaves the other events in the batch. */
static int divert_halves(struct correlation *correlation, struct batch *batch, struct error *error)
{
    char *out = batch->bytes;
    for (char *at = batch->bytes, *end = at + batch->length; at < end;) {
        struct event *event = (struct event *)at;
        size_t size = event->size;
        at += size;
        if ((event->kind != EVENT_SEND && event->kind != EVENT_RECEIVE) ||
            !correlation->question(correlation->context, event->channel)) {
            if (out != (char *)event)
                memmove(out, event, size);
            out += size;
            continue;
        }
        struct halves *halves = event->kind == EVENT_SEND ? &correlation->sends : &correlation->receives;
        ++*(event->kind == EVENT_SEND ? &correlation->send_count : &correlation->receive_count);
        event_link(event)->posting = correlation->send_count + correlation->receive_count;
        if (batch_put(&halves->batch, event, error) ||
            (batch_is_full(&halves->batch) && sorter_add(halves->sorter, &halves->batch, error)))
            return -1;
    }
    batch->length = (size_t)(out - batch->bytes);
    return 0;
}

static int finish_halves(struct halves *halves, struct error *error)
{
    return sorter_add(halves->sorter, &halves->batch, error) ? -1 : sorter_finish(halves->sorter, error);
}

static int peek_half(struct halves *halves, const struct event **half, struct error *error)
{
    *half = NULL;
    return sorter_peek(halves->sorter, &halves->batch, &halves->offset, half, error);
}

static int compare_keys(const struct event *half, struct sort_key key)
{
    struct sort_key own = half_sort_key(half);
    if (own.major != key.major)
        return own.major < key.major ? -1 : 1;
    return (own.minor > key.minor) - (own.minor < key.minor);
}

/* A step of a chain receives and then sends under one key. */
static bool is_passed_on(const struct event *send, const struct event *receive)
{
    return send->time == receive->time && send->container == receive->container &&
           event_link(send)->posting > event_link(receive)->posting;
}

static bool has_latest(const struct correlation *correlation, struct sort_key key)
{
    const struct event *latest = batch_first(&correlation->latest);
    return latest && compare_keys(latest, key) == 0;
}

/* Sets `send` to NULL if the receive has none. */
static int find_send(struct correlation *correlation, const struct event *receive, const struct event **send,
                     struct error *error)
{
    struct sort_key key = half_sort_key(receive);
    bool is_chain = correlation->question(correlation->context, receive->channel) == CORRELATION_CHAINS;
    const struct event *next = NULL;
    bool is_step = false;
    if (correlation->own.length)
        batch_swap(&correlation->latest, &correlation->own);
    correlation->own.length = 0;
    for (;;) {
        if (peek_half(&correlation->sends, &next, error))
            return -1;
        int order = next ? compare_keys(next, key) : 1;
        is_step = order == 0 && is_passed_on(next, receive);
        /* Ties are in the order of their containers, so a step's cause may come after its own send. */
        bool looks_past = is_step && !is_chain && !has_latest(correlation, key);
        if (order > 0 || (is_step && !looks_past) ||
            (correlation->own.length && order == 0 && next->time > receive->time))
            next = NULL;
        if (!next || (order == 0 && next->time > receive->time))
            break;
        struct batch *passed = looks_past ? &correlation->own : &correlation->latest;
        passed->length = 0;
        if (order == 0 && batch_put(passed, next, error))
            return -1;
        correlation->sends.offset += next->size;
    }
    *send = has_latest(correlation, key) ? batch_first(&correlation->latest) : next;
    if (!is_chain)
        return 0;
    if (*send && (*send == next || event_link(*send)->posting == correlation->joined))
        *send = NULL;
    /* The first step of a chain lacks nothing. */
    correlation->receive_count -= is_step && !*send;
    return 0;
}

static int add_message(struct batch *batch, const struct event *send, const struct event *receive,
                       struct error *error)
{
    size_t start = batch->length;
    if (batch_put(batch, send, error) || batch_put(batch, receive, error))
        return -1;
    struct link_event *paired = (struct link_event *)(batch->bytes + start + send->size);
    paired->link.posting = 0;
    join_halves((struct link_event *)(batch->bytes + start), paired);
    batch->length -= receive->field_count ? 0 : receive->size;
    return 0;
}

static void report_single_halves(struct correlation *correlation)
{
    struct report *report = correlation->stage.source.run->report;
    report_count(report, ROUTINE_LEFT_OUT, "possible starts of arrows lead to nothing in the trace",
                 correlation->send_count - correlation->joined_sends, NULL);
    report_count(report, ROUTINE_LEFT_OUT, "ends of arrows have no start in the trace",
                 correlation->receive_count - correlation->joined_receives, NULL);
    correlation->send_count = correlation->joined_sends;
    correlation->receive_count = correlation->joined_receives;
}

static int next_messages(struct correlation *correlation, struct batch *batch, struct error *error)
{
    while (!batch_is_full(batch)) {
        const struct event *send = NULL, *receive = NULL;
        if (peek_half(&correlation->receives, &receive, error))
            return -1;
        if (!receive) {
            report_single_halves(correlation);
            break;
        }
        if (find_send(correlation, receive, &send, error) ||
            (send && add_message(batch, send, receive, error)))
            return -1;
        correlation->receives.offset += receive->size;
        if (!send)
            continue;
        correlation->joined_receives++;
        correlation->joined_sends += event_link(send)->posting != correlation->joined;
        correlation->joined = event_link(send)->posting;
    }
    return batch->length > 0;
}

static int next_correlated(struct source *source, struct batch *batch, struct error *error)
{
    struct correlation *correlation = (struct correlation *)source;
    if (!correlation->is_sorted) {
        int status = source_next(correlation->stage.input, batch, error);
        if (status)
            return status < 0 || divert_halves(correlation, batch, error) ? -1 : 1;
        if (finish_halves(&correlation->sends, error) || finish_halves(&correlation->receives, error))
            return -1;
        correlation->is_sorted = true;
    }
    return next_messages(correlation, batch, error);
}

static void release_correlation(struct stage *stage)
{
    struct correlation *correlation = (struct correlation *)stage;
    sorter_destroy(correlation->sends.sorter);
    sorter_destroy(correlation->receives.sorter);
    batch_release(&correlation->sends.batch);
    batch_release(&correlation->receives.batch);
    batch_release(&correlation->latest);
    batch_release(&correlation->own);
}

struct source *correlate_links(struct source *input, correlation_question *question, void *context,
                               struct error *error)
{
    static const struct stage_class class = {sizeof(struct correlation), next_correlated, release_correlation,
                                             0};
    struct correlation *correlation = stage_create(&class, input, error);
    if (!correlation)
        return NULL;
    struct source *source = &correlation->stage.source;
    size_t memory = run_share(source->run, SHARE_CORRELATION) / 2;
    source->traits = 0;
    correlation->question = question;
    correlation->context = context;
    correlation->sends.sorter = sorter_create_keyed(source->run, memory, half_sort_key, error);
    correlation->receives.sorter = sorter_create_keyed(source->run, memory, half_sort_key, error);
    if (correlation->sends.sorter && correlation->receives.sorter)
        return source;
    source_destroy(source);
    return NULL;
}
