/* The short way through the decoder, for lines whose cells are plain words and numbers between single
 * separators. Whatever it declines takes the general way, which gives the same records. */
#ifndef TDL_SOURCES_TEXT_PLAIN_H
#define TDL_SOURCES_TEXT_PLAIN_H

#include "tdl/sources/text/decode.h"

/* Marks the separators and line ends of the decoder's text. False if memory runs out. */
bool plain_lines_scan(struct line_decoder *decoder);
/* Decodes up to a line that is not plain, or to the limits of line_decoder_run. */
void plain_lines_take(struct line_decoder *decoder);

#endif
