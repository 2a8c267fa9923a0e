/* Marks where the bytes of two sets lie in a text, with vector instructions where the processor has them. */
#ifndef BASE_SCAN_H
#define BASE_SCAN_H

#include <stdbool.h>

#include "base/bits.h"

enum { SCAN_BLOCK = 64, SCAN_MEMBER_LIMIT = 8 };

/* Each member has a bit of its own, which both halves of its byte must look up. Zeroed, both sets are empty.
 */
struct byte_sets {
    uint8_t low[16], high[16];
    uint8_t members[2]; /* the bits of each set */
    unsigned count;
};

/* The sets have at most SCAN_MEMBER_LIMIT additions in all. */
void byte_sets_add(struct byte_sets *sets, char byte, bool to_first, bool to_second);

/* The bytes of marks for a text, with those that follow its end. */
static inline size_t scan_size(size_t length)
{
    return (length / SCAN_BLOCK + 3) * (SCAN_BLOCK / 8);
}

/* Writes a bit for each byte, the first one lowest. All bits past the text's end are set. */
void scan_bytes(const struct byte_sets *sets, const char *text, size_t length, char *first, char *second);
/* The same without vectors, for tests. */
void scan_bytes_portably(const struct byte_sets *sets, const char *text, size_t length, char *first,
                         char *second);

/* At least 57 marks, from that of the byte at `offset` on. */
static inline uint64_t scan_marks_at(const char *marks, size_t offset)
{
    return load_little(marks + offset / 8, 8) >> offset % 8;
}

/* The first marked byte from `offset` on. */
static inline size_t scan_next(const char *marks, size_t offset)
{
    enum { STRIDE = 56 };
    for (;; offset += STRIDE) {
        uint64_t found = scan_marks_at(marks, offset);
        if (found)
            return offset + trailing_zeros(found);
    }
}

#endif
