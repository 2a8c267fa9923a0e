/* Text from a trace, made harmless for the place where it goes. Each call appends to a buffer.
 * A byte that is not part of valid UTF-8 is taken as Latin-1. */
#ifndef BASE_ESCAPE_H
#define BASE_ESCAPE_H

#include <stdint.h>

#include "base/buffer.h"

/* The character at offset *at, which is below the length and moves past it. */
uint32_t text_next_character(struct text text, size_t *at);

void append_utf8(struct buffer *out, uint32_t character);

/* Whether it is a control or changes the layout, so that escape_terminal spells it out. */
bool character_is_invisible(uint32_t character);

/* UTF-8 on one line, with controls and changes of direction spelled out: \n, \x1b, \u202e. */
void escape_terminal(struct buffer *out, struct text text);
/* A whole cell in UTF-8, quoted if need be. An apostrophe goes before what a spreadsheet would
 * take for a formula. Controls are spelled out, so a row stays one line. */
void escape_csv(struct buffer *out, struct text text);
/* The same for a table of data, which can be read back: line feeds and tabs stay, inside quotes, and a cell
 * that begins with an apostrophe gets a second. */
void escape_csv_data(struct buffer *out, struct text text);
/* A string with its quotes, in UTF-8. It is also safe inside an HTML script element. */
void escape_json(struct buffer *out, struct text text);
/* One word for a POSIX shell, in printable UTF-8 on one line. Every byte arrives but final newlines. */
void escape_shell(struct buffer *out, struct text text);
/* For a line of a trace file: controls become blanks, and all other bytes stay as they are. */
void escape_label(struct buffer *out, struct text text);

#endif
