/* Shows the tokens of JSON to an extractor. */
#ifndef TDL_SOURCES_JSON_WALKER_H
#define TDL_SOURCES_JSON_WALKER_H

#include "base/json.h"
#include "tdl/sources/structured/extractor.h"

/* Where a record began. */
struct record_start {
    bool is_open;
    size_t offset; /* in the buffer */
    uint64_t lines;
    unsigned depth;
};

struct json_walker {
    struct extractor *extractor;
    struct json_reader tokens;
    size_t text_length; /* of the buffer that the unread text is the end of */

    struct text key; /* of the value that comes next */
    struct buffer key_copy, unescaped;
    unsigned skipped;  /* levels within a value that is not wanted */
    bool is_shortened; /* the string that comes next has lost its start */
    struct record_start record;
};

/* Gives the token at which it has stopped: one that is no part of a value, or a closing bracket that leaves
 * fewer than `depth` levels open or the extractor full. */
enum json_token json_walk(struct json_walker *json, unsigned depth);
void json_walker_release(struct json_walker *json);

#endif
