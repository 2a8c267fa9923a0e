/* What the parts of the compiler share. It checks names and types as it goes. */
#ifndef TDL_COMPILER_COMPILER_H
#define TDL_COMPILER_COMPILER_H

#include "tdl/machine/functions.h"
#include "tdl/program.h"

/* The columns of a list. One of plain items has a single column with no name. */
struct shape {
    size_t width;
    const char **names;
    unsigned *types;
    const struct shape *row; /* of the column that is a row, if there is one */
};

struct operand {
    uint32_t reg;
    unsigned type;
    const struct shape *shape; /* of a list or a row, which never travel where it would be unknown */
    bool constant;
    bool temporary; /* no name refers to its register */
    bool is_digits; /* text from a group that matches only numbers */
};

enum symbol_kind { SYMBOL_REGISTER, SYMBOL_VARIABLE, SYMBOL_TABLE, SYMBOL_PROCEDURE, SYMBOL_ROW };

/* Columns of a row and parts of a field are symbols too, named "row.column". */
struct symbol {
    const char *name;
    enum symbol_kind kind;
    struct operand operand;
    uint32_t index; /* a table's number, or a variable's register */
    const struct declaration *declaration;
    struct symbol *next;
};

/* Jumps that wait for their target, linked through it. 0 is none. */
typedef uint32_t jumps;

/* A `within` or an `at` block, which must be left properly by a jump out of it. */
struct enclosure {
    const char *leave; /* a command */
    uint32_t saved;
    struct enclosure *outer;
};

struct exit {
    jumps jumps;
    struct enclosure *enclosure;
};

struct expansion {
    const struct declaration *declaration;
    struct exit done;
    struct operand result;
    struct expansion *outer;
};

/* What is in force at a point of the code. Blocks save and restore parts of it. */
struct context {
    struct symbol *locals;
    struct symbol *fields, *outer_fields; /* of a binary record; the outer ones are of enclosing loops */
    struct exit *leave_loop, *next_turn, *stop;
    struct expansion *procedure;
    struct enclosure *enclosure;
    uint32_t clear_groups, clear_fields; /* OP_CLEAR instructions to add registers to */
    uint32_t met_rule;                   /* the register that a true `when` sets, if any */
    /* In an aligned record, the registers of its offset and of the largest alignment so far. */
    uint32_t struct_start, struct_alignment;
    bool reading, conditional, bounded;
};

struct compiler {
    struct diagnostics *diagnostics;
    struct program *program;
    const struct compile_options *options;
    size_t instruction_capacity, register_capacity;
    struct place place; /* of what is being compiled */
    unsigned depth;
    bool is_copy; /* of a built-in description, and so no place to look for mistakes */

    const struct declaration **declarations; /* those in force, with overrides applied */
    size_t declaration_count;
    struct symbol *globals, *kept;
    struct source_plan *source;
    struct expansion *expansions; /* of procedures and records, to refuse recursion */
    struct context context;
    struct switch_case *cases;
};

/* Where a `switch` goes for one literal; the tables of these are filled at the start. */
struct switch_case {
    uint32_t table, target;
    struct cell literal;
    struct switch_case *next;
};

#define COMPILER_NEW(compiler, type, count)                                                                  \
    ((type *)diagnostics_allocate((compiler)->diagnostics, (count) * sizeof(type)))

/* code.c: instructions and registers */
struct program *compiler_run(const struct description *description, const struct compile_options *options,
                             void (*compile)(struct compiler *, void *), void *context, struct error *error);
void compiler_descend(struct compiler *compiler);
uint32_t code_here(const struct compiler *compiler);
uint32_t code_add(struct compiler *compiler, struct instruction instruction);
void code_jump(struct compiler *compiler, struct instruction instruction, jumps *pending);
void code_land(struct compiler *compiler, jumps pending);
void code_exit(struct compiler *compiler, struct exit *exit);
void code_clear(struct compiler *compiler, uint32_t instruction, uint32_t first, uint32_t count);
void code_move(struct compiler *compiler, uint32_t to, uint32_t from);
uint32_t code_registers(struct compiler *compiler, size_t count);
uint32_t code_table(struct compiler *compiler);
struct operand code_temporary(struct compiler *compiler, unsigned type);
struct operand code_constant(struct compiler *compiler, struct cell value);
struct operand code_arithmetic(struct compiler *compiler, enum operation operation, struct operand a,
                               struct operand b);
