/* Adds instructions and registers to a program. */
#include <stdlib.h>

#include "tdl/compiler/compiler.h"

enum { INSTRUCTION_LIMIT = 1 << 19, REGISTER_LIMIT = 1 << 20, DEPTH_LIMIT = 600, PATTERN_LIMIT = 2000 };

const struct operand missing_operand = {.reg = NO_REGISTER, .constant = true};
/* Stands in after an error, and fits anywhere so that no more follow from it. */
const struct operand unknown_operand = {.reg = NO_REGISTER};

struct compilation {
    struct compiler compiler;
    void (*compile)(struct compiler *, void *);
    void *context;
};

/* Nested branches and returns leave chains of jumps, which all lead forwards. */
static void shorten_jumps(struct program *program)
{
    struct instruction *code = program->instructions;
    for (uint32_t i = program->instruction_count; i-- > 0;) {
        const struct instruction *landing = &code[code[i].target];
        if (code[i].target <= i || code[i].target == program->instruction_count)
            continue;
        if (landing->opcode == OP_JUMP)
            code[i].target = landing->target;
        else if (landing->opcode == OP_END && code[i].opcode == OP_JUMP)
            code[i].opcode = OP_END;
    }
}

static void mark_globals(struct compiler *compiler)
{
    struct program *program = compiler->program;
    program->is_global = COMPILER_NEW(compiler, bool, program->register_count);
    const struct symbol *lists[] = {compiler->globals, compiler->kept};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const struct symbol *symbol = lists[i]; symbol; symbol = symbol->next)
            if (symbol->kind == SYMBOL_VARIABLE)
                program->is_global[symbol->index] = true;
}

static bool is_per_process(const struct symbol *symbol)
{
    return symbol->declaration && symbol->declaration->is_per_process;
}

/* A user's description that only includes such declarations may count on what they would reset. */
static void mark_per_process(struct compiler *compiler)
{
    struct program *program = compiler->program;
    bool is_asked = false;
    for (const struct symbol *symbol = compiler->globals; symbol; symbol = symbol->next)
        is_asked |= is_per_process(symbol) &&
                    (program->description->script->shipped || !symbol->declaration->place.script->shipped);
    if (!is_asked)
        return;
    program->is_per_process = COMPILER_NEW(compiler, bool, store_of_table(program, program->table_count));
    for (const struct symbol *symbol = compiler->globals; symbol; symbol = symbol->next) {
        uint32_t store =
            symbol->kind == SYMBOL_TABLE ? store_of_table(program, symbol->index) : symbol->index;
        if (is_per_process(symbol))
            program->is_per_process[store] = true;
    }
}

static void compile_guarded(struct diagnostics *diagnostics, void *context)
{
    struct compilation *compilation = context;
    struct compiler *compiler = &compilation->compiler;
    compiler->diagnostics = diagnostics;
    compiler->place = (struct place){compiler->program->description->script, 0, 1, 1};
    code_registers(compiler, 1);
    code_add(compiler, (struct instruction){.opcode = OP_END});
    compilation->compile(compiler, compilation->context);
    if (diagnostics->count)
        return;
    mark_globals(compiler);
    mark_per_process(compiler);
    share_table_text(compiler);
    shorten_jumps(compiler->program);
}

struct program *compiler_run(const struct description *description, const struct compile_options *options,
                             void (*compile)(struct compiler *, void *), void *context, struct error *error)
{
    struct program *program = calloc(1, sizeof *program);
    if (!program) {
        fail_memory(error);
        return NULL;
    }
    program->description = description;
    program->explains = options->explains;
    struct compilation compilation = {{.program = program, .options = options}, compile, context};
    if (diagnostics_run(&program->arena, compile_guarded, &compilation, error)) {
        program_destroy(program);
        return NULL;
    }
    return program;
}

void program_destroy(struct program *program)
{
    if (!program)
        return;
    for (const struct owned_pattern *owned = program->patterns; owned; owned = owned->next)
        pattern_destroy(owned->pattern);
    arena_release(&program->arena);
    free(program);
}

void program_report_warnings(const struct program *program, struct report *report)
{
    for (const struct warning *warning = program->warnings; warning; warning = warning->next)
        report_note(report, "%s", warning->text);
}

static void check_limit(struct compiler *compiler, size_t count, size_t limit, const char *what)
{
    if (count <= limit)
        return;
    diagnose(compiler->diagnostics, compiler->place,
             "with its procedures and records expanded, the description needs "
             "more than %zu %s",
             limit, what);
    diagnostics_give_up(compiler->diagnostics);
}

void compiler_descend(struct compiler *compiler)
{
    check_limit(compiler, ++compiler->depth, DEPTH_LIMIT, "levels of nesting");
}

static void *enlarged(struct compiler *compiler, const void *items, size_t count, size_t capacity,
                      size_t size)
{
    void *larger = diagnostics_allocate(compiler->diagnostics, capacity * size);
    return count ? memcpy(larger, items, count * size) : larger;
}

uint32_t code_here(const struct compiler *compiler)
{
    return compiler->program->instruction_count;
}

