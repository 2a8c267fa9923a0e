/* The instructions. Each handler gives the next one, or NULL after an error. */
#include "tdl/machine/explain.h"
#include "tdl/machine/functions.h"
#include "tdl/machine/machine.h"
#include "tdl/sources/binary/bytes.h"

enum { CELLS_AHEAD = 48 };

typedef const struct instruction *step;

static ALWAYS_INLINE step unless_failed(int status, step at)
{
    return UNLIKELY(status) ? NULL : at + 1;
}

/* The hint keeps this a branch. As a conditional move, it would make all later steps wait for it. */
static ALWAYS_INLINE step jump_if(bool condition, step code, step at)
{
    return UNLIKELY(condition) ? code + at->target : at + 1;
}

static ALWAYS_INLINE bool are_related(const struct machine *machine, const struct cell *a,
                                      const struct cell *b, unsigned relations)
{
    if (a->kind == b->kind && (a->kind == CELL_INTEGER || a->kind == CELL_TIME))
        return relations & RELATION_LESS << ((a->integer >= b->integer) + (a->integer > b->integer));
    return relations & arithmetic_relate(a, b, &machine->program->clock);
}

static int store_variable(struct machine *machine, uint32_t variable, const struct cell *value)
{
    struct buffer *text = &machine->texts[variable];
    machine->registers[variable] = *value;
    if (value->kind != CELL_TEXT)
        return 0;
    size_t held = text->capacity;
    text->length = 0;
    buffer_append(text, text_of_cell(value).bytes, value->length);
    machine->registers[variable] = cell_text(buffer_text(text));
    if (text->failed || text->capacity - held > machine->budget.limit - machine->budget.used)
        return fail_memory(machine->error);
    machine->budget.used += text->capacity - held;
    return machine_spend(machine, value->length / 16);
}

static NEVER_INLINE int calculate_slowly(struct machine *machine, enum operation operation,
                                         const struct cell *a, const struct cell *b, struct cell *result)
{
    if (operation != OPERATION_ADD || (a->kind != CELL_TEXT && b->kind != CELL_TEXT) ||
        a->kind == CELL_MISSING || b->kind == CELL_MISSING)
        return machine_calculate(machine, operation, a, b, result);
    struct cell left, right;
    if (machine_print(machine, a, &left) || machine_print(machine, b, &right))
        return -1;
    size_t length = (size_t)left.length + right.length;
    char *bytes = machine_allocate(machine, length);
    if (!bytes)
        return -1;
    memcpy(bytes, text_of_cell(&left).bytes, left.length);
    memcpy(bytes + left.length, text_of_cell(&right).bytes, right.length);
    *result = cell_text((struct text){bytes, length});
    return 0;
}

/* Small operands of the common operations cannot overflow. */
static ALWAYS_INLINE int calculate(struct machine *machine, enum operation operation, const struct cell *a,
                                   const struct cell *b, struct cell *result)
{
    uint64_t x = (uint64_t)a->integer, y = (uint64_t)b->integer;
    bool alike = a->kind == b->kind && (x | y) >> 62 == 0, whole = alike && a->kind == CELL_INTEGER;
    if (operation <= OPERATION_SUBTRACT && (whole || (alike && a->kind == CELL_TIME)))
        *result = cell_make(a->kind, (int64_t)(operation == OPERATION_ADD ? x + y : x - y));
    else if (whole && operation == OPERATION_MULTIPLY && (x >> 43 | y >> 20) == 0)
        *result = cell_integer((int64_t)(x * y));
    else if (whole && operation == OPERATION_AND)
        *result = cell_integer((int64_t)(x & y));
    else if (whole && operation == OPERATION_SHIFT_RIGHT && y < 64)
        *result = cell_integer((int64_t)(x >> y));
    else
        return calculate_slowly(machine, operation, a, b, result);
    return 0;
}

static NEVER_INLINE const struct cell *find_by_long_key(struct machine *machine, step at, size_t count)
{
    const struct cell *registers = machine->registers,
                      keys[] = {registers[at->b], registers[at->c], registers[at->d]};
    for (size_t i = 0; i < count; i++)
        machine->steps -= keys[i].kind == CELL_TEXT ? keys[i].length / 16 : 0;
    return dictionary_find_any(&machine->tables[at->detail], keys, count);
}

