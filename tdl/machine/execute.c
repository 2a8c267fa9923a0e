/* The instructions. Each handler gives the next one, or NULL after an error. */
#include "tdl/machine/explain.h"
#include "tdl/machine/functions.h"
#include "tdl/machine/machine.h"
#include "tdl/sources/binary/bytes.h"

enum { CELLS_AHEAD = 48 };

typedef const struct op *step;

static ALWAYS_INLINE step unless_failed(int status, step at)
{
    return UNLIKELY(status) ? NULL : at + 1;
}

/* The hint keeps this a branch. As a conditional move, it would make all later steps wait for it. */
static ALWAYS_INLINE step jump_if(bool condition, step at)
{
    return UNLIKELY(condition) ? at->target : at + 1;
}

static ALWAYS_INLINE bool are_related(const struct machine *machine, const struct cell *a,
                                      const struct cell *b, unsigned relations)
{
    if (a->kind == b->kind && (a->kind == CELL_INTEGER || a->kind == CELL_TIME))
        return relations & RELATION_LESS << ((a->integer >= b->integer) + (a->integer > b->integer));
    /* A test of equality needs no order. */
    if (a->kind == CELL_TEXT && b->kind == CELL_TEXT &&
        !(relations & RELATION_LESS) == !(relations & RELATION_GREATER))
        return relations & (text_equals(text_of_cell(a), text_of_cell(b)) ? RELATION_EQUAL : RELATION_LESS);
    return relations & arithmetic_relate(a, b, &machine->program->clock);
}

static NEVER_INLINE int store_text(struct machine *machine, struct cell *variable, const struct cell *value)
{
    struct buffer *text = &machine->texts[variable - machine->registers];
    size_t held = text->capacity;
    text->length = 0;
    buffer_append(text, text_of_cell(value).bytes, value->length);
    *variable = cell_text(buffer_text(text));
    if (text->failed || text->capacity - held > machine->budget.limit - machine->budget.used)
        return fail_memory(machine->error);
    machine->budget.used += text->capacity - held;
    return machine_spend(machine, value->length / 16);
}

static ALWAYS_INLINE int store_variable(struct machine *machine, step at)
{
    machine_will_change(machine, at->store);
    if (at->b->kind == CELL_TEXT)
        return store_text(machine, at->a, at->b);
    cell_copy(at->a, at->b);
    return 0;
}

/* Small operands cannot overflow. */
static ALWAYS_INLINE step update_variable(struct machine *machine, step at)
{
    int64_t held = at->a->integer, by = at->b->integer;
    if (at->a->kind != at->b->kind || (at->a->kind != CELL_INTEGER && at->a->kind != CELL_TIME) ||
        (uint64_t)(held | by) >> 62)
        return at + 1;
    machine_will_change(machine, at->store);
    if (at->detail <= UPDATE_SUBTRACT)
        at->a->integer = at->detail == UPDATE_ADD ? held + by : held - by;
    else
        at->a->integer = (by > held) == (at->detail == UPDATE_MAX) ? by : held;
    return at->target;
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
    const struct cell keys[] = {*at->b, *at->c, *at->d};
    for (size_t i = 0; i < count; i++)
        machine->steps -= keys[i].kind == CELL_TEXT ? keys[i].length / 16 : 0;
    return dictionary_find_any(at->table, keys, count);
}

static ALWAYS_INLINE step look_up(struct machine *machine, step at, size_t count)
{
    struct dictionary_key key = {{0}, 0};
    bool packed = dictionary_key_add(&key, 0, at->b) && (count < 2 || dictionary_key_add(&key, 1, at->c)) &&
                  (count < 3 || dictionary_key_add(&key, 2, at->d));
    const struct cell *found = LIKELY(packed) ? dictionary_find_packed(at->table, &key, count)
                                              : find_by_long_key(machine, at, count);
    if (!found) {
        *at->a = cell_missing();
        return at + 1;
    }
    if (LIKELY(at->shares_text)) {
        cell_copy(at->a, found);
        return at->target;
    }
    return UNLIKELY(machine_borrow(machine, at->a, found)) ? NULL : at->target;
}

/* NULL also for any other key. */
static ALWAYS_INLINE struct cell *find_by_integer(const struct dictionary *table, const struct cell *key)
{
    struct dictionary_key packed = {{0}, 0};
    return key->kind == CELL_INTEGER && dictionary_key_add(&packed, 0, key)
               ? dictionary_find_packed(table, &packed, 1)
               : NULL;
}

