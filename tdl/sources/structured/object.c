#include "tdl/sources/structured/object.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/digits.h"
#include "tdl/sources/text/convert.h"

enum { SHOWN_LENGTH = 60, PACKED_ROOM = 1 + sizeof(struct cell) };

int object_begin(struct object *object, const struct object_plan *plan)
{
    if (ARRAY_RESERVE(object->slots, object->slot_capacity, plan->slot_count + 1) ||
        ARRAY_RESERVE(object->lists, object->list_capacity, plan->list_count))
        return -1;
    memset(object->slots, 0, (size_t)plan->slot_count * sizeof *object->slots);
    for (int i = 0; i < plan->list_count; i++)
        object->lists[i].cells.length = object->lists[i].misfit.cause.length = object->lists[i].rows = 0;
    object->plan = plan;
    object->text.length = 0;
    object->ruled_out = 0;
    object->is_too_large = false;
    return 0;
}

void object_set(struct object *object, int slot, struct scalar value)
{
    if (scalar_has_text(&value)) {
        bool fits = value.length <= VALUE_SIZE_LIMIT && object->text.length < OBJECT_SIZE_LIMIT;
        char *room = fits ? buffer_room(&object->text, value.length) : NULL;
        if (!room) {
            object->is_too_large = true;
            return;
        }
        if (value.length <= 8 && object->text.capacity - object->text.length > 8)
            store_little(room, load_up_to_8(value.bytes, value.length), 8);
        else if (value.length)
            memcpy(room, value.bytes, value.length);
        value.offset = object->text.length;
        object->text.length += value.length;
    }
    object->slots[slot] = value;
}

bool object_is_complete(const struct object *object)
{
    for (size_t i = 0; i < object->plan->candidate_count; i++) {
        const struct candidate *candidate = &object->plan->candidates[i];
        for (size_t j = 0; j < candidate->binding_count && !candidate->yields; j++) {
            const struct binding *binding = &candidate->bindings[j];
            bool is_known = false;
            /* Whether it is an attribute or a member makes no difference. */
            for (size_t k = 0; k < binding->slot_count && (k == 0 || !binding->paths->next); k++)
                is_known |= object->slots[binding->slots[k]].kind != SCALAR_ABSENT;
            if (!is_known)
                return false;
        }
    }
    return true;
}

void object_release(struct object *object)
{
    for (size_t i = 0; i < object->list_capacity; i++) {
        buffer_release(&object->lists[i].cells);
        buffer_release(&object->lists[i].misfit.cause);
    }
    free(object->lists);
    free(object->slots);
    buffer_release(&object->text);
}

void pack_cell(struct buffer *out, const struct cell *cell)
{
    char *at = buffer_room(out, PACKED_ROOM + (cell->kind == CELL_TEXT ? cell->length : 0));
    if (!at)
        return;
    *at++ = (char)cell->kind;
    if (cell->kind == CELL_TEXT || cell->kind == CELL_LIST || cell->kind == CELL_DECIMAL) {
        memcpy(at, &cell->length, sizeof cell->length);
        at += sizeof cell->length;
    }
    if (cell->kind == CELL_TEXT) {
        memcpy(at, text_of_cell(cell).bytes, cell->length);
        at += cell->length;
    } else if (cell->kind != CELL_MISSING && cell->kind != CELL_LIST) {
        memcpy(at, &cell->integer, sizeof cell->integer);
        at += sizeof cell->integer;
    }
    out->length = (size_t)(at - out->bytes);
}

static struct scalar read_bits(struct scalar bits, const struct field_syntax *field)
{
    uint64_t word = (uint64_t)bits.integer;
    struct scalar number = {.kind = SCALAR_INTEGER, .integer = bits.integer};
    if (field->kind == KIND_SIGNED_VARINT) {
        number.integer = (int64_t)(word >> 1 ^ (0 - (word & 1)));
    } else if ((field->kind == KIND_FLOAT || field->kind == KIND_DECIMAL) && bits.kind != SCALAR_VARINT) {
        number.kind = bits.kind == SCALAR_FIXED_64 ? SCALAR_REAL : SCALAR_SHORT_REAL;
        uint32_t half = (uint32_t)word;
        float single = 0;
        memcpy(&single, &half, sizeof single);
        number.real = single;
        if (bits.kind == SCALAR_FIXED_64)
            memcpy(&number.real, &word, sizeof word);
    } else if (field->kind == KIND_INTEGER && bits.kind == SCALAR_FIXED_32) {
        number.integer = (int32_t)word;
    } else if (field->kind != KIND_INTEGER && field->kind != KIND_TIME && field->kind != KIND_DECIMAL &&
               bits.integer < 0) {
        number.kind = SCALAR_UNSIGNED;
    }
    return number;
}

