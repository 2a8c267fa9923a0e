#include "carm/bursts/readings.h"

#include <stdlib.h>

#include "base/number.h"
#include "carm/device/counts.h"

enum { COUNTER_SET_TYPE = 41999999 };

/* A 48-bit counter that wraps gives at least this count, and no thread reaches this rate. */
#define WRAPPED_COUNT (INT64_C(1) << 47)
#define IMPOSSIBLE_PER_NANOSECOND 1000000

bool channel_names_counter_set(const struct channel *channel)
{
    return channel->number == COUNTER_SET_TYPE || strcmp(channel->name, "Active hardware counter set") == 0;
}

static bool is_counter(const struct channel *channel)
{
    return channel->kind == CHANNEL_COUNTER && !channel_names_counter_set(channel);
}

static void take_device_counters(struct counter_bits *bits, const struct definitions *definitions)
{
    bits->is_device = true;
    bits->slot_count = QUANTITY_COUNT;
    for (uint32_t id = 1; id <= definitions->channel_count; id++) {
        unsigned slot = device_slot(&definitions->channels[id]);
        bits->of_channel[id] = slot ? (uint8_t)slot : NO_BIT;
        bits->slots |= slot ? UINT64_C(1) << slot : 0;
    }
}

int counter_bits_init(struct counter_bits *bits, const struct definitions *definitions,
                      struct families *families, struct error *error)
{
    size_t size = (size_t)definitions->channel_count + 1;
    *bits = (struct counter_bits){.of_channel = malloc(size)};
    if (!bits->of_channel)
        return fail_memory(error);
    memset(bits->of_channel, NO_BIT, size);
    if (!families) {
        take_device_counters(bits, definitions);
        return 0;
    }

    for (uint32_t id = 1; id <= definitions->channel_count; id++) {
        const struct channel *channel = &definitions->channels[id];
        bool named = is_counter(channel) && !(channel->flags & CHANNEL_UNNAMED);
        int slot = named ? families_slot(families, channel->name) : NO_SLOT;
        if (slot == NO_SLOT)
            continue;
        bits->of_channel[id] = (uint8_t)slot;
        bits->slots |= UINT64_C(1) << slot;
    }
    bits->slot_count = families_slot_count(families);
    unsigned spare = SLOT_LIMIT - bits->slot_count;
    unsigned given = 0;
    for (uint32_t id = 1; spare > 0 && id <= definitions->channel_count; id++) {
        if (is_counter(&definitions->channels[id]) && bits->of_channel[id] == NO_BIT)
            bits->of_channel[id] = (uint8_t)(bits->slot_count + given++ % spare);
    }
    return 0;
}

void counter_bits_release(struct counter_bits *bits)
{
    free(bits->of_channel);
}

/* Negative if it is no count at all. */
static int64_t count_of(const struct field *field)
{
    if (field->type != FIELD_NUMBER)
        return -1;
    if (LIKELY(field->exponent == 0))
        return field->number;
    int64_t count;
    return decimal_to_integer((struct decimal){field->number, field->exponent}, 0, &count) ? count : -1;
}

void reading_add(struct reading *reading, const struct counter_bits *bits, const struct event *event)
{
    /* Copies, which the stores of counts cannot alias. */
    const struct counter_bits own = *bits;
    uint64_t present = reading->present;
    uint64_t nonzero = reading->nonzero;

    const struct field *field = event_fields(event);
    for (const struct field *end = field + event->field_count; field < end; field++) {
        unsigned slot = own.of_channel[field->channel];
        if (slot == NO_BIT)
            continue;
        bool is_repeated = present >> slot & 1;
        present |= UINT64_C(1) << slot;
        nonzero |= (uint64_t)(field->number != 0) << slot;
        if (slot >= own.slot_count)
            continue;
        if (UNLIKELY(is_repeated)) {
            int64_t sum = reading->counts[slot];
            int64_t count = count_of(field);
            if (reading->channels[slot] == field->channel)
                reading->counts[slot] = sum < 0 || count < 0 || count > INT64_MAX - sum ? -1 : sum + count;
        } else {
            reading->counts[slot] = count_of(field);
            reading->channels[slot] = field->channel;
        }
    }
    reading->present = present;
    reading->nonzero = nonzero;
}

/* At a change of set, Extrae writes the old set's counts and a 0 for each new counter. Which of
 * the old ones stay in the set shows only at the next reading. */
static uint64_t take_baselines(struct reading *reading, struct counter_bits *bits)
{
    uint64_t newcomers = reading->present & ~reading->active & ~(reading->previous & reading->nonzero);
    if (!reading->previous)
        newcomers = reading->present & ~reading->nonzero;
    if (!reading->changes_set && (reading->names_sets || !reading->previous))
        newcomers = 0;

    bool with_old_set = reading->present & reading->active;
    bool all_zero = !(newcomers & reading->nonzero);
    bits->skips_baselines |= !all_zero && !with_old_set;
    uint64_t baselines = all_zero && (with_old_set || !bits->skips_baselines) ? newcomers : 0;

    reading->active = baselines ? baselines : reading->present;
    reading->previous = reading->present;
    return baselines;
}

static uint64_t find_garbage(const struct reading *reading, uint64_t slots, int64_t duration)
{
    uint64_t garbage = 0;
    for (; slots; slots &= slots - 1) {
        unsigned slot = trailing_zeros(slots);
        int64_t count = reading->counts[slot];
        if (LIKELY(count >= 0 && count < WRAPPED_COUNT))
            continue;
        if (count < 0 || count / IMPOSSIBLE_PER_NANOSECOND > duration)
            garbage |= UINT64_C(1) << slot;
    }
    return garbage;
}

struct verdict reading_close(struct reading *reading, struct counter_bits *bits, int64_t duration)
{
    bool is_first = !reading->previous;
    uint64_t baselines = take_baselines(reading, bits);
    uint64_t slots = reading->present & bits->slots & ~baselines;
    /* A device does reach that rate. */
    uint64_t garbage = find_garbage(reading, slots, bits->is_device ? INT64_MAX : duration);
    struct verdict verdict = {
        .measured = slots & ~garbage,
        .garbage = garbage,
        .has_baseline = baselines != 0,
        .is_first = is_first,
        .is_blank = !reading->nonzero,
    };
    reading->present = reading->nonzero = 0;
    reading->changes_set = false;
    return verdict;
}
