/* The text form: a line an event, as travert-text(5) specifies. text.tdl reads it back. */
#ifndef FORMATS_TEXT_TEXT_H
#define FORMATS_TEXT_TEXT_H

#include "formats/write.h"

MUST_CHECK int write_text(struct source *source, const struct write_options *options, struct error *error);

#endif
