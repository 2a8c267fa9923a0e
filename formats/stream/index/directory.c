#include "formats/stream/index/directory.h"

#include <stdlib.h>

#include "base/array.h"
#include "formats/stream/numbers.h"
#include "model/varint.h"

enum { INDEX_VERSION = 1, STRETCH_LIMIT = 1 << 16 };

static void widen_stretch(struct stretch *stretch, const struct stretch *next)
{
    stretch->first = next->first < stretch->first ? next->first : stretch->first;
    stretch->last = next->last > stretch->last ? next->last : stretch->last;
    stretch->has_definitions |= next->has_definitions;
}

int directory_add_frame(struct directory *directory, struct stretch frame)
{
    struct stretch *stretches = directory->stretches;
    if (directory->frames_left) {
        directory->frames_left--;
        widen_stretch(&stretches[directory->stretch_count - 1], &frame);
        return 0;
    }
    if (directory->stretch_count == STRETCH_LIMIT) {
        directory->stretch_count /= 2;
        directory->doublings++;
        for (size_t i = 0; i < directory->stretch_count; i++) {
            stretches[i] = stretches[2 * i];
            widen_stretch(&stretches[i], &stretches[2 * i + 1]);
        }
    }
    if (ARRAY_RESERVE(directory->stretches, directory->stretch_capacity, directory->stretch_count + 1))
        return -1;
    directory->stretches[directory->stretch_count++] = frame;
    directory->frames_left = ((size_t)1 << directory->doublings) - 1;
    return 0;
}

void directory_encode(const struct directory *directory, struct buffer *out)
{
    put_unsigned(out, INDEX_VERSION);
    put_signed(out, directory->extent.origin);
    put_signed(out, directory->extent.first);
    put_signed(out, directory->extent.last);
    put_unsigned(out, directory->marks.count);
    put_unsigned(out, directory->offsets[1]);
    for (uint32_t mark = 1; mark <= directory->marks.count; mark++) {
        put_signed(out, directory->marks.times[mark]);
        put_unsigned(out, directory->offsets[mark + 1]);
    }
    put_unsigned(out, directory->stretch_count);
    for (size_t i = 0; i < directory->stretch_count; i++) {
        const struct stretch *stretch = &directory->stretches[i];
        put_unsigned(out, stretch->offset);
        put_unsigned(out, stretch->has_definitions);
        put_signed(out, stretch->first);
        put_signed(out, stretch->last);
    }
}

static int64_t take_time(struct cursor *cursor)
{
    int64_t time = cursor_signed(cursor);
    cursor->failed |= time < -TIME_LIMIT || time > TIME_LIMIT;
    return time;
}

bool directory_decode(struct directory *directory, struct text payload)
{
    struct cursor cursor = cursor_over(payload);
    if (cursor_unsigned(&cursor) != INDEX_VERSION)
        return false;
    directory->extent.origin = take_time(&cursor);
    directory->extent.first = take_time(&cursor);
    directory->extent.last = take_time(&cursor);
    directory->marks.count = cursor_up_to(&cursor, MARK_LIMIT);
    directory->offsets[1] = cursor_unsigned(&cursor);
    for (uint32_t mark = 1; mark <= directory->marks.count && !cursor.failed; mark++) {
        directory->marks.times[mark] = take_time(&cursor);
        directory->offsets[mark + 1] = cursor_unsigned(&cursor);
    }
    directory->stretch_count = cursor_up_to(&cursor, STRETCH_LIMIT);
    if (cursor.failed ||
        ARRAY_RESERVE(directory->stretches, directory->stretch_capacity, directory->stretch_count))
        return false;
    for (size_t i = 0; i < directory->stretch_count; i++) {
        struct stretch *stretch = &directory->stretches[i];
        stretch->offset = cursor_unsigned(&cursor);
        stretch->has_definitions = cursor_up_to(&cursor, 1);
        stretch->first = cursor_signed(&cursor);
        stretch->last = cursor_signed(&cursor);
        cursor.failed |=
            stretch->offset >= directory->offsets[1] || (i && stretch->offset <= stretch[-1].offset);
    }
    return !cursor.failed;
}

void directory_release(struct directory *directory)
{
    free(directory->stretches);
}
