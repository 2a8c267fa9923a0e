#include "carm/sift.h"

#include "stages/stage.h"

static bool matters(const struct event *event)
{
    return !event_is_link(event) || event->field_count > 0;
}

static void sift(struct batch *batch)
{
    char *kept = batch->bytes;
    const char *end = kept + batch->length;
    for (const char *at = kept; at < end;) {
        const char *first = at;
        while (at < end && matters((const struct event *)at))
            at += ((const struct event *)at)->size;
        if (kept != first)
            memmove(kept, first, (size_t)(at - first));
        kept += at - first;
        if (at < end)
            at += ((const struct event *)at)->size;
    }
    batch->length = (size_t)(kept - batch->bytes);
}

static int sift_next(struct source *source, struct batch *batch, struct error *error)
{
    int status = source_next(((struct stage *)source)->input, batch, error);
    if (status > 0 && batch->length > 0)
        sift(batch);
    return status;
}

struct source *sift_events(struct source *input, struct error *error)
{
    static const struct stage_class class = {sizeof(struct stage), sift_next, NULL, 0};
    return stage_create(&class, input, error);
}