static ALWAYS_INLINE step look_up(struct machine *machine, struct cell *registers, step code, step at,
                                  size_t count)
{
    struct dictionary_key key = {{0}, 0};
    bool packed = dictionary_key_add(&key, 0, &registers[at->b]) &&
                  (count < 2 || dictionary_key_add(&key, 1, &registers[at->c])) &&
                  (count < 3 || dictionary_key_add(&key, 2, &registers[at->d]));
    const struct cell *found = LIKELY(packed) ? dictionary_find_packed(&machine->tables[at->detail], &key)
                                              : find_by_long_key(machine, at, count);
    if (!found) {
        registers[at->a] = cell_missing();
        return at + 1;
    }
    return UNLIKELY(machine_borrow(machine, &registers[at->a], found)) ? NULL : code + at->target;
}

/* NULL also for any other key. */
static ALWAYS_INLINE struct cell *find_by_integer(const struct dictionary *table, const struct cell *key)
{
    struct dictionary_key packed = {{0}, 0};
    return key->kind == CELL_INTEGER && dictionary_key_add(&packed, 0, key)
               ? dictionary_find_packed(table, &packed)
               : NULL;
}

static ALWAYS_INLINE int put_entry(struct machine *machine, struct cell *registers, step at)
{
    struct dictionary *table = &machine->tables[at->detail];
    const struct cell *key = &registers[at->b], *value = &registers[at->c];
    if (key->kind != CELL_INTEGER || value->kind == CELL_TEXT)
        return function_call(machine, at->plan, &registers[at->a]);
    struct cell *held = value->kind == CELL_MISSING ? NULL : find_by_integer(table, key);
    if (!held || held->kind == CELL_TEXT)
        return dictionary_put(table, key, 1, value, &machine->budget, machine->error);
    cell_copy(held, value);
    return 0;
}

static ALWAYS_INLINE step choose_case(const struct machine *machine, step code, step at)
{
    const struct cell *target = dictionary_find(&machine->tables[at->detail], &machine->registers[at->a], 1);
    return code + (target ? target->integer : at->target);
}

static ALWAYS_INLINE bool take_row(struct cell *registers, step at, int64_t row)
{
    const struct cell *list = &registers[at->b];
    if (list->kind != CELL_LIST || row >= list->length)
        return false;
    registers[at->c].integer = row;
    size_t width = at->detail;
    const struct cell *from = list->items + (size_t)row * width;
    struct cell *to = registers + at->a;
    for (size_t i = 0; i < width; i++)
        to[i] = from[i];
    return true;
}

static ALWAYS_INLINE void read_field(struct cell *field, const struct cell *row, size_t index)
{
    if (row->kind != CELL_TEXT) {
        *field = cell_missing();
        return;
    }
    memcpy(field, row->bytes + index * sizeof *field, sizeof *field);
    if (field->kind == CELL_TEXT)
        field->bytes = row->bytes + field->integer;
}

static ALWAYS_INLINE step loop_back(struct machine *machine, step code, step at)
{
    step top = code + at->target;
    /* Charging a long body in full would punish a wide switch, of which one case runs. */
    return machine_spend(machine, at - top < 200 ? at - top + 1 : 200) ? NULL : top;
}

static ALWAYS_INLINE int call_unless_missing(struct machine *machine, struct cell *registers, step at)
{
    if (!at->detail || registers[at->b].kind != CELL_MISSING)
        return function_call(machine, at->plan, &registers[at->a]);
    cell_copy(&registers[at->a], &registers[at->b]);
    return 0;
}

/* An integer for a counter is most of what some traces hold. */
static ALWAYS_INLINE int attach_field(struct machine *machine, const struct cell *channel,
                                      const struct cell *value, bool changes)
{
    struct field_list *readings = &machine->pending.readings;
    if (channel->kind != CELL_CHANNEL || value->kind != CELL_INTEGER || changes ||
        readings->count == readings->capacity ||
        machine->definitions->channels[channel->integer].kind != CHANNEL_COUNTER)
        return emit_attach(machine, channel, value, changes);
    readings->items[readings->count++] =
        (struct field){.number = value->integer, .channel = (uint32_t)channel->integer};
    return 0;
}

