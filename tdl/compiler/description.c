/* Compiles a description's declarations into a program. */
#include "tdl/syntax/description.h"
#include "tdl/compiler/compiler.h"
#include "tdl/sources/structured/kinds.h"

enum { DECLARATION_LIMIT = 20000 };

static bool is_named(const struct declaration *declaration)
{
    return (declaration->kind >= DECLARATION_CHANNEL && declaration->kind <= DECLARATION_PROCEDURE) ||
           declaration->kind == DECLARATION_RECORD;
}

static void admit(struct compiler *compiler, const struct declaration *declaration)
{
    /* Records have names of their own; all other declarations share one set. */
    size_t slot = is_named(declaration) ? 0 : compiler->declaration_count;
    for (; slot < compiler->declaration_count; slot++) {
        const struct declaration *other = compiler->declarations[slot];
        if (is_named(other) &&
            (other->kind == DECLARATION_RECORD) == (declaration->kind == DECLARATION_RECORD) &&
            strcmp(other->name, declaration->name) == 0)
            break;
    }
    bool replaces = slot < compiler->declaration_count;
    if (replaces && !declaration->overrides)
        diagnose(compiler->diagnostics, declaration->place,
                 "`%s` is already declared at %s:%u; write `override` to replace it", declaration->name,
                 compiler->declarations[slot]->place.script->name, compiler->declarations[slot]->place.line);
    if (!replaces && declaration->overrides && is_named(declaration))
        diagnose(compiler->diagnostics, declaration->place, "there is no `%s` above to override",
                 declaration->name);
    if (slot == DECLARATION_LIMIT) {
        diagnose(compiler->diagnostics, declaration->place, "a description may have at most %d declarations",
                 DECLARATION_LIMIT);
        diagnostics_give_up(compiler->diagnostics);
    }
    compiler->declarations[slot] = declaration;
    compiler->declaration_count += !replaces;
}

static void admit_all(struct compiler *compiler, const struct declaration *declaration)
{
    for (; declaration; declaration = declaration->next) {
        if (declaration == compiler->options->dialect)
            admit_all(compiler, declaration->members);
        else if (declaration->kind != DECLARATION_DIALECT && declaration->kind != DECLARATION_EXAMPLE)
            admit(compiler, declaration);
    }
}

static void declare_global(struct compiler *compiler, const struct declaration *declaration)
{
    struct symbol *symbol = scope_add(compiler, &compiler->globals, declaration->name, SYMBOL_REGISTER);
    symbol->declaration = declaration;
    if (declaration->kind == DECLARATION_PROCEDURE) {
        symbol->kind = SYMBOL_PROCEDURE;
    } else if (declaration->kind == DECLARATION_TABLE) {
        symbol->kind = SYMBOL_TABLE;
        symbol->index = code_table(compiler);
        symbol->operand.shape = shape_of_table(compiler, declaration);
    } else if (declaration->kind == DECLARATION_VAR) {
        symbol->kind = SYMBOL_VARIABLE;
        symbol->index = code_registers(compiler, 1);
    } else {
        symbol->operand.reg = code_registers(compiler, 1);
        symbol->operand.type = declaration->kind == DECLARATION_CHANNEL ? TYPE_CHANNEL : TYPE_ANY;
    }
}

static void initialise_global(struct compiler *compiler, const struct declaration *declaration)
{
    struct symbol *symbol = scope_search(compiler->globals, declaration->name);
    compiler->context = (struct context){0};
    for (const struct pair *entry = declaration->entries; entry; entry = entry->next) {
        struct operand value = compile_stored(compiler, entry->value);
        compile_put(compiler, symbol->index, code_constant(compiler, entry->key->literal), value);
    }
    if (!declaration->value)
        return;
    struct operand value = compile_stored(compiler, declaration->value);
    if (declaration->kind == DECLARATION_VAR) {
        code_add(compiler, (struct instruction){.opcode = OP_STORE, .a = symbol->index, .b = value.reg});
        return;
    }
    code_move(compiler, symbol->operand.reg,
              code_command(compiler, "keep", value, missing_operand, NULL).reg);
    symbol->operand.type = value.type;
}

