/* Reads JSON token by token, from text that may come in pieces. It allocates nothing, and gives numbers as
 * they are written, so that no digit is lost. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include <stdint.h>

#include "base/buffer.h"

enum json_token {
    JSON_FAILED,     /* `fault` says why, and `unread` starts at the place */
    JSON_NEEDS_MORE, /* set `unread` to a longer text that starts as it does, and call again */
    JSON_ENDED,
    JSON_OBJECT,
    JSON_ARRAY,
    JSON_CLOSE, /* of either */
    JSON_KEY,
    JSON_STRING,
    JSON_NUMBER,
    JSON_TRUE,
    JSON_FALSE,
    JSON_NULL,
};

enum { JSON_DEPTH_LIMIT = 2048 };

/* Start with the first three members set, and the others zero. */
struct json_reader {
    struct text unread;
    bool has_more; /* text will follow `unread` */
    /* Takes what tracers write for JSON: values one after another, an array at the top that lacks its commas
     * or its end, a comma before a closing bracket, control characters in strings, and NaN and infinities, as
     * null. */
    bool is_lenient;

    bool has_escapes; /* the latest key or string */
    size_t scanned;   /* of a string that needs more, the part that ends with a whole character or escape */
    uint64_t lines_before_value; /* at the top */
    uint64_t lines;              /* line feeds so far */
    const char *fault;
    unsigned depth;
    enum { AT_VALUE, AT_FIRST_ITEM, AT_KEY, AT_COLON, AFTER_VALUE } state;
    bool in_object[JSON_DEPTH_LIMIT + 1];
};

/* `text` is a number, or a key or a string with its escapes and without its quotes. It points into `unread`.
 */
enum json_token json_next(struct json_reader *reader, struct text *text);
/* Appends the text of a key or a string in UTF-8. Half of a surrogate pair becomes U+FFFD. */
void json_unescape(struct text text, struct buffer *out);

#endif