static struct scalar find_value(const struct object *object, const struct binding *binding)
{
    struct scalar value = {0};
    for (size_t i = 0; i < binding->slot_count && value.kind == SCALAR_ABSENT; i++)
        value = object->slots[binding->slots[i]];
    bool is_bits = value.kind >= SCALAR_VARINT && value.kind <= SCALAR_FIXED_64;
    return is_bits ? read_bits(value, binding->field->syntax) : value;
}

/* Empty for infinities and NaN. */
static struct text spell_scalar(const struct object *object, const struct scalar *value,
                                char room[NUMBER_ROOM])
{
    struct decimal number;
    char *end = room;
    if (scalar_has_text(value))
        return (struct text){buffer_text(&object->text).bytes + value->offset, value->length};
    if (value->kind == SCALAR_UNSIGNED)
        end = print_unsigned(room, (uint64_t)value->integer);
    else if (value->kind == SCALAR_INTEGER || value->kind == SCALAR_BOOLEAN)
        end = print_integer(room, value->integer);
    else if ((value->kind == SCALAR_REAL && decimal_from_double(value->real, &number)) ||
             (value->kind == SCALAR_SHORT_REAL && decimal_from_float((float)value->real, &number)))
        end = print_decimal(room, number);
    return (struct text){room, (size_t)(end - room)};
}

/* Spares most integers of a database the way through text. */
static bool convert_integer(const struct field_plan *field, int64_t integer, struct cell *cell)
{
    *cell = cell_integer(integer);
    if (field->syntax->constants || field->syntax->prefix)
        return false;
    if (field->kind != KIND_TIME)
        return field->kind == KIND_INTEGER || field->kind == KIND_DECIMAL || field->kind == KIND_ANY ||
               (field->kind == KIND_UNSIGNED && integer >= 0);
    int64_t nanoseconds = 0;
    bool fits = clock_convert(&field->clock, cell, &nanoseconds);
    *cell = cell_make(CELL_TIME, nanoseconds);
    return fits;
}

static enum fault convert_scalar(const struct object *object, const struct scalar *value,
                                 const struct notation *notation, const struct field_plan *field,
                                 char room[NUMBER_ROOM], struct cell *cell)
{
    if (value->kind == SCALAR_INTEGER && !notation->syntax->missing_words &&
        convert_integer(field, value->integer, cell))
        return FAULT_NONE;
    *cell = cell_missing();
    if (value->kind >= SCALAR_OBJECT)
        return field->syntax->constants ? FAULT_CONSTANT : field->kind == KIND_ANY ? FAULT_NONE : FAULT_TYPE;
    struct text text = spell_scalar(object, value, room);
    bool is_number = value->kind != SCALAR_TEXT && value->kind != SCALAR_UNTYPED;
    if (value->kind == SCALAR_BOOLEAN && (field->kind == KIND_TEXT || field->kind == KIND_NAME))
        text = text_of(value->integer ? "true" : "false");
    if (field->kind != KIND_ANY && (field->kind != KIND_HEX || !is_number))
        return convert_cell(notation, field, text, cell);
    struct field_plan as_found = *field;
    bool is_digits = value->kind == SCALAR_UNTYPED && cell_parse_number(text).kind != CELL_MISSING;
    as_found.kind = field->kind == KIND_HEX  ? KIND_UNSIGNED
                    : is_number || is_digits ? KIND_DECIMAL
                                             : KIND_TEXT;
    enum fault fault = convert_cell(notation, &as_found, text, cell);
    return field->kind == KIND_ANY && fault != FAULT_CONSTANT ? FAULT_NONE : fault;
}

static void explain_misfit(const struct object *object, const struct binding *binding, enum fault fault,
                           struct misfit *misfit)
{
    static const char *const types[] = {[KIND_TEXT] = "text",          [KIND_NAME] = "text",
                                        [KIND_INTEGER] = "an integer", [KIND_UNSIGNED] = "an integer from 0",
                                        [KIND_HEX] = "hexadecimal",    [KIND_DECIMAL] = "a number",
                                        [KIND_TIME] = "a time",        [KIND_DATE] = "a date",
                                        [KIND_DURATION] = "a duration"};
    struct scalar found = find_value(object, binding), *value = found.kind == SCALAR_ABSENT ? NULL : &found;
    struct buffer *cause = &misfit->cause;
    char room[NUMBER_ROOM];
    misfit->described = &binding->field->syntax->place;
    cause->length = 0;
    struct text path = text_of_cell(&binding->paths->literal);
    buffer_printf(cause, text_is(path, ".") ? "the value is " : "`%.*s` is ", TEXT_ARGUMENTS(path));
    if (!value || fault == FAULT_EMPTY) {
        buffer_printf(cause, "%s, and the field is not `optional`", value ? "empty" : "absent");
        return;
    }
    struct text text = spell_scalar(object, value, room);
    if (value->kind >= SCALAR_OBJECT)
        buffer_append_string(cause, value->kind == SCALAR_OBJECT ? "an object" : "an array");
    else if (text.length > SHOWN_LENGTH)
        buffer_printf(cause, "\"%.*s...\"", SHOWN_LENGTH, text.bytes);
    else
        buffer_printf(cause, "\"%.*s\"", TEXT_ARGUMENTS(text));
    if (fault == FAULT_CONSTANT)
        buffer_append_string(cause, ", which no record takes");
    else if (fault == FAULT_OVERFLOW)
        buffer_append_string(cause, ", which is too large");
    else
        buffer_printf(cause, ", not %s", types[binding->field->kind]);
}

