/* Finds where the values of an array end, by their brackets alone and many bytes at a time. It checks
 * nothing. */
#ifndef TDL_SOURCES_JSON_OUTLINE_H
#define TDL_SOURCES_JSON_OUTLINE_H

#include <stdint.h>

#include "base/text.h"

struct json_outline {
    size_t length;          /* up to the end of the last object or array that is whole */
    uint64_t values, lines; /* such values, and line feeds, within that */
    bool is_closed;         /* the array around them ends in the text */
};

/* `text` starts between two values. */
struct json_outline json_outline_of(struct text text);

#endif
