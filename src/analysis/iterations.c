#include "analysis/iterations.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/names.h"
#include "model/exits.h"

/* Regions and their threads are followed as they first appear, up to these limits. A marker appears early. */
enum { REGION_LIMIT = 1 << 14, PAIR_LIMIT = 3 << 17, RUN_LENGTH = 256, PERIOD_LIMIT = 32 };
#define NOT_FOLLOWED UINT32_MAX

/* The times of consecutive exits. */
struct exit_run {
    uint64_t skipped; /* the exits before them */
    int64_t *times;
    size_t count, capacity;
};

/* The values of one label in one channel. */
struct region {
    uint32_t value;

    /* Of the first container to leave it. Runs lie ever further apart, so the last full one is well past
     * the start-up. */
    uint32_t container;
    uint64_t exits;
    int64_t first, last;
    double inside;
    struct exit_run full, filling;

    /* Once the trace has ended. */
    uint64_t fewest, most; /* exits in any container that has it */
    uint32_t processes;
    double score;
    struct marker marker;
};

struct iterations {
    const struct definitions *definitions;
    struct open_states open;
    bool has_given_up;

    struct names labels;
    struct region *regions; /* by the number of their label */
    size_t region_capacity;
    uint32_t *region_of; /* by value; 0 until it is left */
    size_t value_capacity;
    struct map counts; /* of exits, by region and container */
};

struct iterations *iterations_create(const struct source *source, struct error *error)
{
    struct iterations *iterations = calloc(1, sizeof *iterations);
    if (!iterations) {
        fail_memory(error);
        return NULL;
    }
    iterations->definitions = source->definitions;
    iterations->open.budget.run = source->run;
    return iterations;
}

void iterations_destroy(struct iterations *iterations)
{
    if (!iterations)
        return;
    for (size_t i = 0; i < iterations->region_capacity; i++) {
        free(iterations->regions[i].full.times);
        free(iterations->regions[i].filling.times);
    }
    open_states_release(&iterations->open);
    names_release(&iterations->labels);
    free(iterations->regions);
    free(iterations->region_of);
    map_release(&iterations->counts);
    free(iterations);
}

/* Gives 0 without memory. */
static uint32_t find_region(struct iterations *iterations, struct state_exit state)
{
    const struct value *value = &iterations->definitions->values[state.value];
    if (!state.value || iterations->labels.count == REGION_LIMIT ||
        iterations->definitions->channels[value->channel].flags & (CHANNEL_ACTIVITIES | CHANNEL_DERIVED))
        return NOT_FOLLOWED;
    uint32_t number = names_add(&iterations->labels, value->channel, text_of(value->label));
    if (!number || ARRAY_RESERVE(iterations->regions, iterations->region_capacity, number + 1))
        return 0;
    if (!iterations->regions[number].value)
        iterations->regions[number] = (struct region){
            .value = state.value, .container = state.container, .first = state.since, .last = state.time};
    return number;
}

static int record_exit(struct region *region, struct state_exit state)
{
    region->first = state.since < region->first ? state.since : region->first;
    region->last = state.time > region->last ? state.time : region->last;
    region->inside += (double)state.time - (double)state.since;
    struct exit_run *run = &region->filling;
    if (region->exits++ < run->skipped)
        return 0;
    if (ARRAY_RESERVE(run->times, run->capacity, run->count + 1))
        return -1;
    run->times[run->count++] = state.time;
    if (run->count == RUN_LENGTH) {
        struct exit_run spare = region->full;
        region->full = *run;
        *run = (struct exit_run){2 * region->exits, spare.times, 0, spare.capacity};
    }
    return 0;
}

static int handle_exit(void *context, struct state_exit state)
{
    struct iterations *iterations = context;
    uint32_t *number = &iterations->region_of[state.value];
    if (UNLIKELY(!*number))
        *number = find_region(iterations, state);
    if (!*number)
        return -1;
    if (*number == NOT_FOLLOWED || state.time < state.since)
        return 0;
    uint64_t *count = map_find(&iterations->counts, *number, state.container);
    if (!count && iterations->counts.count < PAIR_LIMIT)
        count = map_insert(&iterations->counts, *number, state.container);
    if (count)
        ++*count;
    struct region *region = &iterations->regions[*number];
    return region->container == state.container ? record_exit(region, state) : 0;
}

void iterations_follow(struct iterations *iterations, const struct batch *batch)
{
    struct error ignored;
    bool failed = iterations->has_given_up || ARRAY_RESERVE(iterations->region_of, iterations->value_capacity,
                                                            iterations->definitions->value_count + (size_t)1);
    for (const struct event *event = batch_first(batch); event && !failed; event = batch_after(batch, event))
        failed = exits_follow(&iterations->open, event, handle_exit, iterations, &ignored);
    iterations->has_given_up = failed;
}

/* How alike the spans from each exit to the `period`th next one are. */
struct rhythm {
    unsigned period;
    int64_t median;
    double spread;  /* the mean of their relative differences from it, from 0 to 1 */
    double unusual; /* the share of their time that those differences make up */
};

