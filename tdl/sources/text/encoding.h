/* Reads text as UTF-8 with line feeds and no byte-order mark. Only the mark decides the encoding. */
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

/* A 16-bit unit is given three bytes of room, and a character may have two units. */
enum { RECODER_SMALLEST_READ = 6 };

/* Fails for a file that starts with `head` and is UTF-16 that cannot be read: it has no mark, or the
 * library is left out of this build. */
MUST_CHECK int encoding_check(const char *name, struct text head, struct error *error);

MUST_CHECK int recoder_open(struct recoder *recoder, struct input *input, struct error *error);
/* As input_read. `size` is at least RECODER_SMALLEST_READ. */
MUST_CHECK ssize_t recoder_read(struct recoder *recoder, char *bytes, size_t size, struct error *error);
/* Appends what a recoder would make of a file that starts with `head`. */
void recode_head(struct text head, struct buffer *out);

#endif