struct operand code_call(struct compiler *compiler, const struct function *function,
                         const struct operand *arguments, size_t count, const void *detail);
/* A command with up to two arguments; pass `missing_operand` for the others. */
struct operand code_command(struct compiler *compiler, const char *name, struct operand first,
                            struct operand second, const void *detail);
struct pattern *code_pattern(struct compiler *compiler, const struct expression *pattern, unsigned flags);

extern const struct operand missing_operand, unknown_operand;

/* scope.c: names */
struct symbol *scope_add(struct compiler *compiler, struct symbol **list, const char *name,
                         enum symbol_kind kind);
void scope_bind(struct compiler *compiler, struct symbol **list, const char *name, struct operand operand);
void scope_bind_row(struct compiler *compiler, const char *name, const struct shape *shape, uint32_t first);
struct symbol *scope_search(struct symbol *list, const char *name);
const struct symbol *scope_find(const struct compiler *compiler, const char *name);
void scope_refuse(struct compiler *compiler, struct place place, const char *what, const char *name);
const struct declaration *scope_record(const struct compiler *compiler, const char *name);
/* The variable that holds "RECORD.field". */
uint32_t scope_kept(struct compiler *compiler, const char *record, const char *field);
/* Starts on a procedure or a record, with no local names. False, after an error, if that would recurse. */
bool scope_expand(struct compiler *compiler, struct expansion *expansion);

/* types.c */
unsigned type_of_cell(const struct cell *cell);
const char *type_name(unsigned type);
/* False after an error. */
bool type_expect(struct compiler *compiler, struct operand operand, unsigned type, struct place place,
                 const char *what);
unsigned type_of_arithmetic(struct compiler *compiler, enum operation operation, struct operand a,
                            struct operand b);
void type_check_comparison(struct compiler *compiler, struct operand a, struct operand b);
/* Checks a comparison with a literal, which becomes the current place. */
void type_check_literal(struct compiler *compiler, struct operand operand, const struct expression *literal);
void type_merge(struct compiler *compiler, struct operand *into, struct operand other);
struct shape *shape_create(struct compiler *compiler, size_t width, unsigned type);
/* The column of that name, or the width after an error. */
size_t shape_find(struct compiler *compiler, const struct shape *shape, const char *name, struct place place);
struct shape *shape_of_pattern(struct compiler *compiler, const struct pattern *pattern);

/* expressions */
struct operand compile_expression(struct compiler *compiler, const struct expression *expression);
/* Anything but a list, if `type` is TYPE_ANY. */
struct operand compile_typed(struct compiler *compiler, const struct expression *expression, unsigned type,
                             const char *what);
/* The same with TYPE_ANY. The second is for what goes into a variable or a table. */
struct operand compile_single(struct compiler *compiler, const struct expression *expression);
struct operand compile_stored(struct compiler *compiler, const struct expression *expression);
/* As compile_typed, for a value that is used at once: a variable is not copied, unless `may_change`. */
struct operand compile_fleeting(struct compiler *compiler, const struct expression *expression, unsigned type,
                                const char *what, bool may_change);
/* Whether any of a list of expressions might assign a variable. */
bool calls_procedure(const struct compiler *compiler, const struct expression *expression);
/* Jumps when the condition's truth equals `when`. */
void compile_branch(struct compiler *compiler, const struct expression *condition, bool when, jumps *pending);
struct operand compile_call(struct compiler *compiler, const struct expression *call);
struct operand compile_name(struct compiler *compiler, const struct expression *name);
struct operand compile_member(struct compiler *compiler, const struct expression *member);
struct operand compile_index(struct compiler *compiler, const struct expression *index);
struct operand compile_new(struct compiler *compiler, const struct expression *expression);
struct operand compile_list(struct compiler *compiler, const struct expression *list);
struct operand compile_mapping(struct compiler *compiler, const struct expression *mapping);
void compile_assignment(struct compiler *compiler, const struct statement *statement);
void compile_property_assignment(struct compiler *compiler, const struct statement *statement);
struct operand compile_property(struct compiler *compiler, const struct expression *member);
/* The old value after += or -=. What is missing counts from 0. */
struct operand compile_update(struct compiler *compiler, const struct statement *statement,
                              struct operand old, struct operand change);

