#include "carm/bursts/prefilter.h"

#include <stdlib.h>

#include "base/array.h"
#include "carm/bursts/channel_values.h"
#include "carm/bursts/readings.h"
#include "stages/stage.h"

enum fate { FATE_KEPT, FATE_DROPPED, FATE_FLATTENED };

struct sifter {
    struct stage stage;
    const struct analysis_options *options;
    uint8_t *fates; /* by channel */
    size_t capacity, known_changes;
};

static bool may_be_followed(const struct channel *channel, const char *name)
{
    return name && ((channel->flags & CHANNEL_UNNAMED) || channel_answers_to(channel, name));
}

/* Of states and events, only a verbatim channel is settled enough to be judged before the end. */
static enum fate fate_of(const struct channel *channel, const struct analysis_options *options)
{
    if (channel->kind == CHANNEL_LINK)
        return FATE_DROPPED;
    if (!(channel->flags & CHANNEL_VERBATIM) || channel_names_counter_set(channel) ||
        may_be_followed(channel, options->by) || may_be_followed(channel, options->window) ||
        may_be_followed(channel, options->guess_regions ? user_function_name : NULL))
        return FATE_KEPT;
    if (channel->kind != CHANNEL_STATE || channel->priority == 0)
        return FATE_DROPPED;
    return channel->flags & CHANNEL_STATE_RECORDS ? FATE_FLATTENED : FATE_KEPT;
}

static int learn_channels(struct sifter *sifter, const struct definitions *definitions)
{
    if (ARRAY_RESERVE(sifter->fates, sifter->capacity, definitions->channel_count + (size_t)1))
        return -1;
    for (; sifter->known_changes < definitions->change_count; sifter->known_changes++) {
        const struct definition_change *change = &definitions->changes[sifter->known_changes];
        if (change->kind == DEFINITION_CHANNEL)
            sifter->fates[change->id] = (uint8_t)fate_of(&definitions->channels[change->id], sifter->options);
    }
    return 0;
}

static inline bool keep(const struct sifter *sifter, struct event *event)
{
    enum fate fate = event->field_count ? FATE_KEPT : sifter->fates[event->channel];
    if (fate == FATE_FLATTENED && event->kind == EVENT_INTERVAL)
        event->kind = EVENT_POINT;
    return fate != FATE_DROPPED;
}

static void sift(const struct sifter *sifter, struct batch *batch)
{
    char *kept = batch->bytes;
    const char *end = kept + batch->length;
    for (char *at = kept; at < end;) {
        const char *first = at;
        while (at < end && keep(sifter, (struct event *)at))
            at += ((struct event *)at)->size;
        if (kept != first)
            memmove(kept, first, (size_t)(at - first));
        kept += at - first;
        while (at < end && !keep(sifter, (struct event *)at))
            at += ((struct event *)at)->size;
    }
    batch->length = (size_t)(kept - batch->bytes);
}

static int sift_next(struct source *source, struct batch *batch, struct error *error)
{
    struct sifter *sifter = (struct sifter *)source;
    int status = source_next(sifter->stage.input, batch, error);
    if (status <= 0 || batch->length == 0)
        return status;
    if (learn_channels(sifter, source->definitions))
        return fail_memory(error);
    sift(sifter, batch);
    return 1;
}

static void sift_release(struct stage *stage)
{
    free(((struct sifter *)stage)->fates);
}

struct source *prefilter_events(struct source *input, const struct analysis_options *options,
                                struct error *error)
{
    static const struct stage_class class = {sizeof(struct sifter), sift_next, sift_release, 0};
    struct sifter *sifter = stage_create(&class, input, error);
    if (!sifter)
        return NULL;
    sifter->options = options;
    return &sifter->stage.source;
}
