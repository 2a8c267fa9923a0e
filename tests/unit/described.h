/* Runs a description over an input, and gives what `tdl explain` would print. */
#ifndef TESTS_UNIT_DESCRIBED_H
#define TESTS_UNIT_DESCRIBED_H

#include "base/text.h"

/* A literal with NUL bytes in it. */
#define BYTES(literal) ((struct text){(literal), sizeof(literal) - 1})

/* `body` lacks the version line. An error follows "error: ". The result lasts until the next call. */
const char *described(const char *body, struct text input);
/* The same without the lines of records: only events and the error. */
const char *described_events(const char *body, struct text input);

#endif
