#include "analysis/stats/regions.h"

#include <stdlib.h>

#include "base/array.h"
#include "model/spell.h"

/* A region's times are kept for blocks of neighbouring rows, which tend to run the same code. */
enum { BLOCK_ROWS = 8, TIE_LIMIT = 8 };

/* Of regions that are entered at one instant on several channels, the highest is the innermost. */
enum rank {
    RANK_NONE, /* no regions at all */
    RANK_MARKER,
    RANK_VARIED,
    RANK_DECIDING,
    RANK_FUNCTION,
    RANK_CALL,
};

enum ipc_role { IPC_NONE, IPC_INSTRUCTIONS, IPC_CYCLES, IPC_ROLE_COUNT };

/* A row's entries form a list in order of time. Entry 0 is a blank. */
struct entry {
    int64_t since;
    size_t slot; /* in `times` */
    uint32_t value;
    uint32_t outer, inner;
    uint32_t below; /* on its track; or the next unused entry */
    enum rank rank;
};

struct region_row {
    uint32_t innermost; /* an entry */
    uint32_t counted;   /* the value that gets its next counts */
};

struct regions {
    const struct rows *rows;
    const struct definitions *definitions;
    uint8_t *ranks, *ipc_roles; /* by channel */
    bool *is_counted;           /* likewise */

    struct region_row *by_row;
    uint32_t *tops; /* by track: an entry */
    struct entry *entries;
    size_t entry_count, entry_capacity;
    uint32_t unused_entry;

    struct tracks blocks; /* of a value and its first row / BLOCK_ROWS + 1 */
    int64_t *times;
    size_t time_capacity;
    struct tracks counters; /* of a value and a channel */
    struct decimal *sums;
    size_t sum_capacity;

    struct region_total *totals; /* by value, until they are sorted */
    double ipc;
};

static enum ipc_role ipc_role_of(const struct channel *channel)
{
    static const char *const names[][IPC_ROLE_COUNT] = {
        {"", "PAPI_TOT_INS", "PAPI_TOT_CYC"},
        {"", "instructions", "cycles"},
        {"", "instructions", "cpu-cycles"},
        {"", "PERF_COUNT_HW_INSTRUCTIONS", "PERF_COUNT_HW_CPU_CYCLES"},
    };
    /* perf puts modifiers after a colon. */
    const char *name = *channel->identity ? channel->identity : channel->name;
    struct text bare = {name, strcspn(name, ": ")};
    for (size_t i = 0; i < COUNT_OF(names) && channel->kind == CHANNEL_COUNTER; i++) {
        for (enum ipc_role role = IPC_INSTRUCTIONS; role < IPC_ROLE_COUNT; role++) {
            if (text_is(bare, names[i][role]))
                return role;
        }
    }
    return IPC_NONE;
}

static void rank_channels(struct regions *regions)
{
    const struct definitions *definitions = regions->definitions;
    for (uint32_t id = 1; id <= definitions->value_count; id++) {
        uint8_t *rank = &regions->ranks[definitions->values[id].channel];
        *rank += regions->rows->survey->values_used[id] && *rank < RANK_VARIED;
    }
    for (uint32_t id = 1; id <= definitions->channel_count; id++) {
        const struct channel *channel = &definitions->channels[id];
        if (channel->flags & (CHANNEL_ACTIVITIES | CHANNEL_DERIVED))
            regions->ranks[id] = RANK_NONE;
        else if (channel->flags & CHANNEL_REGIONS)
            regions->ranks[id] = RANK_FUNCTION;
        else if (channel->priority)
            regions->ranks[id] = RANK_DECIDING;
        regions->ipc_roles[id] = (uint8_t)ipc_role_of(channel);
    }
}

struct regions *regions_create(const struct rows *rows, const struct definitions *definitions)
{
    struct regions *regions = malloc(sizeof *regions);
    if (!regions)
        return NULL;
    *regions = (struct regions){
        .rows = rows,
        .definitions = definitions,
        .ranks = calloc((size_t)definitions->channel_count + 1, 1),
        .ipc_roles = calloc((size_t)definitions->channel_count + 1, 1),
        .is_counted = calloc((size_t)definitions->channel_count + 1, sizeof(bool)),
        .by_row = calloc((size_t)rows->count + 1, sizeof *regions->by_row),
        .tops = calloc((size_t)rows->survey->stacks.count + 1, sizeof *regions->tops),
        .totals = calloc((size_t)definitions->value_count + 1, sizeof *regions->totals),
        .entry_count = 1,
    };
    if (!regions->ranks || !regions->ipc_roles || !regions->is_counted || !regions->by_row ||
        !regions->tops || !regions->totals || ARRAY_RESERVE(regions->entries, regions->entry_capacity, 1)) {
        regions_destroy(regions);
        return NULL;
    }
    rank_channels(regions);
    return regions;
}

