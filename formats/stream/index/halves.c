#include "formats/stream/index/halves.h"

#include <stdlib.h>

#include "base/array.h"

enum { TIE_LIMIT = 1 << 16 };

int index_halves_init(struct index_halves *halves, const struct run *run, struct error *error)
{
    halves->sends.sorter = sorter_create_keyed(run, run_share(run, SHARE_INDEX), half_sort_key, error);
    halves->receives.sorter = sorter_create_keyed(run, run_share(run, SHARE_INDEX), half_sort_key, error);
    return halves->sends.sorter && halves->receives.sorter ? 0 : -1;
}

int index_halves_add(struct index_halves *halves, const struct event *half, int64_t serial,
                     struct error *error)
{
    struct half_sorter *own = half->kind == EVENT_SEND ? &halves->sends : &halves->receives;
    struct numbered_half *copy = (struct numbered_half *)batch_extend(&own->batch, sizeof *copy);
    if (!copy)
        return fail_memory(error);
    *copy = (struct numbered_half){{*half, *event_link(half)}, {.number = serial}};
    copy->half.event.size = sizeof *copy;
    copy->half.event.field_count = 1;
    return batch_is_full(&own->batch) ? sorter_add(own->sorter, &own->batch, error) : 0;
}

static int compare_keys(const struct event *a, const struct event *b)
{
    const uint64_t *left = event_link(a)->key, *right = event_link(b)->key;
    if (a->channel == b->channel && left[0] == right[0] && left[1] == right[1])
        return 0;
    struct sort_key first = half_sort_key(a), second = half_sort_key(b);
    return (first.major != second.major ? first.major < second.major : first.minor < second.minor) ? -1 : 1;
}

static int compare_postings(const void *left, const void *right)
{
    const struct numbered_half *a = left, *b = right;
    if (a->half.link.posting != b->half.link.posting)
        return a->half.link.posting < b->half.link.posting ? -1 : 1;
    return a->serial.number < b->serial.number ? -1 : 1;
}

/* Sets `half` to NULL after the last. */
static int peek_half(struct half_sorter *own, const struct numbered_half **half, struct error *error)
{
    if (own->next_tie == own->tie_count) {
        for (own->next_tie = own->tie_count = 0; own->tie_count < TIE_LIMIT;
             own->offset += sizeof *own->ties) {
            const struct event *next = NULL, *first = own->tie_count ? &own->ties->half.event : NULL;
            if (sorter_peek(own->sorter, &own->batch, &own->offset, &next, error))
                return -1;
            if (!next || (first && (next->time != first->time || next->container != first->container ||
                                    compare_keys(next, first))))
                break;
            if (ARRAY_RESERVE(own->ties, own->tie_capacity, own->tie_count + 1))
                return fail_memory(error);
            memcpy(&own->ties[own->tie_count++], next, sizeof *own->ties);
        }
        if (own->tie_count > 1)
            qsort(own->ties, own->tie_count, sizeof *own->ties, compare_postings);
    }
    *half = own->tie_count ? &own->ties[own->next_tie] : NULL;
    return 0;
}

static int finish_sorter(struct half_sorter *own, struct error *error)
{
    return sorter_add(own->sorter, &own->batch, error) ? -1 : sorter_finish(own->sorter, error);
}

/* A half that never finds a partner takes none from another, and is not carried. */
int index_halves_carry(struct index_halves *halves, struct carried *carried, struct error *error)
{
    if (finish_sorter(&halves->sends, error) || finish_sorter(&halves->receives, error))
        return -1;
    for (;;) {
        const struct numbered_half *send = NULL, *receive = NULL;
        if (peek_half(&halves->sends, &send, error) || peek_half(&halves->receives, &receive, error))
            return -1;
        if (!send || !receive)
            return 0;
        int order = compare_keys(&send->half.event, &receive->half.event);
        struct reach reach = {INT64_MAX, INT64_MIN};
        event_widen_span(&send->half.event, &reach.from, &reach.until);
        event_widen_span(&receive->half.event, &reach.from, &reach.until);
        if (order == 0 &&
            (carried_add(carried, &send->half.event, false, send->serial.number, reach, error) ||
             carried_add(carried, &receive->half.event, false, receive->serial.number, reach, error)))
            return -1;
        halves->sends.next_tie += order <= 0;
        halves->receives.next_tie += order >= 0;
    }
}

static void release_sorter(struct half_sorter *own)
{
    sorter_destroy(own->sorter);
    batch_release(&own->batch);
    free(own->ties);
}

void index_halves_release(struct index_halves *halves)
{
    release_sorter(&halves->sends);
    release_sorter(&halves->receives);
}