/* table.c */
/* NULL for a table of single values. */
struct shape *shape_of_table(struct compiler *compiler, const struct declaration *table);
struct operand compile_entry(struct compiler *compiler, const struct symbol *table,
                             const struct expression *keys);
struct operand compile_field(struct compiler *compiler, struct operand row, const struct expression *member);
/* `entry` is the statement's target, or the row whose field that is. */
void compile_entry_assignment(struct compiler *compiler, const struct statement *statement,
                              const struct expression *entry);
struct operand compile_lookup(struct compiler *compiler, uint32_t table, const struct operand *keys,
                              size_t count);
void compile_put(struct compiler *compiler, uint32_t table, struct operand key, struct operand value);
/* For the finished program, while each entry's code has a single OP_END: sets `shares_text` where it is safe.
 */
void share_table_text(struct compiler *compiler);
/* The table that an expression names, or NULL. */
const struct symbol *named_table(const struct compiler *compiler, const struct expression *expression);

/* statements */
void compile_block(struct compiler *compiler, const struct statement *statements);
/* Compiles one statement, or a run of binary fields, and returns the statement after it. */
const struct statement *compile_statement(struct compiler *compiler, const struct statement *statement);
void compile_loop(struct compiler *compiler, const struct statement *statement);
void compile_attach_loop(struct compiler *compiler, const struct statement *statement);
void compile_event(struct compiler *compiler, const struct event_syntax *event);
void compile_attachments(struct compiler *compiler, const struct pair *fields);
/* The rules for a record, or for "begin", "file" or "end". False if there are none. `is_used` says that the
 * record serves a purpose even if it meets none. */
bool compile_rules(struct compiler *compiler, const char *name, bool is_used);
/* Whether a list of statements has one of the kinds whose bits are set, at any depth. */
bool statements_have(const struct statement *statement, unsigned kinds);

/* mistakes.c: warnings, and code that counts what would go wrong in silence. Built-in descriptions get
 * neither. */
bool mistakes_are_sought(const struct compiler *compiler, struct place place);
/* Whether a group matches nothing but numbers. */
bool group_is_digits(const struct expression *pattern, const char *name);
/* An `and` or an `or`. */
void check_conditions(struct compiler *compiler, const struct expression *joint);
/* `a` and `b` are the values of `left` and `right`. */
void check_text_use(struct compiler *compiler, enum text_use use, const struct expression *left,
                    struct operand a, const struct expression *right, struct operand b);
/* Before a place that drops a missing value. */
void check_converted(struct compiler *compiler, const struct expression *expression, struct operand value);
void check_key(struct compiler *compiler, const struct symbol *table, struct place place, struct operand key);
void check_date_wraps(struct compiler *compiler, const struct field_syntax *field, struct operand date);
void check_readings(struct compiler *compiler, const struct event_syntax *event);

/* copies.c: recognises saved copies of built-in descriptions */
bool copy_yields_to_mpi(const struct compiler *compiler);
bool copy_leaves_out_on_purpose(const struct compiler *compiler);

/* records */
/* For a text or a structured source. */
void compile_records(struct compiler *compiler, struct source_plan *source);
void compile_paths(struct compiler *compiler, struct source_plan *source);
void compile_library_source(struct compiler *compiler, struct source_plan *source);
void compile_binary_source(struct compiler *compiler, struct source_plan *source);
void compile_reading(struct compiler *compiler, const struct statement *statement);
/* Compiles a run of fields, and returns the statement after it. */
const struct statement *compile_binary_fields(struct compiler *compiler, const struct statement *first);
/* Names a field that is in `operand`, and what its token or flags give. */
void field_define(struct compiler *compiler, const struct field_syntax *field, struct operand operand);
/* Turns a time that was read as ticks into nanoseconds, once the fields that it may need are there. */
void field_finish_time(struct compiler *compiler, const struct field_syntax *field);
bool field_needs_machine(const struct field_syntax *field);
/* What follows a record's fields: keeping those that others mention, and the rules. False if nothing uses it.
 */
bool record_finish(struct compiler *compiler, const char *name);

#endif
