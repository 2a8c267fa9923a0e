/* Finds how long each state lasts, and notes the verdict on its entry. Events come in order. */
#include "stages/filter/sieve.h"

static int end_state(struct sieve *sieve, const struct open_state *state, int64_t time)
{
    struct event spare;
    struct event *entry = backlog_reach(&sieve->backlog, state->mark, &spare, sizeof spare, sieve->error);
    if (!entry)
        return -1;
    int64_t container_end = lives_end(&sieve->lives, sieve_definitions(sieve), entry->container);
    int verdict = judge_state(sieve, entry, time < container_end ? time : container_end);
    if (verdict < 0)
        return -1;
    entry->flags = (uint8_t)((entry->flags & ~EVENT_APPROVED) | (verdict ? EVENT_APPROVED : 0));
    return backlog_fill(&sieve->backlog, state->mark, entry, sizeof *entry, sieve->error);
}

static int end_states(struct sieve *sieve, struct pile *pile, int64_t time)
{
    while (pile->depth > 0) {
        if (end_state(sieve, &pile->states[--pile->depth], time))
            return -1;
    }
    return 0;
}

static int follow(struct sieve *sieve, struct event *event)
{
    struct pile *pile = piles_find(&sieve->timed_piles, event, sieve->error);
    if (!pile)
        return -1;
    if (event->kind == EVENT_POP) {
        struct open_state *state = pile_ended_by(pile, event);
        if (!state)
            return 0;
        int status = end_state(sieve, state, event->time);
        pile_remove(pile, state);
        return status;
    }
    if (event->kind != EVENT_PUSH && end_states(sieve, pile, event->time))
        return -1;
    if (event->kind == EVENT_RESET)
        return 0;
    return pile_push(pile, event, backlog_open_hole(&sieve->backlog, event), sieve->error);
}

int timing_add(struct sieve *sieve, struct batch *batch)
{
    struct batch *open = &sieve->backlog.open.batch;
    batch_swap(batch, open);
    FOR_EACH_EVENT(event, open)
    {
        if (event_changes_pile(event) && follow(sieve, event))
            return -1;
        if (event->kind == EVENT_DESTROY && lives_follow(&sieve->lives, event, sieve->error))
            return -1;
    }
    return backlog_push(&sieve->backlog, sieve->error);
}

int timing_finish(struct sieve *sieve)
{
    for (size_t i = 0; i < sieve->timed_piles.tracks.count; i++) {
        if (end_states(sieve, &sieve->timed_piles.items[i], sieve->intake->last))
            return -1;
    }
    return 0;
}
