#include "model/batch.h"

#include <stdlib.h>

/* Doubling from here reaches a little over BATCH_TARGET_SIZE, so a full batch's last event fits. */
enum { FIRST_CAPACITY = 272, EVENT_ALIGNMENT = 8 };

int batch_grow(struct batch *batch, size_t size)
{
    if (size > SIZE_MAX / 4 || batch->length > SIZE_MAX / 4)
        return -1;
    size_t capacity = batch->capacity ? batch->capacity : FIRST_CAPACITY;
    while (capacity < batch->length + size)
        capacity *= 2;
    char *bytes = realloc(batch->bytes, capacity);
    if (!bytes)
        return -1;
    batch->bytes = bytes;
    batch->capacity = capacity;
    return 0;
}

void event_gather_texts(struct event *event, struct text texts)
{
    struct field *fields = event_fields(event);
    char *first = (char *)(fields + event->field_count);
    uint32_t offset = 0;
    for (size_t i = 0; i < event->field_count; i++) {
        if (fields[i].type != FIELD_TEXT)
            continue;
        if (fields[i].text.length)
            memcpy(first + offset, texts.bytes + fields[i].text.offset, fields[i].text.length);
        fields[i].text.offset = offset;
        offset += fields[i].text.length;
    }
    memset(first + offset, 0, (0 - offset) % EVENT_ALIGNMENT);
}

static NEVER_INLINE struct event *attach_any(struct batch *batch, struct event *event,
                                             const struct field *fields, size_t count, struct text texts)
{
    if (count > UINT16_MAX)
        return NULL;
    bool has_text = false;
    uint64_t text_length = 0;
    for (size_t i = 0; i < count; i++) {
        if (fields[i].type != FIELD_TEXT)
            continue;
        text_length += fields[i].text.length;
        has_text = true;
    }
    uint64_t added = count * sizeof *fields + text_length + (0 - text_length) % EVENT_ALIGNMENT;
    size_t offset = (size_t)((char *)event - batch->bytes);
    if (event->size + added > EVENT_SIZE_LIMIT || !batch_extend(batch, (size_t)added))
        return NULL;

    event = (struct event *)(batch->bytes + offset);
    event->size += (uint32_t)added;
    event->field_count = (uint16_t)count;
    memcpy(event_fields(event), fields, count * sizeof *fields);
    if (has_text)
        event_gather_texts(event, texts);
    return event;
}

struct event *batch_attach(struct batch *batch, struct event *event, const struct field *fields, size_t count,
                           struct text texts)
{
    enum { FEW_FIELDS = 32 };
    size_t added = count * sizeof *fields;
    if (count > FEW_FIELDS || batch->capacity - batch->length < added)
        return attach_any(batch, event, fields, count, texts);
    struct field *copy = (struct field *)(batch->bytes + batch->length);
    for (size_t i = 0; i < count; i++) {
        if (UNLIKELY(fields[i].type == FIELD_TEXT))
            return attach_any(batch, event, fields, count, texts);
        copy[i] = fields[i];
    }
    batch->length += added;
    event->size += (uint32_t)added;
    event->field_count += (uint16_t)count;
    return event;
}

struct event *batch_copy_with_fields(struct batch *batch, const struct event *event,
                                     const struct field *fields, size_t count)
{
    size_t size = sizeof *event + event_body_size(event->kind);
    struct event *copy = batch_extend(batch, size);
    if (!copy)
        return NULL;
    memcpy(copy, event, size);
    copy->size = (uint32_t)size;
    copy->field_count = 0;
    return count ? batch_attach(batch, copy, fields, count, event_texts(event)) : copy;
}

void batch_swap(struct batch *a, struct batch *b)
{
    struct batch former = *a;
    *a = *b;
    *b = former;
}

void batch_release(struct batch *batch)
{
    free(batch->bytes);
    *batch = (struct batch){0};
}
