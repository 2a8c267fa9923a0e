#include "carm/bursts/recording.h"

#include <stdlib.h>

struct recorder {
    struct source source;
    struct recording *recording;
};

static int recorder_next(struct source *source, struct batch *batch, struct error *error)
{
    const struct recording *recording = ((struct recorder *)source)->recording;
    int status = source_next(recording->reader, batch, error);
    if (status <= 0 || batch->length == 0)
        return status;
    if (spool_append(recording->spool, &batch->length, sizeof batch->length, NULL, error) ||
        spool_append(recording->spool, batch->bytes, batch->length, NULL, error))
        return -1;
    return 1;
}

static void recorder_destroy(struct source *source)
{
    free(source);
}

struct source *record_events(struct source *input, struct recording **recording, struct error *error)
{
    *recording = calloc(1, sizeof **recording);
    if (!*recording) {
        source_destroy(input);
        fail_memory(error);
        return NULL;
    }
    (*recording)->reader = input;
    (*recording)->spool = spool_create(input->run, error);
    if (!(*recording)->spool)
        return NULL;

    struct recorder *recorder = malloc(sizeof *recorder);
    if (!recorder) {
        fail_memory(error);
        return NULL;
    }
    *recorder = (struct recorder){.source = *input, .recording = *recording};
    recorder->source.next = recorder_next;
    recorder->source.destroy = recorder_destroy;
    return &recorder->source;
}

void recording_destroy(struct recording *recording)
{
    if (!recording)
        return;
    source_destroy(recording->reader);
    spool_destroy(recording->spool);
    free(recording);
}

int recording_read(const struct recording *recording, uint64_t *offset, struct batch *batch,
                   struct error *error)
{
    if (*offset == spool_size(recording->spool))
        return 0;
    size_t length;
    if (spool_read(recording->spool, *offset, &length, sizeof length, error))
        return -1;
    struct event *events = batch_extend(batch, length);
    if (!events)
        return fail_memory(error);
    if (spool_read(recording->spool, *offset + sizeof length, events, length, error))
        return -1;
    *offset += sizeof length + length;
    return 1;
}
