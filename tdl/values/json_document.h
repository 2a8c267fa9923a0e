/* A JSON text that is small enough to hold, indexed so that any path is found at once. Zeroed, it is empty.
 */
#ifndef TDL_VALUES_JSON_DOCUMENT_H
#define TDL_VALUES_JSON_DOCUMENT_H

#include "base/error.h"
#include "base/json.h"
#include "base/names.h"

struct json_node {
    enum json_token token;
    uint32_t parent, first_child, last_child, next, child_count; /* 0 is none */
    struct text text;                                            /* as json_next gives it */
};

struct json_document {
    struct buffer source;
    struct names keys; /* and indexes, within the scope of their parent; numbered as the nodes are */
    struct json_node *nodes;
    size_t capacity;
    struct buffer key;
};

/* Replaces the content with a copy of `text`. After an error it is empty, and `line` counts from 1. */
MUST_CHECK int json_document_read(struct json_document *document, struct text text, uint64_t *line,
                                  struct error *error);
/* The node at a path such as "cpus.0.index", whose keys may hold dots themselves; or NULL. */
const struct json_node *json_document_find(const struct json_document *document, struct text path);
void json_document_release(struct json_document *document);

#endif
