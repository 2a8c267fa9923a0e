/* Text as people save it, read as plain bytes with line feeds: no byte-order mark, no UTF-16. */
#ifndef TDL_SOURCES_TEXT_ENCODING_H
#define TDL_SOURCES_TEXT_ENCODING_H

#include "base/buffer.h"
#include "io/input.h"

enum encoding { ENCODING_BYTES, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG };

struct recoder {
    struct input *input;
    enum encoding encoding;
    bool returns_end_lines; /* as on old Macs */
};

MUST_CHECK int recoder_open(struct recoder *recoder, struct input *input, struct error *error);
/* As input_read. `size` is at least 4. */
MUST_CHECK ssize_t recoder_read(struct recoder *recoder, char *bytes, size_t size, struct error *error);
/* Appends what a recoder would make of a file that starts with `head`. */
void recode_head(struct text head, struct buffer *out);

#endif
