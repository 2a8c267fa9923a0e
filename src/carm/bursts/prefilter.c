#include "carm/bursts/prefilter.h"

#include <stdlib.h>

#include "base/array.h"
#include "carm/bursts/channel_values.h"
#include "carm/bursts/readings.h"
#include "stages/stage.h"

enum fate { FATE_KEPT, FATE_DROPPED, FATE_FLAT };

struct prefilter {
    struct stage stage;
    const struct analysis_options *options;
    uint8_t *fates; /* by channel */
    size_t capacity, known_changes;
};

static bool may_be_followed(const struct channel *channel, const char *name)
{
    return name && ((channel->flags & CHANNEL_UNNAMED) || channel_answers_to(channel, name));
}

/* Of states and events, only a coded channel is settled enough to be classified before the end. */
static enum fate fate_of(const struct channel *channel, const struct analysis_options *options)
{
    if (channel->kind == CHANNEL_LINK)
        return FATE_DROPPED;
    if (!(channel->flags & CHANNEL_CODED) || channel_names_counter_set(channel) ||
        is_device_channel(channel->name) || paradigm_of_kernel_type(channel) ||
        may_be_followed(channel, options->by) || may_be_followed(channel, options->window) ||
        may_be_followed(channel, options->guess_regions ? user_function_name : NULL))
        return FATE_KEPT;
    if (channel->kind != CHANNEL_STATE || channel->priority == 0)
        return FATE_DROPPED;
    return channel->flags & CHANNEL_ACTIVITIES ? FATE_FLAT : FATE_KEPT;
}

unsigned kinds_left_flat(const struct channel *channel, const void *options)
{
    return fate_of(channel, options) == FATE_FLAT ? 1U << EVENT_INTERVAL : 0;
}

static inline bool is_needed(const struct prefilter *prefilter, const struct event *event)
{
    return event->field_count || prefilter->fates[event->channel] != FATE_DROPPED;
}

static int prefilter_next(struct source *source, struct batch *batch, struct error *error)
{
    struct prefilter *prefilter = (struct prefilter *)source;
    int status = source_next(prefilter->stage.input, batch, error);
    if (status <= 0 || batch->length == 0)
        return status;
    const struct definitions *definitions = source->definitions;
    if (ARRAY_RESERVE(prefilter->fates, prefilter->capacity, definitions->channel_count + (size_t)1))
        return fail_memory(error);
    for (; prefilter->known_changes < definitions->change_count; prefilter->known_changes++) {
        const struct definition_change *change = &definitions->changes[prefilter->known_changes];
        if (change->kind == DEFINITION_CHANNEL)
            prefilter->fates[change->id] =
                (uint8_t)fate_of(&definitions->channels[change->id], prefilter->options);
    }
    char *kept = batch->bytes;
    const char *end = kept + batch->length;
    for (char *at = kept; at < end;) {
        const char *first = at;
        while (at < end && is_needed(prefilter, (struct event *)at))
            at += ((struct event *)at)->size;
        if (kept != first)
            memmove(kept, first, (size_t)(at - first));
        kept += at - first;
        while (at < end && !is_needed(prefilter, (struct event *)at))
            at += ((struct event *)at)->size;
    }
    batch->length = (size_t)(kept - batch->bytes);
    return 1;
}

static void prefilter_release(struct stage *stage)
{
    free(((struct prefilter *)stage)->fates);
}

struct source *prefilter_events(struct source *input, const struct analysis_options *options,
                                struct error *error)
{
    static const struct stage_class class = {sizeof(struct prefilter), prefilter_next, prefilter_release,
                                             .maps_batches = true};
    struct prefilter *prefilter = stage_create(&class, input, error);
    if (!prefilter)
        return NULL;
    prefilter->options = options;
    return &prefilter->stage.source;
}
