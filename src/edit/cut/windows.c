/* Finds where a cut by exits begins and ends in each container. Exits are counted in order of time, so the
 * states are sorted on their own, ahead of the trace. */
#include <inttypes.h>
#include <stdlib.h>

#include "edit/cut/cutter.h"
#include "model/exits.h"

static const struct position nowhere = {INT64_MIN, 0};

/* The search for one bound. */
struct search {
    const struct bound *bound;
    bool *is_region;        /* by value */
    struct map counts;      /* by container and channel, since two channels may show the same region */
    struct position *found; /* by container: that exit, or else the latest */
    bool *is_reached;       /* by container */
    uint64_t most;          /* exits in any container */
};

struct finder {
    struct cutter *cutter;
    struct search searches[2];
    struct open_states open;
    struct lifetimes lifetimes;
    uint64_t *steps; /* by container */
};

/* An interval stands at its end, as a point with its length. */
static int add_step(struct batch *steps, const struct event *event)
{
    bool is_interval = event->kind == EVENT_INTERVAL;
    struct event *step = batch_add(steps, is_interval ? EVENT_POINT : event->kind,
                                   is_interval ? *interval_end(event) : event->time, event->container);
    if (!step)
        return -1;
    step->channel = event->channel;
    step->value = event->value;
    if (is_interval)
        *point_number(step) = step->time - event->time;
    else
        step->flags = event->flags;
    return 0;
}

int windows_note(struct cutter *cutter, const struct batch *batch)
{
    const struct run *run = cutter->whole->stage.source.run;
    if (!cutter->steps)
        cutter->steps = sorter_create(run, run_share(run, SHARE_WRITER_SORTER), cutter->error);
    struct batch steps = {0};
    int status = cutter->steps ? 0 : -1;
    for (const struct event *event = batch_first(batch); event && !status;
         event = batch_after(batch, event)) {
        if ((event_is_state(event) || event->kind == EVENT_DESTROY) && add_step(&steps, event))
            status = fail_memory(cutter->error);
    }
    status = status ? status : sorter_add(cutter->steps, &steps, cutter->error);
    batch_release(&steps);
    return status;
}

/* By its label, or else as the MPI call of that name, however the trace spells it. */
static int start_search(struct search *search, const struct definitions *definitions, struct error *error)
{
    search->found = malloc((definitions->container_count + (size_t)1) * sizeof *search->found);
    search->is_region = calloc(definitions->value_count + (size_t)1, sizeof *search->is_region);
    search->is_reached = calloc(definitions->container_count + (size_t)1, sizeof *search->is_reached);
    if (!search->found || !search->is_region || !search->is_reached)
        return fail_memory(error);
    for (uint32_t id = 0; id <= definitions->container_count; id++)
        search->found[id] = nowhere;
    bool exists = search->bound->kind != BOUND_EXIT;
    for (int by_call = 0; by_call < 2 && !exists; by_call++) {
        for (uint32_t id = 1; id <= definitions->value_count; id++) {
            const struct value *value = &definitions->values[id];
            search->is_region[id] = definitions->channels[value->channel].kind == CHANNEL_STATE &&
                                    (!by_call || value->paradigm == PARADIGM_MPI) &&
                                    text_is(search->bound->region, by_call ? value->operation : value->label);
            exists |= search->is_region[id];
        }
    }
    return exists ? 0
                  : fail(error, "the trace has no region `%.*s`; `travert info --all` lists its labels",
                         TEXT_ARGUMENTS(search->bound->region));
}

static int count_exit(struct finder *finder, uint32_t container, uint32_t value, struct position position)
{
    for (struct search *search = finder->searches; search < finder->searches + 2; search++) {
        if (LIKELY(!search->is_region[value]))
            continue;
        uint32_t channel = cutter_definitions(finder->cutter)->values[value].channel;
        uint64_t *count = map_insert(&search->counts, container, channel);
        if (!count)
            return fail_memory(finder->cutter->error);
        ++*count;
        search->most = *count > search->most ? *count : search->most;
        if (!search->is_reached[container])
            search->found[container] = position;
        search->is_reached[container] |= *count == (uint64_t)search->bound->amount;
    }
    return 0;
}