/* Gives the first row from `row` on that needs the loop's body. */
static ALWAYS_INLINE int64_t attach_rows(struct machine *machine, step at, step body, int64_t row)
{
    const struct cell *list = &machine->registers[at->b];
    if (!at->d || list->kind != CELL_LIST)
        return row;
    struct field_list *readings = &machine->pending.readings;
    const struct dictionary table = machine->tables[body->detail];
    const struct channel *channels = machine->definitions->channels;
    size_t width = at->detail, key = body->b - at->a, value = at->d - at->a, count = readings->count;
    for (int64_t rows = list->length; row < rows && count < readings->capacity; row++) {
        const struct cell *cells = list->items + (size_t)row * width,
                          *channel = find_by_integer(&table, &cells[key]);
        if (!channel || channel->kind != CELL_CHANNEL || cells[value].kind != CELL_INTEGER ||
            channels[channel->integer].kind != CHANNEL_COUNTER)
            break;
        readings->items[count++] =
            (struct field){.number = cells[value].integer, .channel = (uint32_t)channel->integer};
    }
    machine->steps -= (int64_t)(count - readings->count);
    readings->count = count;
    return row;
}

static ALWAYS_INLINE int emit_and_explain(struct machine *machine, const struct event_plan *plan)
{
    size_t length = machine->batch->length;
    if (emit_event(machine, plan))
        return -1;
    if (UNLIKELY(machine->explanation) && machine->batch->length > length)
        explain_event(machine, (const struct event *)(machine->batch->bytes + length));
    return 0;
}

static ALWAYS_INLINE step begin_record(struct machine *machine, struct cell *registers, step code)
{
    const struct cell *head = machine->next_record;
    const struct record_plan *plan = &machine->plans[head->length];
    struct cell *fields = registers + plan->first_register;
    /* Copying a few too many costs less than a branch on each record's size. */
    size_t count = plan->cell_count;
    if (count <= SHORT_RECORD && machine->records_end - head > SHORT_RECORD)
        memcpy(fields, head + 1, SHORT_RECORD * sizeof *fields);
    else
        memcpy(fields, head + 1, count * sizeof *fields);
    /* Another core wrote these cells, so they are not in this one's cache. */
    if (machine->records_end - head > CELLS_AHEAD)
        PREFETCH(head + CELLS_AHEAD);
    machine->record = head;
    machine->next_record = head + 1 + plan->cell_count;
    machine->position.number = machine->position_base + head->integer;
    machine->credit += STEPS_A_RECORD;
    if (UNLIKELY(!plan->has_rules))
        machine->unhandled[head->length]++;
    if (machine->scratch.next != machine->scratch_start)
        scratch_rewind(&machine->scratch, 0);
    pending_clear(&machine->pending);
    return code + plan->entry;
}

static step mark_binary_record(struct machine *machine, step code, step at)
{
    struct cell *offset = &machine->registers[at->a];
    if (at->opcode == OP_OFFSET)
        *offset = cell_integer((int64_t)bytes_offset(machine->bytes));
    if (at->opcode == OP_LAYOUT)
        pending_clear(&machine->pending);
    else
        machine->position.number = offset->integer;
    machine->recovery = at->opcode == OP_RULES ? code + at->target : NULL;
    return at + 1;
}

