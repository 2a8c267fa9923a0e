#include "tdl/sources/json/walker.h"

static struct text unescape(const struct json_walker *json, struct text text, struct buffer *copy)
{
    if (!json->tokens.has_escapes)
        return text;
    copy->length = 0;
    json_unescape(text, copy);
    json->extractor->queue.tail.failed |= copy->failed;
    return buffer_text(copy);
}

static void open_value(struct json_walker *json, enum json_token token)
{
    struct extractor *extractor = json->extractor;
    const struct open_object *outer = extractor->record;
    unsigned wants = extractor_enter(extractor, json->key, token == JSON_OBJECT ? NODE_OBJECT : NODE_ARRAY);
    if (extractor->record != outer)
        json->record = (struct record_start){true, json->text_length - json->tokens.unread.length - 1,
                                             json->tokens.lines, json->tokens.depth - 1};
    json->skipped = wants == 0;
}

static void take_token(struct json_walker *json, enum json_token token, struct text text)
{
    struct scalar value = {0};
    json->extractor->position = (int64_t)json->tokens.lines + 1;
    switch (token) {
    case JSON_KEY:
        json->key = unescape(json, text, &json->key_copy);
        return;
    case JSON_OBJECT:
    case JSON_ARRAY:
        open_value(json, token);
        return;
    case JSON_CLOSE:
        extractor_leave(json->extractor);
        json->record.is_open &= json->tokens.depth > json->record.depth;
        return;
    case JSON_STRING:
        value = scalar_of_text(SCALAR_TEXT, unescape(json, text, &json->unescaped));
        value.length = json->is_shortened ? UINT32_MAX : value.length;
        break;
    case JSON_NUMBER:
        value = scalar_of_text(SCALAR_DIGITS, text);
        break;
    case JSON_TRUE:
    case JSON_FALSE:
        value = (struct scalar){.kind = SCALAR_BOOLEAN, .integer = token == JSON_TRUE};
        break;
    default:
        break;
    }
    extractor_scalar(json->extractor, json->key, value);
}

enum json_token json_walk(struct json_walker *json, unsigned depth)
{
    for (;;) {
        struct text text;
        enum json_token token = json_next(&json->tokens, &text);
        if (token <= JSON_ENDED)
            return token;
        if (json->skipped)
            json->skipped += (token == JSON_OBJECT || token == JSON_ARRAY) - (token == JSON_CLOSE);
        else
            take_token(json, token, text);
        if (token != JSON_KEY || json->skipped)
            json->key = (struct text){"", 0};
        json->is_shortened = false;
        if (token == JSON_CLOSE && (json->tokens.depth < depth || extractor_is_full(json->extractor)))
            return token;
    }
}

void json_walker_release(struct json_walker *json)
{
    buffer_release(&json->key_copy);
    buffer_release(&json->unescaped);
}