void regions_destroy(struct regions *regions)
{
    if (!regions)
        return;
    free(regions->ranks);
    free(regions->ipc_roles);
    free(regions->is_counted);
    free(regions->by_row);
    free(regions->tops);
    free(regions->entries);
    tracks_release(&regions->blocks);
    free(regions->times);
    tracks_release(&regions->counters);
    free(regions->sums);
    free(regions->totals);
    free(regions);
}

/* 0 when memory runs out. */
static inline size_t find_slot(struct regions *regions, uint32_t value, uint32_t row)
{
    size_t block = tracks_find(&regions->blocks, value, row / BLOCK_ROWS + 1);
    if (UNLIKELY(!block)) {
        block = tracks_add(&regions->blocks, value, row / BLOCK_ROWS + 1);
        if (!block || ARRAY_RESERVE(regions->times, regions->time_capacity, (block + 1) * BLOCK_ROWS))
            return 0;
    }
    return block * BLOCK_ROWS + row % BLOCK_ROWS;
}

/* Among equals the first stays innermost, since tracers give a function before its line of source. */
static bool stays_inside(const struct entry *earlier, const struct entry *entry)
{
    return earlier->value && earlier->since == entry->since && earlier->rank >= entry->rank &&
           entry->rank != RANK_CALL;
}

static int enter(struct regions *regions, uint32_t row, const struct event *event, uint32_t track)
{
    size_t slot = find_slot(regions, event->value, row);
    if (!slot || ARRAY_RESERVE(regions->entries, regions->entry_capacity, regions->entry_count + 1))
        return -1;
    struct entry *entries = regions->entries;
    uint32_t index = regions->unused_entry ? regions->unused_entry : (uint32_t)regions->entry_count++;
    struct entry *entry = &entries[index];
    regions->unused_entry = entry->below;

    enum paradigm paradigm = regions->definitions->values[event->value].paradigm;
    bool is_call = paradigm > PARADIGM_USER && paradigm != PARADIGM_OPENMP;
    *entry = (struct entry){.since = event->time,
                            .slot = slot,
                            .value = event->value,
                            .outer = regions->by_row[row].innermost,
                            .below = regions->tops[track],
                            .rank = is_call ? RANK_CALL : regions->ranks[event->channel]};
    for (int ties = 0;
         ties < TIE_LIMIT && entry->outer != entry->below && stays_inside(&entries[entry->outer], entry);
         ties++) {
        entry->inner = entry->outer;
        entry->outer = entries[entry->outer].outer;
    }
    entries[entry->outer].inner = index;
    *(entry->inner ? &entries[entry->inner].outer : &regions->by_row[row].innermost) = index;
    regions->tops[track] = index;
    regions->totals[event->value].count += !(event->flags & EVENT_CONTINUES);
    return 0;
}

int regions_follow(struct regions *regions, uint32_t row, const struct event *event, uint32_t track)
{
    if (regions->ranks[event->channel] == RANK_NONE)
        return 0;
    if (event->kind == EVENT_PUSH)
        return enter(regions, row, event, track);
    uint32_t index = regions->tops[track];
    if (!index)
        return 0;
    struct entry *entries = regions->entries;
    struct entry *entry = &entries[index];
    entries[entry->outer].inner = entry->inner;
    *(entry->inner ? &entries[entry->inner].outer : &regions->by_row[row].innermost) = entry->outer;
    regions->tops[track] = entry->below;
    entry->below = regions->unused_entry;
    regions->unused_entry = index;
    return 0;
}

uint32_t regions_innermost(const struct regions *regions, uint32_t row)
{
    return regions->entries[regions->by_row[row].innermost].value;
}

int regions_spend(struct regions *regions, uint32_t row, int64_t time, enum activity activity)
{
    const struct entry *entry = &regions->entries[regions->by_row[row].innermost];
    bool is_seen = activity != ACTIVITY_NOT_CREATED && activity != ACTIVITY_UNTRACED;
    regions->by_row[row].counted = is_seen ? entry->value : 0;
    if (entry->value ? !is_seen : activity != ACTIVITY_RUNNING)
        return 0;
    size_t slot = entry->value ? entry->slot : find_slot(regions, 0, row);
    if (!slot)
        return -1;
    regions->times[slot] += time;
    return 0;
}

