/* What OP_CALL runs: the functions of the language, and the statements too rare for an opcode. */
#ifndef TDL_MACHINE_FUNCTIONS_H
#define TDL_MACHINE_FUNCTIONS_H

#include "tdl/program.h"

struct machine;

/* `result` starts out missing. */
typedef int function_body(struct machine *machine, const struct cell *arguments, struct cell *result);

/* What keeps a helper from calling a function as it is; see speculation.h. One that makes or changes
 * definitions asks machine_will_define first. */
enum effect {
    EFFECT_NONE,
    EFFECT_READS_TABLE, /* its first argument */
    EFFECT_CHANGES_TABLE,
    EFFECT_REPORTS,
    EFFECT_READS_POSITION,
    EFFECT_IN_ORDER, /* it uses state that only the machine itself has */
};

/* A letter for each parameter, with `|` before the optional ones and `*` to repeat the last:
 *     t  text, which a number is turned into    i  an integer    n  a number or a time
 *     c  a container, or a thread's key         h  a channel     l  a list    s  text or a list
 *     a  anything but a list                    T  a table       P  a pattern, as the call's detail
 * A missing argument makes the result missing, unless it is optional or its letter is
 *     A  anything, as it is. */
struct function {
    const char *name, *parameters;
    unsigned type; /* of the result; a list holds text, or the groups of the pattern */
    function_body *run;
    enum effect effect;
};

/* Each ends with a NULL name. Descriptions call these by name. */
extern const struct function text_functions[], list_functions[], number_functions[], model_functions[],
    setting_functions[], json_functions[];
/* The compiler alone uses these. */
extern const struct function language_commands[], report_commands[], property_commands[], binary_commands[],
    layout_commands[], mistake_commands[];

/* NULL if there is none. */
const struct function *function_find(const char *name);
const struct function *command_find(const char *name);
void functions_suggest(struct suggestion *suggestion);
/* The letter of parameter `index`, or 0 if there is none. */
char function_parameter(const struct function *function, size_t index, bool *optional);

/* What OP_CHECK_TEXT does once one of the two is text. */
void count_numbers_in_text(struct machine *machine, const struct instruction *at);

/* Completes a call whose function and sources are set. */
void function_prepare(struct call *call);
bool call_is_constant(const struct program *program, const struct call *call);
MUST_CHECK int function_call(struct machine *machine, const struct call *call, struct cell *result);

#endif