static void reset_for_process(struct compiler *compiler, const struct declaration *declaration)
{
    if (!declaration->is_per_process)
        return;
    const struct declaration *source =
        description_main_source(compiler->program->description, compiler->options->dialect);
    if (source && source->source->kind != SOURCE_LIBRARY)
        diagnose(compiler->diagnostics, declaration->place,
                 "only an archive is read `per process`; use a table that has the process as a key");
    if (declaration->value && declaration->value->kind != EXPRESSION_LITERAL)
        diagnose(compiler->diagnostics, declaration->value->place,
                 "a variable that is `per process` starts as a literal, such as 0 or false");
    initialise_global(compiler, declaration);
}

static void for_each_global(struct compiler *compiler,
                            void (*visit)(struct compiler *, const struct declaration *), unsigned kinds)
{
    for (size_t i = 0; i < compiler->declaration_count; i++) {
        compiler->place = compiler->declarations[i]->place;
        if (kinds >> compiler->declarations[i]->kind & 1)
            visit(compiler, compiler->declarations[i]);
    }
}

static uint32_t compile_phase(struct compiler *compiler, const char *name)
{
    uint32_t entry = code_here(compiler);
    compiler->source = NULL;
    compiler->context = (struct context){0};
    compile_rules(compiler, name, true);
    code_add(compiler, (struct instruction){.opcode = OP_END});
    return entry;
}

static const struct record_library *find_library(struct compiler *compiler, const struct declaration *source)
{
    const struct record_library *const *libraries = compiler->options->libraries;
    for (size_t i = 0; libraries && libraries[i]; i++)
        if (strcmp(libraries[i]->name, source->source->library) == 0)
            return libraries[i];
    struct suggestion suggestion = {.word = source->source->library};
    suggestion_offer(&suggestion, "text");
    suggestion_offer(&suggestion, "binary");
    for (const struct structure_kind *kind = structure_kinds; kind->name; kind++)
        suggestion_offer(&suggestion, kind->name);
    for (size_t i = 0; libraries && libraries[i]; i++)
        suggestion_offer(&suggestion, libraries[i]->name);
    diagnose(compiler->diagnostics, source->place, "no source `%s`%s", suggestion.word,
             suggestion_hint(&suggestion));
    diagnostics_give_up(compiler->diagnostics);
}

static void compile_source(struct compiler *compiler, const struct declaration *declaration)
{
    struct source_plan *source = &compiler->program->sources[compiler->program->source_count++];
    source->declaration = declaration;
    compiler->source = source;
    compiler->place = declaration->place;
    if (declaration->source->kind == SOURCE_TEXT || declaration->source->structure) {
        compile_records(compiler, source);
    } else if (declaration->source->kind == SOURCE_BINARY) {
        compile_binary_source(compiler, source);
    } else {
        source->library = find_library(compiler, declaration);
        compile_library_source(compiler, source);
    }
}

static void compile_sources(struct compiler *compiler)
{
    const struct declaration *main_source = NULL;
    compiler->program->sources = COMPILER_NEW(compiler, struct source_plan, compiler->declaration_count);
    for (size_t i = 0; i < compiler->declaration_count; i++) {
        const struct declaration *declaration = compiler->declarations[i];
        if (declaration->kind != DECLARATION_SOURCE)
            continue;
        if (declaration->name)
            compile_source(compiler, declaration);
        else if (main_source && !declaration->overrides)
            diagnose(compiler->diagnostics, declaration->place,
                     "there is a main source already; name this one, as in `source labels text`");
        else
            main_source = declaration;
    }
    if (main_source) {
        compile_source(compiler, main_source);
        return;
    }
    diagnose(compiler->diagnostics, (struct place){compiler->program->description->script, 0, 1, 1},
             "the description needs a source, such as `source text { }`");
    diagnostics_give_up(compiler->diagnostics);
}

/* The name of a phase or a record, by number; NULL past the last. */
static const char *subject_of_rules(const struct program *program, size_t index)
{
    static const char *const phases[] = {"begin", "file", "end"};
    if (index < COUNT_OF(phases))
        return phases[index];
    index -= COUNT_OF(phases);
    for (const struct source_plan *source = program->sources;
         source < program->sources + program->source_count; source++) {
        if (index < source->record_count)
            return source->records[index].name;
        index -= source->record_count;
    }
    return NULL;
}

