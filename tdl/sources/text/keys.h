/* The fields of a record that take `key=value` cells, in any order. */
#ifndef TDL_SOURCES_TEXT_KEYS_H
#define TDL_SOURCES_TEXT_KEYS_H

#include "tdl/sources/text/decode.h"

/* Takes the rest of the line for a STEP_KEYS. */
enum fault keys_take(struct line_decoder *decoder, const struct step *step, struct cell_cursor *cursor,
                     struct cell *cells, struct mismatch *mismatch);

#endif