uint32_t code_add(struct compiler *compiler, struct instruction instruction)
{
    struct program *program = compiler->program;
    size_t count = program->instruction_count;
    check_limit(compiler, count + 1, INSTRUCTION_LIMIT, "instructions");
    if (count == compiler->instruction_capacity) {
        size_t capacity = compiler->instruction_capacity = count ? 2 * count : 256;
        program->instructions =
            enlarged(compiler, program->instructions, count, capacity, sizeof instruction);
        program->places = enlarged(compiler, program->places, count, capacity, sizeof compiler->place);
    }
    program->instructions[count] = instruction;
    program->places[count] = compiler->place;
    return program->instruction_count++;
}

void code_jump(struct compiler *compiler, struct instruction instruction, jumps *pending)
{
    instruction.target = *pending;
    *pending = code_add(compiler, instruction);
}

void code_land(struct compiler *compiler, jumps pending)
{
    while (pending) {
        struct instruction *jump = &compiler->program->instructions[pending];
        pending = jump->target;
        jump->target = code_here(compiler);
    }
}

void code_exit(struct compiler *compiler, struct exit *exit)
{
    for (const struct enclosure *open = compiler->context.enclosure; open != exit->enclosure;
         open = open->outer)
        code_command(compiler, open->leave, (struct operand){.reg = open->saved}, missing_operand, NULL);
    code_jump(compiler, (struct instruction){.opcode = OP_JUMP}, &exit->jumps);
}

void code_clear(struct compiler *compiler, uint32_t instruction, uint32_t first, uint32_t count)
{
    if (!instruction)
        return;
    struct span *span = COMPILER_NEW(compiler, struct span, 1);
    *span = (struct span){first, count, (struct span *)compiler->program->instructions[instruction].plan};
    compiler->program->instructions[instruction].plan = span;
}

void code_move(struct compiler *compiler, uint32_t to, uint32_t from)
{
    code_add(compiler, (struct instruction){.opcode = OP_MOVE, .a = to, .b = from});
}

uint32_t code_registers(struct compiler *compiler, size_t count)
{
    struct program *program = compiler->program;
    uint32_t first = program->register_count;
    check_limit(compiler, first + count, REGISTER_LIMIT, "registers");
    if (first + count > compiler->register_capacity) {
        compiler->register_capacity = 2 * (first + count) + 256;
        program->registers =
            enlarged(compiler, program->registers, first, compiler->register_capacity, sizeof(struct cell));
    }
    program->register_count += (uint32_t)count;
    return first;
}

uint32_t code_table(struct compiler *compiler)
{
    check_limit(compiler, compiler->program->table_count + 1, UINT16_MAX, "tables and switches");
    return compiler->program->table_count++;
}

struct operand code_temporary(struct compiler *compiler, unsigned type)
{
    return (struct operand){.reg = code_registers(compiler, 1), .type = type, .temporary = true};
}

struct operand code_constant(struct compiler *compiler, struct cell value)
{
    uint32_t reg = code_registers(compiler, 1);
    compiler->program->registers[reg] = value;
    return (struct operand){.reg = reg, .type = type_of_cell(&value), .constant = true};
}

struct operand code_arithmetic(struct compiler *compiler, enum operation operation, struct operand a,
                               struct operand b)
{
    struct operand result = code_temporary(compiler, type_of_arithmetic(compiler, operation, a, b));
    code_add(compiler,
             (struct instruction){
                 .opcode = OP_ARITHMETIC, .detail = operation, .a = result.reg, .b = a.reg, .c = b.reg});
    return result;
}

struct operand code_call(struct compiler *compiler, const struct function *function,
                         const struct operand *arguments, size_t count, const void *detail)
{
    struct call *call = COMPILER_NEW(compiler, struct call, 1);
    *call = (struct call){.function = function, .detail = detail, .count = (uint32_t)count};
    for (size_t i = 0; i < count; i++)
        call->arguments[i] = (struct argument){arguments[i].reg, (uint16_t)arguments[i].type};
    function_prepare(call);
    struct operand result = code_temporary(compiler, function->type);
    bool needs_first = call->full_count && !(call->arguments[0].kinds >> CELL_MISSING & 1);
    code_add(compiler, (struct instruction){.opcode = OP_CALL,
                                            .detail = needs_first,
                                            .a = result.reg,
                                            .b = call->arguments[0].source,
                                            .plan = call});
    return result;
}

struct operand code_command(struct compiler *compiler, const char *name, struct operand first,
                            struct operand second, const void *detail)
{
    return code_call(compiler, command_find(name), (struct operand[]){first, second}, 2, detail);
}

struct pattern *code_pattern(struct compiler *compiler, const struct expression *pattern, unsigned flags)
{
    size_t count = 1, fault = 0;
    for (const struct owned_pattern *owned = compiler->program->patterns; owned; owned = owned->next)
        count++;
    check_limit(compiler, count, PATTERN_LIMIT, "patterns");
    struct owned_pattern *owned = COMPILER_NEW(compiler, struct owned_pattern, 1);
    struct error error;
    struct text source = text_of_cell(&pattern->literal);
    *owned = (struct owned_pattern){pattern_compile(source, pattern->detail | flags, &fault, &error),
                                    compiler->program->patterns};
    compiler->program->patterns = owned;
    if (owned->pattern)
        return owned->pattern;
    struct place place = pattern->place;
    for (size_t i = 0; i < fault; i++)
        place.line += source.bytes[i] == '\n';
    place.offset += 1 + (uint32_t)fault;
    place.length = 1;
    diagnose(compiler->diagnostics, place, "%.250s", error.text);
    diagnostics_give_up(compiler->diagnostics);
}