static ALWAYS_INLINE step execute(struct machine *machine, struct cell *registers, step code, step at)
{
    struct cell *a = &registers[at->a];
    switch ((enum opcode)at->opcode) {
    case OP_JUMP:
        return code + at->target;
    case OP_JUMP_IF:
        return jump_if(cell_is_true(a), code, at);
    case OP_JUMP_UNLESS:
        return jump_if(!cell_is_true(a), code, at);
    case OP_JUMP_IF_PRESENT:
        return jump_if(a->kind != CELL_MISSING, code, at);
    case OP_JUMP_IF_MISSING:
        return jump_if(a->kind == CELL_MISSING, code, at);
    case OP_JUMP_IF_RELATED:
        return jump_if(are_related(machine, a, &registers[at->b], at->detail), code, at);
    case OP_SWITCH:
        return choose_case(machine, code, at);
    case OP_MOVE:
        cell_copy(a, &registers[at->b]);
        return at + 1;
    case OP_LOAD:
        return unless_failed(machine_borrow(machine, a, &registers[at->b]), at);
    case OP_STORE:
        return unless_failed(store_variable(machine, at->a, &registers[at->b]), at);
    case OP_CLEAR:
        for (const struct span *span = at->plan; span; span = span->next)
            for (uint32_t i = 0; i < span->count; i++)
                registers[span->first + i] = cell_missing();
        return at + 1;
    case OP_ARITHMETIC:
        return unless_failed(calculate(machine, at->detail, &registers[at->b], &registers[at->c], a), at);
    case OP_CHECK_TEXT:
        if (a->kind == CELL_TEXT || registers[at->b].kind == CELL_TEXT)
            count_numbers_in_text(machine, at);
        return at + 1;
    case OP_LOOKUP_1:
        return look_up(machine, registers, code, at, 1);
    case OP_LOOKUP_2:
        return look_up(machine, registers, code, at, 2);
    case OP_LOOKUP_3:
        return look_up(machine, registers, code, at, 3);
    case OP_PUT_1:
        return unless_failed(put_entry(machine, registers, at), at);
    case OP_FIELD:
        read_field(a, &registers[at->b], at->detail);
        return at + 1;
    case OP_FIRST_ROW:
        return jump_if(!take_row(registers, at, attach_rows(machine, at, at + 1, 0)), code, at);
    case OP_NEXT_ROW:
        return take_row(registers, at,
                        attach_rows(machine, at, code + at->target, registers[at->c].integer + 1))
                   ? loop_back(machine, code, at)
                   : at + 1;
    case OP_APPEND:
        /* The command "list" has made the room. */
        if (a->kind == CELL_LIST)
            ((struct cell *)a->items)[a->length++] = registers[at->b];
        return at + 1;
    case OP_MARK:
        *a = cell_integer((int64_t)scratch_mark(&machine->scratch));
        return at + 1;
    case OP_REWIND:
        scratch_rewind(&machine->scratch, (size_t)a->integer);
        return at + 1;
    case OP_CALL:
        return unless_failed(call_unless_missing(machine, registers, at), at);
    case OP_ATTACH:
        return unless_failed(attach_field(machine, a, &registers[at->b], at->detail), at);
    case OP_EMIT:
        return unless_failed(emit_and_explain(machine, at->plan), at);
    case OP_READ_INTEGER:
        return unless_failed(bytes_read_integer(machine, at->plan, a), at);
    case OP_OFFSET:
    case OP_RULES:
    case OP_LAYOUT:
        return mark_binary_record(machine, code, at);
    case OP_LOOP:
        return loop_back(machine, code, at);
    case OP_END:
    default:
        return machine->next_record != machine->records_end ? begin_record(machine, registers, code) : at;
    }
}

/* A batch is handed on between records, and between the turns of a loop that may run for a whole file. */
static ALWAYS_INLINE bool must_pause(struct machine *machine, step at)
{
    if (at->opcode == OP_END)
        return machine->next_record == machine->records_end || batch_is_full(machine->batch);
    return batch_is_full(machine->batch) ||
           (machine->bytes && machine->batch->length && bytes_would_wait(machine->bytes));
}

static step recover(struct machine *machine, step failed)
{
    step code = machine->program->instructions;
    if (machine_reject(machine, &machine->program->places[failed - code]))
        return NULL;
    if (machine->recovery)
        return machine->recovery;
    if (machine->bytes)
        bytes_abandon(machine->bytes);
    return code;
}

int machine_run(struct machine *machine, struct batch *batch, struct error *error)
{
    struct cell *registers = machine->registers;
    step code = machine->program->instructions, at = machine->resume ? machine->resume : code;
    machine->batch = batch;
    machine->error = error;
    for (;;) {
        if (at->opcode <= OP_LOOP && must_pause(machine, at))
            break;
        step next = execute(machine, registers, code, at);
        if (UNLIKELY(!next))
            next = recover(machine, at);
        if (UNLIKELY(!next)) {
            machine_report_repeats(machine);
            return -1;
        }
        at = next;
    }
    machine_report_repeats(machine);
    machine->resume = at;
    return at->opcode == OP_END && machine->next_record == machine->records_end;
}
