/* Walks runs of an array's values on the workers. A piece that turns out otherwise than its outline said, as
 * with damage, is given back with all that follow it, and then walked in order. */
#ifndef TDL_SOURCES_JSON_PIECES_H
#define TDL_SOURCES_JSON_PIECES_H

#include "base/job_queue.h"
#include "tdl/sources/json/outline.h"
#include "tdl/sources/json/walker.h"

/* The text just before a piece, which recovery from damage looks at. */
struct line_lead {
    size_t length;
    bool starts_line;
};

/* Zeroed, it has no room for any. */
struct json_pieces {
    struct job_queue jobs;
    uint64_t values, lines; /* in those that are not collected */
};

/* Stays zeroed if there is one thread. -1 when memory runs out. */
MUST_CHECK int json_pieces_init(struct json_pieces *pieces, const struct run *run);
void json_pieces_release(struct json_pieces *pieces);

/* While there are pieces, `json` stays at the start of the oldest, but its unread text follows the newest.
 * Fails when memory runs out. */
MUST_CHECK int json_pieces_add(struct json_pieces *pieces, struct json_walker *json,
                               struct json_outline outline, struct line_lead lead);
/* Moves `json` past the oldest. If that fails, it appends the text of all pieces to `unwalked`, after the
 * oldest's `lead`. */
bool json_pieces_collect(struct json_pieces *pieces, struct json_walker *json, struct buffer *unwalked,
                         struct line_lead *lead);

#endif
