/* The text of one cell as the value of its field. */
#ifndef TDL_SOURCES_TEXT_CONVERT_H
#define TDL_SOURCES_TEXT_CONVERT_H

#include "tdl/program.h"
#include "tdl/sources/text/lines.h"

enum fault {
    FAULT_NONE,
    FAULT_CONSTANT, /* the line is of another kind; every later fault is a closer fit */
    FAULT_PATTERN,
    FAULT_ABSENT,
    FAULT_EMPTY,
    FAULT_TYPE,
    FAULT_OVERFLOW,
    FAULT_AMBIGUOUS_NUMBER,
    FAULT_AMBIGUOUS_DATE,
    FAULT_QUOTE,
    FAULT_SURPLUS,
    FAULT_UNDECLARED, /* a declared layout lacks the field */
    FAULT_UNKNOWN,    /* the line is of a declared layout that no record describes */
    FAULT_HOLE,       /* the line has a run of zero bytes */
    FAULT_FATAL,      /* the error says why */
};

enum fault convert_cell(const struct notation *notation, const struct field_plan *field, struct text text,
                        struct cell *cell);

enum decimal_mark { MARK_NONE, MARK_POINT, MARK_COMMA, MARK_MAYBE_POINT, MARK_MAYBE_COMMA };

/* What a number's spelling shows of the file's habits. */
enum decimal_mark convert_find_mark(struct text text);
/* A number with no unit, with any marks. */
bool convert_is_plain(struct text text);
/* A time such as 10:30, which may be hours and minutes or minutes and seconds. */
bool convert_has_two_parts(struct text text);

#endif
