#include "tdl/sources/json/outline.h"

#include "base/scan.h"

enum { SLAB = 4096, MARKS_SIZE = SLAB / 8 + 3 * SCAN_BLOCK / 8 };
enum { QUOTES, BACKSLASHES, OPENINGS, CLOSINGS, LINE_FEEDS, UNUSED, MARK_KINDS };

struct outliner {
    struct json_outline outline;
    uint64_t lines;
    uint64_t in_string; /* all ones or none */
    bool is_escaped;    /* the next byte */
    size_t depth;
};

static uint64_t find_escaped(struct outliner *outliner, uint64_t backslashes)
{
    uint64_t escaped = outliner->is_escaped;
    outliner->is_escaped = false;
    for (backslashes &= ~escaped; backslashes;) {
        uint64_t first = backslashes & (0 - backslashes);
        outliner->is_escaped = first >> 63;
        escaped |= first << 1;
        backslashes &= ~(first | first << 1);
    }
    return escaped;
}

/* Each bit becomes the parity of those up to it. */
static uint64_t find_strings(struct outliner *outliner, uint64_t quotes)
{
    for (unsigned shift = 1; shift < 64; shift *= 2)
        quotes ^= quotes << shift;
    quotes ^= outliner->in_string;
    outliner->in_string = 0 - (quotes >> 63);
    return quotes;
}

/* `valid` has the bits of the block that lie within the text. */
static void outline_block(struct outliner *outliner, const uint64_t marks[MARK_KINDS], uint64_t valid,
                          size_t offset)
{
    uint64_t outside =
        valid & ~find_strings(outliner, marks[QUOTES] & ~find_escaped(outliner, marks[BACKSLASHES]));
    for (uint64_t left = (marks[OPENINGS] | marks[CLOSINGS]) & outside; left; left &= left - 1) {
        unsigned at = trailing_zeros(left);
        if (marks[OPENINGS] >> at & 1) {
            outliner->depth++;
        } else if (outliner->depth == 0) {
            outliner->outline.is_closed = true;
            return;
        } else if (--outliner->depth == 0) {
            outliner->outline.length = offset + at + 1;
            outliner->outline.values++;
            outliner->outline.lines = outliner->lines + count_ones(marks[LINE_FEEDS] << (63 - at));
        }
    }
    outliner->lines += count_ones(marks[LINE_FEEDS]);
}

struct json_outline json_outline_of(struct text text)
{
    static const char *const members[MARK_KINDS] = {"\"", "\\", "{[", "}]", "\n", ""};
    struct byte_sets sets[MARK_KINDS / 2] = {0};
    for (size_t kind = 0; kind < MARK_KINDS; kind++)
        for (const char *byte = members[kind]; *byte; byte++)
            byte_sets_add(&sets[kind / 2], *byte, kind % 2 == 0, kind % 2 == 1);
    struct outliner outliner = {0};
    for (size_t start = 0; start < text.length && !outliner.outline.is_closed; start += SLAB) {
        size_t length = text.length - start < SLAB ? text.length - start : SLAB;
        char slab[MARK_KINDS][MARKS_SIZE];
        for (size_t i = 0; i < MARK_KINDS / 2; i++)
            scan_bytes(&sets[i], text.bytes + start, length, slab[2 * i], slab[2 * i + 1]);
        for (size_t at = 0; at < length && !outliner.outline.is_closed; at += SCAN_BLOCK) {
            uint64_t marks[MARK_KINDS];
            for (size_t kind = 0; kind < UNUSED; kind++)
                marks[kind] = load_little(slab[kind] + at / 8, 8);
            outline_block(&outliner, marks,
                          length - at < SCAN_BLOCK ? (UINT64_C(1) << (length - at)) - 1 : UINT64_MAX,
                          start + at);
        }
    }
    return outliner.outline;
}
