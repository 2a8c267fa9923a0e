/* Writes the JSON that the page reads. */
#ifndef VIEW_JSON_H
#define VIEW_JSON_H

#include "base/buffer.h"
#include "base/report.h"

/* Begins a member, or with a NULL key an item, after a comma unless it is the first. */
void add_key(struct buffer *out, const char *key);
/* A bracket, or a word of JSON. */
void add_raw(struct buffer *out, const char *key, const char *text);
void add_flag(struct buffer *out, const char *key, bool flag);
void add_string(struct buffer *out, const char *key, const char *text);
/* The page reads back the very same double. */
void add_number(struct buffer *out, const char *key, double number);
void add_numbers(struct buffer *out, const char *key, const double *numbers, size_t count);
/* The member "notes". */
void add_notes(struct buffer *out, const struct report *report, bool with_routine);

#endif