static int compare_times(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static double distance(int64_t a, int64_t b)
{
    return (double)(a > b ? a - b : b - a);
}

static struct rhythm measure_rhythm(const struct exit_run *run, unsigned period)
{
    int64_t spans[RUN_LENGTH];
    size_t count = run->count - period;
    for (size_t i = 0; i < count; i++)
        spans[i] = run->times[i + period] - run->times[i];
    qsort(spans, count, sizeof *spans, compare_times);
    struct rhythm rhythm = {.period = period, .median = spans[(count - 1) / 2]};
    if (rhythm.median == 0)
        return (struct rhythm){.period = period, .spread = 1, .unusual = 1};
    double whole = 0;
    for (size_t i = 0; i < count; i++) {
        double longer = (double)(spans[i] > rhythm.median ? spans[i] : rhythm.median);
        rhythm.spread += distance(spans[i], rhythm.median) / longer / (double)count;
        rhythm.unusual += distance(spans[i], rhythm.median);
        whole += longer;
    }
    rhythm.unusual /= whole;
    return rhythm;
}

/* Longer spans are more alike anyway, so only a sudden drop shows that an iteration has several exits. */
static struct rhythm find_rhythm(const struct exit_run *run)
{
    struct rhythm single = measure_rhythm(run, 1), before = single;
    for (unsigned period = 2;
         single.spread > 0.15 && period <= PERIOD_LIMIT && (size_t)3 * period < run->count; period++) {
        struct rhythm rhythm = measure_rhythm(run, period);
        if (rhythm.spread < before.spread / 2 && rhythm.spread < single.spread / 3)
            return rhythm;
        before = rhythm;
    }
    return single;
}

/* The two in a row that are nearest to the median, and among equals to the middle. */
static uint64_t find_typical(const struct exit_run *run, struct rhythm rhythm)
{
    size_t period = rhythm.period, best = period - 1, last = run->count - 1 - 2 * period;
    double least = 0;
    for (size_t i = period - 1; i <= last; i += period) {
        const int64_t *times = run->times + i;
        double miss = distance(times[period] - times[0], rhythm.median) +
                      distance(times[2 * period] - times[period], rhythm.median);
        if (i < period || miss < least || (miss <= least && i <= last / 2)) {
            best = i;
            least = miss;
        }
    }
    return run->skipped + best + 1;
}

/* A good marker lasts through the run, keeps time, and is left equally often by all. Among such, one that
 * encloses an iteration beats its parts. */
static void judge_region(struct region *region)
{
    struct exit_run *run = region->full.count ? &region->full : &region->filling;
    if (run->count < 3)
        return;
    qsort(run->times, run->count, sizeof *run->times, compare_times);
    struct rhythm rhythm = find_rhythm(run);
    double span = (double)region->last - (double)region->first;
    /* The run that was measured may be a short burst, and not stand for the rest. */
    double explained = 2 * (double)rhythm.median * (double)region->exits / rhythm.period;
    if (rhythm.spread > 0.4 || explained < span / 50)
        return;
    double enclosed = region->inside < span ? region->inside / span : 1;
    double agreement =
        region->fewest == region->most ? 1 : 0.7 * (double)region->fewest / (double)region->most;
    region->score = (explained < span ? explained : span) * (1 - rhythm.spread) * (1 - rhythm.unusual / 2) *
                    (0.8 + 0.2 * enclosed) * agreement * region->processes * (rhythm.period > 1 ? 0.9 : 1);
    for (uint64_t exits = region->exits; exits > 1; exits /= 2)
        region->score *= 0.99;
    /* A few exits can be regular by chance. */
    region->score *= region->exits < 5 ? 0.75 : 1;
    region->marker = (struct marker){region->value, region->exits, rhythm.period, rhythm.median,
                                     find_typical(run, rhythm)};
}

/* Gives the most processes that any region is in. */
static uint32_t count_threads(struct iterations *iterations)
{
    struct map seen = {0};
    uint32_t most = 0;
    uint64_t number, container;
    size_t cursor = 0;
    for (const uint64_t *count; (count = map_next(&iterations->counts, &cursor, &number, &container));) {
        struct region *region = &iterations->regions[number];
        region->fewest = region->fewest && region->fewest < *count ? region->fewest : *count;
        region->most = region->most > *count ? region->most : *count;
        uint64_t *threads =
            map_insert(&seen, number, process_of(iterations->definitions, (uint32_t)container));
        region->processes += threads && (*threads)++ == 0;
        most = region->processes > most ? region->processes : most;
    }
    map_release(&seen);
    return most;
}

static bool is_blocking_collective(const struct value *value)
{
    return value->paradigm == PARADIGM_MPI && value->activity == ACTIVITY_COLLECTIVE &&
           !text_starts_with(text_of(value->operation), text_of("MPI_I"));
}

/* Few messages cross a collective of all processes, so one that keeps the same time makes a better edge. */
static struct marker prefer_collective(const struct iterations *iterations, const struct region *best,
                                       uint32_t processes)
{
    struct marker chosen = best->marker;
    double score = best->score / 2;
    for (size_t i = 1; i <= iterations->labels.count; i++) {
        const struct region *region = &iterations->regions[i];
        if (region->score > score && region->processes == processes && region->fewest == region->most &&
            is_blocking_collective(&iterations->definitions->values[region->value]) &&
            distance(region->marker.duration, best->marker.duration) < 0.2 * (double)best->marker.duration) {
            chosen = region->marker;
            score = region->score;
        }
    }
    return chosen;
}

struct marker iterations_find(struct iterations *iterations)
{
    if (iterations->has_given_up)
        return (struct marker){0};
    uint32_t processes = count_threads(iterations);
    const struct region *best = NULL;
    for (size_t i = 1; i <= iterations->labels.count; i++) {
        struct region *region = &iterations->regions[i];
        judge_region(region);
        if (region->score > (best ? best->score : 0))
            best = region;
    }
    return best ? prefer_collective(iterations, best, processes) : (struct marker){0};
}
