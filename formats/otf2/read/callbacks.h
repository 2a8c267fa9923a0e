/* Reads the fields of records.def as the parameters and the body of a callback. Include it right
 * before records.def, which undefines the field macros; so it has no guard.
 *
 * Each field becomes ((its parameter), (its statement)). Two macros that call each other then walk
 * the sequence of these, and the name that is left over at its end is turned into nothing. */
#include "formats/otf2/read/cells.h"

#define FIELD(form, name) ((, form##_argument name), (*out++ = cell_of_##form(page, name);))
#define WORD(vocabulary, name) ((, uint8_t name), (*out++ = cell_of_word(page, &vocabulary##_words, name);))
#define ARGUMENT(type, name) ((, type name), ())
#define DERIVED(type, name, cell) ((), (*out++ = (cell);))
#define LIST DERIVED

#if OTF2_VERSION_MAJOR >= 3
#define FIELD_3 FIELD
#define DEFINITION_3 DEFINITION
#define EVENT_3 EVENT
#else
#define FIELD_3(form, name) ((), (*out++ = missing_cell();))
#define DEFINITION_3(...)
#define EVENT_3(...)
#endif

#if OTF2_VERSION_MAJOR * 100 + OTF2_VERSION_MINOR >= 302
#define EVENT_3_2 EVENT
#else
#define EVENT_3_2(...)
#endif

#define UNWRAP(...) __VA_ARGS__
#define PASTE_END(...) __VA_ARGS__##_END
#define FINISH(...) PASTE_END(__VA_ARGS__)

/* Each with a comma before it. */
#define PARAMETERS(fields) FINISH(PARAMETER_A fields)
#define PARAMETER_A(parameter, statement) UNWRAP parameter PARAMETER_B
#define PARAMETER_B(parameter, statement) UNWRAP parameter PARAMETER_A
#define PARAMETER_A_END
#define PARAMETER_B_END

/* They put a cell for each field at `out`, with the help of `page`. */
#define STATEMENTS(fields) FINISH(STATEMENT_A fields)
#define STATEMENT_A(parameter, statement) UNWRAP statement STATEMENT_B
#define STATEMENT_B(parameter, statement) UNWRAP statement STATEMENT_A
#define STATEMENT_A_END
#define STATEMENT_B_END