static ALWAYS_INLINE int put_entry(struct machine *machine, step at)
{
    struct dictionary *table = at->table;
    const struct cell *key = at->b, *value = at->c;
    if (key->kind != CELL_INTEGER || value->kind == CELL_TEXT)
        return function_call(machine, at->plan, at->a);
    machine_will_change(machine, at->store);
    struct cell *held = value->kind == CELL_MISSING ? NULL : find_by_integer(table, key);
    if (!held || held->kind == CELL_TEXT)
        return dictionary_put(table, key, 1, value, &machine->budget, machine->error);
    cell_copy(held, value);
    table->changes++;
    return 0;
}

static ALWAYS_INLINE step choose_case(const struct machine *machine, step at)
{
    const struct cell *target = dictionary_find(at->table, at->a, 1);
    return target ? machine->code + target->integer : at->target;
}

static ALWAYS_INLINE bool take_row(step at, int64_t row)
{
    const struct cell *list = at->b;
    if (row >= list->length)
        return false;
    at->c->integer = row;
    size_t width = at->detail;
    const struct cell *from = list->items + (size_t)row * width;
    struct cell *to = at->a;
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

static ALWAYS_INLINE step loop_back(struct machine *machine, step at)
{
    step top = at->target;
    /* Charging a long body in full would punish a wide switch, of which one case runs. */
    return machine_spend(machine, at - top < 200 ? at - top + 1 : 200) ? NULL : top;
}

static ALWAYS_INLINE int call_unless_missing(struct machine *machine, step at)
{
    if (!at->detail || at->b->kind != CELL_MISSING)
        return function_call(machine, at->plan, at->a);
    cell_copy(at->a, at->b);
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

static NEVER_INLINE void remember_channel(const struct machine *machine, const struct dictionary *table,
                                          const struct cell *key, struct row_channel *row)
{
    const struct cell *channel = find_by_integer(table, key);
    bool is_counter = channel && channel->kind == CELL_CHANNEL &&
                      machine->definitions->channels[channel->integer].kind == CHANNEL_COUNTER;
    *row = (struct row_channel){key->integer, is_counter ? (uint32_t)channel->integer : 0, true};
}

/* Gives the first row from `row` on that needs the loop's body. */
static NEVER_INLINE int64_t attach_rows(struct machine *machine, step at, step body, int64_t row)
{
    struct field_list *readings = &machine->pending.readings;
    struct row_channels *known = &machine->row_channels;
    if (known->table != body->table || known->changes != body->table->changes)
        *known = (struct row_channels){.table = body->table, .changes = body->table->changes};
    size_t width = at->detail, room = readings->capacity - readings->count;
    const struct cell *cells = at->b->items + (size_t)row * width;
    const struct cell *key = cells + (body->b - at->a), *value = cells + (at->d - at->a);
    int64_t first = row, end = at->b->length - row < (int64_t)room ? at->b->length : row + (int64_t)room;
    for (struct field *fields = readings->items; row < end; row++, key += width, value += width) {
        struct row_channel *channel = &known->rows[(uint64_t)row % REMEMBERED_ROWS];
        if (key->kind != CELL_INTEGER || value->kind != CELL_INTEGER)
            break;
        if (UNLIKELY(channel->key != key->integer || !channel->is_known))
            remember_channel(machine, body->table, key, channel);
        if (!channel->counter)
            break;
        fields[readings->count++] = (struct field){.number = value->integer, .channel = channel->counter};
    }
    machine->steps -= row - first;
    return row;
}

/* The same, and takes that row. False if there is none. */
static ALWAYS_INLINE bool advance_to_row(struct machine *machine, step at, step body, int64_t row)
{
    if (at->b->kind != CELL_LIST || row >= at->b->length)
        return false;
    /* Register 0 stands for no attached column. */
    return take_row(at, at->d == machine->registers ? row : attach_rows(machine, at, body, row));
}

static ALWAYS_INLINE int emit_and_explain(struct machine *machine, const struct linked_event *linked)
{
    size_t length = machine->batch->length;
    if (linked->emit(machine, linked))
        return -1;
    if (UNLIKELY(machine->explanation) && machine->batch->length > length)
        explain_event(machine, (const struct event *)(machine->batch->bytes + length));
    return 0;
}

static NEVER_INLINE void count_unhandled(struct machine *machine, uint32_t record)
{
    if (machine->head_start)
        head_start_yield(machine->head_start);
    else
        machine->unhandled[record]++;
}

static ALWAYS_INLINE step begin_record(struct machine *machine)
{
    const struct cell *head = machine->next_record;
    const struct record_plan *plan = &machine->plans[head->length];
    struct cell *fields = machine->registers + plan->first_register;
    /* Copying a few too many costs less than a branch on each record's size. */
    size_t count = plan->cell_count;
    if (count <= SHORT_RECORD && machine->records_end - head > SHORT_RECORD)
        memcpy(fields, head + 1, SHORT_RECORD * sizeof *fields);
    else
        memcpy(fields, head + 1, count * sizeof *fields);
    /* Another core may have written these cells. */
    PREFETCH((const void *)((uintptr_t)head + CELLS_AHEAD * sizeof *head));
    machine->record_start = machine->batch->length;
    machine->record = head;
    machine->next_record = head + 1 + plan->cell_count;
    machine->position.number = machine->position_base + head->integer;
    machine->credit += STEPS_A_RECORD;
    if (UNLIKELY(!plan->has_rules))
        count_unhandled(machine, head->length);
    if (machine->scratch.next != machine->scratch_start)
        scratch_rewind(&machine->scratch, 0);
    pending_clear(&machine->pending);
    return machine->code + plan->entry;
}

static ALWAYS_INLINE step mark_binary_record(struct machine *machine, step at)
{
    struct cell *offset = at->a;
    if (at->opcode == OP_OFFSET)
        *offset = cell_integer((int64_t)bytes_offset(machine->bytes));
    if (at->opcode == OP_LAYOUT)
        pending_clear(&machine->pending);
    else
        machine->position.number = offset->integer;
    machine->recovery = at->opcode == OP_RULES ? at->target : NULL;
    return at + 1;
}

/* A batch is handed on between records, and between the turns of a loop that may run for a whole file. */
static ALWAYS_INLINE bool pauses_at_end(const struct machine *machine)
{
    return machine->next_record == machine->records_end || machine->batch->length >= machine->batch_limit;
}

static ALWAYS_INLINE bool pauses_in_loop(const struct machine *machine)
{
    return machine->batch->length >= machine->batch_limit ||
           (machine->bytes && machine->batch->length && bytes_would_wait(machine->bytes));
}

static ALWAYS_INLINE step pause_at(struct machine *machine, step at)
{
    machine->resume = at;
    return NULL;
}

/* Gives NULL for a pause too, and then sets `resume`. */
static ALWAYS_INLINE step execute(struct machine *machine, step at)
{
    switch ((enum opcode)at->opcode) {
    case OP_JUMP:
        return at->target;
    case OP_JUMP_IF:
        return jump_if(cell_is_true(at->a), at);
    case OP_JUMP_UNLESS:
        return jump_if(!cell_is_true(at->a), at);
    case OP_JUMP_IF_PRESENT:
        return jump_if(at->a->kind != CELL_MISSING, at);
    case OP_JUMP_IF_MISSING:
        return jump_if(at->a->kind == CELL_MISSING, at);
    case OP_JUMP_IF_RELATED:
        return jump_if(are_related(machine, at->a, at->b, at->detail), at);
    case OP_SWITCH:
        return choose_case(machine, at);
    case OP_MOVE:
        cell_copy(at->a, at->b);
        return at + 1;
    case OP_LOAD:
        return unless_failed(machine_borrow(machine, at->a, at->b), at);
    case OP_STORE:
        return unless_failed(store_variable(machine, at), at);
    case OP_UPDATE:
        return update_variable(machine, at);
    case OP_CLEAR:
        for (const struct span *span = at->plan; span; span = span->next)
            for (uint32_t i = 0; i < span->count; i++)
                machine->registers[span->first + i] = cell_missing();
        return at + 1;
    case OP_ARITHMETIC:
        return unless_failed(calculate(machine, at->detail, at->b, at->c, at->a), at);
    case OP_CHECK_TEXT:
        if (at->a->kind == CELL_TEXT || at->b->kind == CELL_TEXT)
            count_numbers_in_text(machine, &machine->program->instructions[at - machine->code]);
        return at + 1;
    case OP_LOOKUP_1:
        return look_up(machine, at, 1);
    case OP_LOOKUP_2:
        return look_up(machine, at, 2);
    case OP_LOOKUP_3:
        return look_up(machine, at, 3);
    case OP_PUT_1:
        return unless_failed(put_entry(machine, at), at);
    case OP_FIELD:
        read_field(at->a, at->b, at->detail);
        return at + 1;
    case OP_FIRST_ROW:
        return advance_to_row(machine, at, at + 1, 0) ? at + 1 : at->target;
    case OP_NEXT_ROW:
        return advance_to_row(machine, at, at->target, at->c->integer + 1) ? loop_back(machine, at) : at + 1;
    case OP_APPEND:
        /* The command "list" has made the room. */
        if (at->a->kind == CELL_LIST)
            ((struct cell *)at->a->items)[at->a->length++] = *at->b;
        return at + 1;
    case OP_MARK:
        *at->a = cell_integer((int64_t)scratch_mark(&machine->scratch));
        return at + 1;
    case OP_REWIND:
        scratch_rewind(&machine->scratch, (size_t)at->a->integer);
        return at + 1;
    case OP_CALL:
        return unless_failed(call_unless_missing(machine, at), at);
    case OP_ATTACH:
        return unless_failed(attach_field(machine, at->a, at->b, at->detail), at);
    case OP_EMIT:
        return unless_failed(emit_and_explain(machine, at->plan), at);
    case OP_READ_INTEGER:
        return unless_failed(bytes_read_integer(machine, at->plan, at->a), at);
    case OP_JUMP_IF_BYTES:
        return bytes_are_in_view(machine->bytes) ? at->target : at + 1;
    case OP_SIMPLE_TIME:
        if (at->a->kind != CELL_INTEGER || (uint64_t)at->a->integer > (uint64_t)at->c->integer)
            return at + 1;
        *at->a = cell_make(CELL_TIME, at->a->integer * at->b->integer);
        return at->target;
    case OP_OFFSET:
    case OP_RULES:
    case OP_LAYOUT:
        return mark_binary_record(machine, at);
    case OP_YIELD:
        return NULL;
    case OP_POSTPONE:
        return head_start_postpone(machine->head_start, (uint32_t)(at - machine->code), at->b) ? at->target
                                                                                               : NULL;
    case OP_LOOP:
        return pauses_in_loop(machine) ? pause_at(machine, at) : loop_back(machine, at);
    case OP_END:
        return pauses_at_end(machine) ? pause_at(machine, at) : begin_record(machine);
    }
    /* Only the compiler makes instructions, so the switch needs no check of its range. */
#ifdef __GNUC__
    __builtin_unreachable();
#endif
    return NULL;
}

static step recover(struct machine *machine, step failed)
{
    if (machine->leader || machine_reject(machine, &machine->program->places[failed - machine->code]))
        return NULL;
    if (machine->recovery)
        return machine->recovery;
    if (machine->bytes)
        bytes_abandon(machine->bytes);
    return machine->code;
}

int machine_run(struct machine *machine, struct batch *batch, struct error *error)
{
    step at = machine->resume ? machine->resume : machine->code;
    machine->resume = NULL;
    machine->batch = batch;
    machine->error = error;
    while (at) {
        step next = execute(machine, at);
        at = LIKELY(next) || machine->resume ? next : recover(machine, at);
    }
    machine_report_repeats(machine);
    if (!machine->resume)
        return -1;
    return machine->resume->opcode == OP_END && machine->next_record == machine->records_end;
}

/* For instructions whose failure --keep-going cannot excuse. */
static NEVER_INLINE step execute_rarely(struct machine *machine, step at)
{
    step next = execute(machine, at);
    return next ? next : recover(machine, at);
}

/* The code after an OP_UPDATE ends with its only OP_STORE. */
static int run_to_store(struct machine *machine, step at)
{
    while (at && at->opcode != OP_STORE)
        at = execute_rarely(machine, at);
    return at && execute_rarely(machine, at) ? 0 : -1;
}

int machine_catch_up(struct machine *machine, uint32_t instruction, const struct cell *value)
{
    step at = machine->code + instruction;
    cell_copy(at->b, value);
    if (at->opcode != OP_UPDATE)
        return execute_rarely(machine, at) ? 0 : -1;
    return LIKELY(update_variable(machine, at) == at->target) ? 0 : run_to_store(machine, at + 1);
}