static enum fit pack_list(const struct row_list *list, struct buffer *out, struct misfit *misfit)
{
    if (list->misfit.cause.length) {
        if (misfit) {
            misfit->cause.length = 0;
            buffer_append(&misfit->cause, list->misfit.cause.bytes, list->misfit.cause.length);
            misfit->described = list->misfit.described;
        }
        return FIT_WRONG;
    }
    struct cell head = cell_list(NULL, list->rows);
    pack_cell(out, &head);
    buffer_append(out, buffer_text(&list->cells).bytes, list->cells.length);
    return FIT_DONE;
}

/* Most fields of a database, and many of other sources. False leaves the field to pack_field. */
static ALWAYS_INLINE bool pack_plainly(const struct object *object, const struct binding *binding,
                                       struct buffer *out)
{
    if (!binding->is_plain || UNLIKELY(out->capacity - out->length <= PACKED_ROOM))
        return false;
    const struct scalar *value = &object->slots[binding->slots[0]];
    char *at = out->bytes + out->length;
    if (value->kind == SCALAR_ABSENT && binding->slot_count == 1 && binding->field->syntax->optional) {
        *at = CELL_MISSING;
        out->length++;
        return true;
    }
    uint64_t number = (uint64_t)value->integer;
    bool is_whole = value->kind == SCALAR_INTEGER
                        ? value->integer >= 0
                        : value->kind == SCALAR_DIGITS && value->length - 1 < 16 &&
                              digits_read(object->text.bytes + value->offset, value->length, &number);
    if (!is_whole || binding->whole_kind == CELL_MISSING)
        return false;
    *at = (char)binding->whole_kind;
    memcpy(at + 1, &number, sizeof number);
    out->length += 1 + sizeof number;
    return true;
}

static NEVER_INLINE enum fit pack_field(const struct object *object, const struct binding *binding,
                                        const struct notation *notation, struct buffer *out,
                                        struct misfit *misfit)
{
    const struct field_plan *field = binding->field;
    if (binding->list != NO_SLOT)
        return pack_list(&object->lists[binding->list], out, misfit);
    struct scalar found = find_value(object, binding), *value = found.kind == SCALAR_ABSENT ? NULL : &found;
    struct cell cell = cell_missing();
    char room[NUMBER_ROOM];
    enum fault fault = FAULT_NONE;
    if (value)
        fault = convert_scalar(object, value, notation, field, room, &cell);
    else if (!field->syntax->optional)
        fault = FAULT_ABSENT;
    if (fault == FAULT_NONE) {
        if (field->cell != NO_CELL)
            pack_cell(out, &cell);
        return FIT_DONE;
    }
    if (misfit)
        explain_misfit(object, binding, fault, misfit);
    if (fault == FAULT_CONSTANT || (fault == FAULT_ABSENT && field->syntax->constants))
        return FIT_OTHER_KIND;
    return fault == FAULT_ABSENT ? FIT_LACKS : FIT_WRONG;
}

enum fit object_pack(const struct object *object, const struct candidate *candidate,
                     const struct notation *notation, struct buffer *out, struct misfit *misfit)
{
    size_t start = out->length;
    enum fit fit = FIT_DONE;
    for (size_t i = 0; i < candidate->binding_count && fit != FIT_OTHER_KIND; i++) {
        if (pack_plainly(object, &candidate->bindings[i], out))
            continue;
        enum fit own = pack_field(object, &candidate->bindings[i], notation, out, NULL);
        /* A wrong type counts only in an object that is otherwise this record. */
        if (own == FIT_DONE || (fit != FIT_DONE && fit <= own))
            continue;
        fit = own;
        if (misfit)
            pack_field(object, &candidate->bindings[i], notation, out, misfit);
    }
    if (fit != FIT_DONE)
        out->length = start;
    return fit;
}
