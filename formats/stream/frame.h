/* The envelope of all that a stream holds. */
#ifndef FORMATS_STREAM_FRAME_H
#define FORMATS_STREAM_FRAME_H

#include <stdint.h>

#include "io/input.h"

#define STREAM_MAGIC "\x89TVS\r\n\x1a\n"
#define FRAME_MARK "TVF"

enum {
    STREAM_MAGIC_SIZE = 8,
    STREAM_VERSION = 2,
    FRAME_MARK_SIZE = 3,
    FRAME_HEADER_SIZE = 20,
    INDEX_OFFSET_SIZE = 8
};

/* Readers skip a type that they do not know if it is a lower-case letter. */
enum frame_type {
    FRAME_OPENING = 'H',
    FRAME_DEFINITIONS = 'D',
    FRAME_EVENTS = 'E',
    FRAME_INDEX = 'i',
    FRAME_END = 'Z'
};

/* A frame is closed once it holds FRAME_TARGET_SIZE. The limits leave room for one more item. */
enum { FRAME_TARGET_SIZE = 64 << 10, EVENTS_FRAME_LIMIT = 8 << 20, FRAME_LIMIT = 80 << 20 };

struct frame {
    unsigned type;
    uint32_t length;   /* of the payload */
    uint32_t serial;   /* from 0, modulo 2^32 */
    uint32_t checksum; /* of the payload */
};

uint32_t frame_checksum(struct text bytes);
void frame_encode(const struct frame *frame, char header[FRAME_HEADER_SIZE]);
/* False if the header is damaged. */
bool frame_decode(struct frame *frame, const char header[FRAME_HEADER_SIZE]);

enum frame_outcome { FRAME_FAILED = -1, FRAME_SOUND, FRAME_DAMAGED, FRAME_CUT_OFF };

/* Shows the next frame without consuming it. */
enum frame_outcome frame_peek(struct input *input, struct frame *frame, struct text *payload,
                              struct error *error);

#endif
