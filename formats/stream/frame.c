#include "formats/stream/frame.h"

#include <zlib.h>

#include "base/bits.h"

enum { AT_TYPE = 3, AT_LENGTH = 4, AT_SERIAL = 8, AT_CHECKSUM = 12, AT_HEADER_CHECKSUM = 16 };

uint32_t frame_checksum(struct text bytes)
{
    return (uint32_t)crc32(0, (const Bytef *)bytes.bytes, (uInt)bytes.length);
}

void frame_encode(const struct frame *frame, char header[FRAME_HEADER_SIZE])
{
    memcpy(header, FRAME_MARK, sizeof FRAME_MARK);
    header[AT_TYPE] = (char)frame->type;
    store_little(header + AT_LENGTH, frame->length, 4);
    store_little(header + AT_SERIAL, frame->serial, 4);
    store_little(header + AT_CHECKSUM, frame->checksum, 4);
    store_little(header + AT_HEADER_CHECKSUM, frame_checksum((struct text){header, AT_HEADER_CHECKSUM}), 4);
}

bool frame_decode(struct frame *frame, const char header[FRAME_HEADER_SIZE])
{
    if (memcmp(header, FRAME_MARK, FRAME_MARK_SIZE) != 0 ||
        load_little(header + AT_HEADER_CHECKSUM, 4) !=
            frame_checksum((struct text){header, AT_HEADER_CHECKSUM}))
        return false;
    *frame = (struct frame){
        .type = (unsigned char)header[AT_TYPE],
        .length = (uint32_t)load_little(header + AT_LENGTH, 4),
        .serial = (uint32_t)load_little(header + AT_SERIAL, 4),
        .checksum = (uint32_t)load_little(header + AT_CHECKSUM, 4),
    };
    return true;
}

enum frame_outcome frame_peek(struct input *input, struct frame *frame, struct text *payload,
                              struct error *error)
{
    struct text view;
    if (input_peek(input, FRAME_HEADER_SIZE, &view, error))
        return FRAME_FAILED;
    if (view.length < FRAME_HEADER_SIZE)
        return FRAME_CUT_OFF;
    if (!frame_decode(frame, view.bytes) ||
        frame->length > (frame->type == FRAME_EVENTS ? EVENTS_FRAME_LIMIT : FRAME_LIMIT))
        return FRAME_DAMAGED;
    size_t size = FRAME_HEADER_SIZE + (size_t)frame->length;
    if (input_peek(input, size, &view, error))
        return FRAME_FAILED;
    if (view.length < size)
        return FRAME_CUT_OFF;
    *payload = (struct text){view.bytes + FRAME_HEADER_SIZE, frame->length};
    return frame_checksum(*payload) == frame->checksum ? FRAME_SOUND : FRAME_DAMAGED;
}