int regions_add_counts(struct regions *regions, uint32_t row, const struct event *event)
{
    const struct definitions *definitions = regions->definitions;
    uint32_t value = regions->by_row[row].counted;
    const struct field *field = event_fields(event);
    for (const struct field *end = field + event->field_count; field < end; field++) {
        if (definitions->channels[field->channel].kind != CHANNEL_COUNTER || !field_is_number(field) ||
            field_is_wrapped(definitions, field))
            continue;
        uint32_t number = tracks_find(&regions->counters, value, field->channel);
        if (UNLIKELY(!number)) {
            number = tracks_add(&regions->counters, value, field->channel);
            if (!number || ARRAY_RESERVE(regions->sums, regions->sum_capacity, number + 1))
                return -1;
            regions->is_counted[field->channel] = true;
        }
        decimal_accumulate(&regions->sums[number], field_amount(definitions, field));
    }
    return 0;
}

static void add_thread(struct region_total *total, uint32_t row, int64_t time)
{
    if (!total->threads++ || time < total->least || (time == total->least && row < total->least_row)) {
        total->least = time;
        total->least_row = row;
    }
    if (time > total->most || (time == total->most && row < total->most_row)) {
        total->most = time;
        total->most_row = row;
    }
    decimal_accumulate(&total->time, (struct decimal){time, 0});
}

static double ipc_of(const double counts[IPC_ROLE_COUNT])
{
    return counts[IPC_CYCLES] > 0 ? counts[IPC_INSTRUCTIONS] / counts[IPC_CYCLES] : 0;
}

static int find_ipcs(struct regions *regions)
{
    size_t count = (size_t)regions->definitions->value_count + 1;
    double(*counts)[IPC_ROLE_COUNT] = calloc(count + 1, sizeof *counts);
    if (!counts)
        return -1;
    for (uint32_t number = 1; number <= regions->counters.count; number++) {
        struct track_key pair = regions->counters.items[number];
        double sum = decimal_to_double(regions->sums[number]);
        counts[pair.container][regions->ipc_roles[pair.channel]] += sum;
        counts[count][regions->ipc_roles[pair.channel]] += sum;
    }
    for (size_t value = 0; value < count; value++)
        regions->totals[value].ipc = ipc_of(counts[value]);
    regions->ipc = ipc_of(counts[count]);
    free(counts);
    return 0;
}

static int compare_totals(const void *left, const void *right)
{
    const struct region_total *a = left;
    const struct region_total *b = right;
    int order = decimal_compare(b->time, a->time);
    return order ? order : (a->value > b->value) - (a->value < b->value);
}

int regions_finish(struct regions *regions, const struct region_total **totals, size_t *count)
{
    for (size_t block = 1; block <= regions->blocks.count; block++) {
        struct track_key key = regions->blocks.items[block];
        for (uint32_t i = 0; i < BLOCK_ROWS; i++) {
            int64_t time = regions->times[block * BLOCK_ROWS + i];
            if (time)
                add_thread(&regions->totals[key.container], (key.channel - 1) * BLOCK_ROWS + i, time);
        }
    }
    if (regions->counters.count && find_ipcs(regions))
        return -1;
    *count = 0;
    for (uint32_t value = 0; value <= regions->definitions->value_count; value++) {
        struct region_total total = regions->totals[value];
        total.value = value;
        if (total.threads || total.count)
            regions->totals[(*count)++] = total;
    }
    /* With no regions, there is nothing to be outside of. */
    if (*count == 1 && regions->totals[0].value == 0)
        *count = 0;
    qsort(regions->totals, *count, sizeof *regions->totals, compare_totals);
    *totals = regions->totals;
    return 0;
}

const struct tracks *regions_counters(const struct regions *regions)
{
    return &regions->counters;
}

struct decimal regions_counter_sum(const struct regions *regions, uint32_t number)
{
    return regions->sums[number];
}

bool regions_have_counter(const struct regions *regions, uint32_t channel)
{
    return regions->is_counted[channel];
}

double regions_ipc(const struct regions *regions)
{
    return regions->ipc;
}

/* Where the label only says that something has begun, the channel says what. */
const char *region_name(const struct definitions *definitions, uint32_t value)
{
    const struct value *region = &definitions->values[value];
    if (!value)
        return "(outside regions)";
    return strcmp(region->label, "Begin") == 0 ? definitions->channels[region->channel].name : region->label;
}