static void check_rule(struct compiler *compiler, const struct declaration *rule)
{
    for (const struct expression *record = rule->parameters; record; record = record->next) {
        const char *subject = "";
        for (size_t i = 0; subject && strcmp(subject, record->name) != 0; i++)
            subject = subject_of_rules(compiler->program, i);
        if (!subject && !scope_record(compiler, record->name)) {
            struct suggestion suggestion = {.word = record->name};
            for (size_t i = 0; subject_of_rules(compiler->program, i); i++)
                suggestion_offer(&suggestion, subject_of_rules(compiler->program, i));
            for (size_t i = 0; i < compiler->declaration_count; i++)
                if (compiler->declarations[i]->kind == DECLARATION_RECORD)
                    suggestion_offer(&suggestion, compiler->declarations[i]->name);
            diagnose(compiler->diagnostics, record->place, "no record `%s`%s", record->name,
                     suggestion_hint(&suggestion));
        }
    }
}

static void check_record_name(struct compiler *compiler, const struct declaration *record)
{
    if (!strcmp(record->name, "begin") || !strcmp(record->name, "file") || !strcmp(record->name, "end"))
        diagnose(compiler->diagnostics, record->place,
                 "`on %s` has a meaning of its own; give this record another name", record->name);
}

static void compile_description(struct compiler *compiler, void *unused)
{
    enum {
        STORES =
            1 << DECLARATION_LET | 1 << DECLARATION_VAR | 1 << DECLARATION_TABLE | 1 << DECLARATION_CHANNEL
    };
    (void)unused;
    struct program *program = compiler->program;
    compiler->declarations = COMPILER_NEW(compiler, const struct declaration *, DECLARATION_LIMIT);
    admit_all(compiler, program->description->declarations);
    const struct declaration *main_source =
        description_main_source(program->description, compiler->options->dialect);
    const struct structure_kind *structure = main_source ? main_source->source->structure : NULL;
    program->clock_assumed = !structure || !structure->clock;
    clock_of_unit(program->clock_assumed ? "seconds" : structure->clock, &program->clock);
    for (size_t i = 0; i < compiler->declaration_count; i++) {
        if (compiler->declarations[i]->kind == DECLARATION_CLOCK) {
            program->clock = compiler->declarations[i]->clock;
            program->clock_assumed = compiler->declarations[i]->assumed;
        }
    }
    if (program->clock_assumed && compiler->options->time_unit)
        clock_of_unit(compiler->options->time_unit, &program->clock);
    program->counts_nanoseconds = clock_is_decimal(&program->clock) && program->clock.scale == 0;
    program->yields_to_mpi = copy_yields_to_mpi(compiler);
    compiler->is_copy = copy_leaves_out_on_purpose(compiler);
    for_each_global(compiler, check_record_name, 1 << DECLARATION_RECORD);
    for_each_global(compiler, declare_global, STORES | 1 << DECLARATION_PROCEDURE);

    uint32_t initialisation = code_here(compiler);
    for_each_global(compiler, initialise_global, STORES);
    compile_phase(compiler, "begin");
    program->on_file = compile_phase(compiler, "file");
    program->on_end = compile_phase(compiler, "end");
    program->on_process = code_here(compiler);
    for_each_global(compiler, reset_for_process, STORES);
    code_add(compiler, (struct instruction){.opcode = OP_END});
    compile_sources(compiler);
    for_each_global(compiler, check_rule, 1 << DECLARATION_RULE);

    /* Only now are all switches known. */
    program->on_begin = code_here(compiler);
    for (const struct switch_case *entry = compiler->cases; entry; entry = entry->next)
        compile_put(compiler, entry->table, code_constant(compiler, entry->literal),
                    code_constant(compiler, cell_integer(entry->target)));
    code_add(compiler, (struct instruction){.opcode = OP_JUMP, .target = initialisation});
}

struct program *program_compile(const struct description *description, const struct compile_options *options,
                                struct error *error)
{
    return compiler_run(description, options, compile_description, NULL, error);
}