static int handle_exit(void *finder, struct state_exit state)
{
    return count_exit(finder, state.container, state.value, (struct position){state.time, AFTER_THE_INSTANT});
}

/* The rest of an exit's instant goes with it, unless a state is entered there. */
static int follow_step(struct finder *finder, const struct event *step)
{
    struct error *error = finder->cutter->error;
    if (step->kind == EVENT_DESTROY)
        return lifetimes_follow(&finder->lifetimes, step, error);
    if (step->kind == EVENT_POINT) {
        struct position end = {step->time, *point_number(step) ? 0 : AFTER_THE_INSTANT};
        return *point_number(step) < 0 ? 0 : count_exit(finder, step->container, step->value, end);
    }
    if (exits_follow(&finder->open, step, handle_exit, finder, error))
        return -1;
    for (size_t i = 0; i < 2 && (step->kind == EVENT_PUSH || step->kind == EVENT_SET); i++) {
        struct position *found = &finder->searches[i].found[step->container];
        if (found->time == step->time && found->steps == AFTER_THE_INSTANT)
            found->steps = finder->steps[step->container];
    }
    finder->steps[step->container]++;
    return 0;
}

static int follow_steps(struct finder *finder)
{
    struct cutter *cutter = finder->cutter;
    struct batch batch = {0};
    int status = cutter->steps ? 1 : 0;
    if (status && sorter_finish(cutter->steps, cutter->error))
        return -1;
    while (status > 0) {
        batch.length = 0;
        status = sorter_next(cutter->steps, &batch, cutter->error);
        for (const struct event *step = batch_first(&batch); step && status > 0;
             step = batch_after(&batch, step))
            status = follow_step(finder, step) ? -1 : 1;
    }
    batch_release(&batch);
    sorter_destroy(cutter->steps);
    cutter->steps = NULL;

    /* What is still open ends with its container, or with the trace. */
    for (size_t i = 0; i < finder->open.tracks.count && status == 0; i++) {
        const struct track_stack *stack = &finder->open.items[i];
        int64_t end = lifetimes_end(&finder->lifetimes, cutter_definitions(cutter), stack->container);
        struct event reset = {.time = end < cutter->whole->last ? end : cutter->whole->last,
                              .container = stack->container,
                              .channel = stack->channel,
                              .kind = EVENT_RESET};
        status = exits_follow(&finder->open, &reset, handle_exit, finder, cutter->error);
    }
    return status;
}

static int check_exits(const struct cutter *cutter, const struct search *search)
{
    const struct bound *bound = search->bound;
    if (search->most < (uint64_t)bound->amount)
        return fail(cutter->error,
                    "no thread has exit %" PRId64 " of `%.*s`; the most exits that any has is %" PRIu64,
                    bound->amount, TEXT_ARGUMENTS(bound->region), search->most);
    uint64_t short_count = 0;
    for (uint32_t id = 1; id <= cutter_definitions(cutter)->container_count; id++)
        short_count += search->found[id].time > INT64_MIN && !search->is_reached[id];
    if (short_count)
        report_note(cutter->whole->stage.source.run->report,
                    "threads that leave `%.*s` fewer than %" PRId64
                    " times, and are cut where others are: %" PRIu64,
                    TEXT_ARGUMENTS(bound->region), bound->amount, short_count);
    return 0;
}

/* A container without that exit follows the nearest subtree that has it, to the latest exit found there.
 * So no edge moves back as the number grows, and adjacent cuts add up. */
