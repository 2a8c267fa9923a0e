#include "formats/chrome/meanings.h"

#include <inttypes.h>

#include "base/escape.h"
#include "layout/survey.h"

static void begin_item(struct buffer *out)
{
    bool is_first = out->length && out->bytes[out->length - 1] == '[';
    buffer_append_string(out, is_first ? "\n" : ",\n");
}

static void put_text(struct buffer *out, const char *before, const char *text)
{
    buffer_append_string(out, before);
    escape_json(out, text_of(text));
}

static void describe_channel(struct buffer *out, const struct channel *channel)
{
    begin_item(out);
    put_text(out, "{\"name\":", channel->name);
    if (channel->kind == CHANNEL_LINK) {
        buffer_printf(out, ",\"launches\":%d,\"one_sided\":%d}", (channel->flags & CHANNEL_LAUNCHES) != 0,
                      (channel->flags & CHANNEL_ONE_SIDED) != 0);
        return;
    }
    put_text(out, ",\"outside\":", activity_names[channel->outside]);
    buffer_printf(out, ",\"priority\":%" PRIu32 ",\"regions\":%d,\"derived\":%d,\"state_records\":%d}",
                  channel->priority, (channel->flags & CHANNEL_REGIONS) != 0,
                  (channel->flags & CHANNEL_DERIVED) != 0, (channel->flags & CHANNEL_ACTIVITIES) != 0);
}

static void describe_value(struct buffer *out, const struct value *value, const struct channel *channel)
{
    begin_item(out);
    put_text(out, "{\"channel\":", channel->name);
    put_text(out, ",\"label\":", value->label);
    put_text(out, ",\"activity\":", activity_names[value->activity]);
    if (value->paradigm) {
        put_text(out, ",\"paradigm\":", paradigm_names[value->paradigm]);
        put_text(out, ",\"operation\":", value->operation);
    }
    buffer_append_string(out, "}");
}

void chrome_describe_meanings(const struct rows *rows, const struct definitions *definitions,
                              struct buffer *out)
{
    const struct survey *survey = rows->survey;
    buffer_append_string(out, "\"travert\":{\"channels\":[");
    for (uint32_t id = 1; id <= definitions->channel_count && id < survey->channel_capacity; id++) {
        const struct channel *channel = &definitions->channels[id];
        if (survey->channels[id].used && (channel->kind == CHANNEL_STATE || channel->kind == CHANNEL_LINK))
            describe_channel(out, channel);
    }
    buffer_append_string(out, "],\"values\":[");
    for (uint32_t id = 1; id <= definitions->value_count && id < survey->value_capacity; id++) {
        const struct value *value = &definitions->values[id];
        const struct channel *channel = &definitions->channels[value->channel];
        if (survey->values_used[id] && channel->kind == CHANNEL_STATE)
            describe_value(out, value, channel);
    }
    buffer_append_string(out, "],\"rows\":[");
    for (uint32_t row = 0; row < rows->count; row++) {
        const struct row *item = &rows->items[row];
        if (item->is_thread && definitions->containers[item->container].role != ROLE_STREAM)
            continue;
        begin_item(out);
        buffer_printf(out, "{\"index\":%" PRIu32 ",\"role\":\"%s\"}", row,
                      role_names[item->is_thread ? ROLE_STREAM : ROLE_RESOURCE]);
    }
    buffer_append_string(out, "]}");
}
