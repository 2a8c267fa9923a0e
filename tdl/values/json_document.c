#include "tdl/values/json_document.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/number.h"

enum { ROOT = 1 };

/* Under the document's `key`, or as the next item of an array. Of two equal keys the last counts. Gives the
 * node's number, or 0 without memory. */
static uint32_t add_node(struct json_document *document, uint32_t parent, enum json_token token,
                         struct text text)
{
    char room[NUMBER_ROOM];
    struct text key = buffer_text(&document->key);
    if (parent && document->nodes[parent].token == JSON_ARRAY)
        key = (struct text){room, (size_t)(print_unsigned(room, document->nodes[parent].child_count) - room)};
    size_t count = document->keys.count;
    uint32_t number = document->key.failed ? 0 : names_add(&document->keys, parent, key);
    if (!number || ARRAY_RESERVE(document->nodes, document->capacity, (size_t)number + 1))
        return 0;
    struct json_node *node = &document->nodes[number], *above = &document->nodes[parent];
    if (number > count) {
        *node = (struct json_node){.parent = parent};
        if (parent) {
            *(above->child_count++ ? &document->nodes[above->last_child].next : &above->first_child) = number;
            above->last_child = number;
        }
    }
    node->token = token;
    node->text = text;
    return number;
}

static int read_nodes(struct json_document *document, struct json_reader *reader, struct error *error)
{
    uint32_t parent = 0;
    struct text text;
    for (enum json_token token; (token = json_next(reader, &text)) != JSON_ENDED;) {
        if (token == JSON_FAILED)
            return fail(error, "%s", reader->fault);
        if (token == JSON_KEY) {
            document->key.length = 0;
            json_unescape(text, &document->key);
        } else if (token == JSON_CLOSE) {
            parent = document->nodes[parent].parent;
        } else {
            uint32_t number = add_node(document, parent, token, text);
            if (!number)
                return fail_memory(error);
            parent = token == JSON_OBJECT || token == JSON_ARRAY ? number : parent;
        }
    }
    return 0;
}

int json_document_read(struct json_document *document, struct text text, uint64_t *line, struct error *error)
{
    names_release(&document->keys);
    document->source.length = 0;
    buffer_append(&document->source, text.bytes, text.length);
    struct json_reader reader = {.unread = buffer_text(&document->source)};
    int status = document->source.failed ? fail_memory(error) : read_nodes(document, &reader, error);
    *line = reader.lines + 1;
    if (status)
        json_document_release(document);
    return status;
}

static const struct json_node *find_below(const struct json_document *document, uint32_t parent,
                                          struct text path)
{
    for (size_t end = 0; end <= path.length && document->nodes[parent].child_count; end++) {
        if (end < path.length && path.bytes[end] != '.')
            continue;
        uint32_t child = names_find(&document->keys, parent, (struct text){path.bytes, end});
        if (child && end + 1 >= path.length)
            return &document->nodes[child];
        const struct json_node *found =
            child ? find_below(document, child, (struct text){path.bytes + end + 1, path.length - end - 1})
                  : NULL;
        if (found)
            return found;
    }
    return NULL;
}

const struct json_node *json_document_find(const struct json_document *document, struct text path)
{
    if (document->keys.count == 0)
        return NULL;
    return path.length ? find_below(document, ROOT, path) : &document->nodes[ROOT];
}

void json_document_release(struct json_document *document)
{
    buffer_release(&document->source);
    buffer_release(&document->key);
    names_release(&document->keys);
    free(document->nodes);
    *document = (struct json_document){0};
}