static int spread_exits(const struct cutter *cutter, struct search *search)
{
    const struct definitions *definitions = cutter_definitions(cutter);
    struct {
        int64_t latest;
        bool is_reached;
    } *subtrees = calloc(definitions->container_count + (size_t)1, sizeof *subtrees);
    if (!subtrees)
        return fail_memory(cutter->error);
    for (uint32_t id = 0; id <= definitions->container_count; id++) {
        subtrees[id].latest = search->found[id].time;
        subtrees[id].is_reached = search->is_reached[id];
    }
    for (uint32_t id = definitions->container_count; id > 0; id--) {
        uint32_t parent = definitions->containers[id].parent;
        if (subtrees[id].latest > subtrees[parent].latest)
            subtrees[parent].latest = subtrees[id].latest;
        subtrees[parent].is_reached |= subtrees[id].is_reached;
    }
    for (uint32_t id = 0; id <= definitions->container_count; id++) {
        if (!subtrees[id].is_reached)
            subtrees[id].latest = subtrees[definitions->containers[id].parent].latest;
        if (!search->is_reached[id] && search->found[id].time < subtrees[id].latest)
            search->found[id] = (struct position){subtrees[id].latest, 0};
    }
    free(subtrees);
    return 0;
}

static int set_windows(struct cutter *cutter, const struct search *searches, struct span times)
{
    const struct definitions *definitions = cutter_definitions(cutter);
    bool keeps_any = false;
    cutter->begin = INT64_MAX;
    cutter->end = INT64_MIN;
    for (uint32_t id = 0; id <= definitions->container_count; id++) {
        struct window *window = &cutter->windows[id];
        *window = (struct window){.begin = {times.from, 0}, .end = {times.to, 0}, .ends_descendants = true};
        if (searches[0].bound->kind == BOUND_EXIT)
            window->begin = searches[0].found[id];
        if (searches[1].bound->kind == BOUND_EXIT)
            window->end = searches[1].found[id];
        if (position_precedes(window->begin, window->end))
            keeps_any = true;
        else
            window->begin = window->end;
        cutter->begin = window->begin.time < cutter->begin ? window->begin.time : cutter->begin;
        cutter->end = window->end.time > cutter->end ? window->end.time : cutter->end;
    }
    for (uint32_t id = definitions->container_count; id > 0; id--) {
        const struct window *window = &cutter->windows[id];
        struct window *parent = &cutter->windows[definitions->containers[id].parent];
        parent->ends_descendants &= window->ends_descendants && window->end.time <= parent->end.time;
    }
    return keeps_any
               ? 0
               : fail(cutter->error, "the cut is empty: in this trace its end is not after its beginning");
}

int windows_find(struct cutter *cutter, struct span times)
{
    const struct definitions *definitions = cutter_definitions(cutter);
    struct finder finder = {.cutter = cutter,
                            .searches = {{.bound = &cutter->options.begin}, {.bound = &cutter->options.end}},
                            .open.budget.run = cutter->whole->stage.source.run};
    finder.steps = calloc(definitions->container_count + (size_t)1, sizeof *finder.steps);
    cutter->windows = calloc(definitions->container_count + (size_t)1, sizeof *cutter->windows);
    bool failed = ((!finder.steps || !cutter->windows) && fail_memory(cutter->error)) ||
                  start_search(&finder.searches[0], definitions, cutter->error) ||
                  start_search(&finder.searches[1], definitions, cutter->error) || follow_steps(&finder);
    for (struct search *search = finder.searches; search < finder.searches + 2 && !failed; search++)
        failed = search->bound->kind == BOUND_EXIT &&
                 (check_exits(cutter, search) || spread_exits(cutter, search));
    failed = failed || set_windows(cutter, finder.searches, times);

    for (size_t i = 0; i < 2; i++) {
        free(finder.searches[i].is_region);
        free(finder.searches[i].found);
        free(finder.searches[i].is_reached);
        map_release(&finder.searches[i].counts);
    }
    open_states_release(&finder.open);
    map_release(&finder.lifetimes.ends);
    free(finder.steps);
    return failed ? -1 : 0;
}
