#include "tdl/values/cell.h"

const char *const cell_kind_names[CELL_KIND_COUNT] = {
    [CELL_MISSING] = "missing",
    [CELL_INTEGER] = "an integer",
    [CELL_UNSIGNED] = "an integer",
    [CELL_DECIMAL] = "a decimal",
    [CELL_TEXT] = "text",
    [CELL_LIST] = "a list",
    [CELL_TIME] = "a time",
    [CELL_CONTAINER] = "a container",
    [CELL_CHANNEL] = "a channel",
    [CELL_VALUE] = "a value",
    [CELL_COMMUNICATOR] = "a communicator",
};

struct cell cell_decimal(struct decimal decimal)
{
    int64_t whole = 0;
    decimal = decimal_reduce(decimal);
    if (decimal.exponent > EXPONENT_LIMIT || decimal.exponent < -EXPONENT_LIMIT)
        return cell_missing();
    if (decimal.exponent >= 0 && decimal_to_integer(decimal, 0, &whole))
        return cell_integer(whole);
    return (struct cell){.integer = decimal.mantissa, .exponent = decimal.exponent, .kind = CELL_DECIMAL};
}

struct decimal decimal_of_cell(const struct cell *cell)
{
    if (cell->kind == CELL_UNSIGNED) {
        uint64_t large = (uint64_t)cell->integer;
        return (struct decimal){(int64_t)(large / 10 + (large % 10 >= 5)), 1};
    }
    return (struct decimal){cell->integer, cell->kind == CELL_DECIMAL ? cell->exponent : 0};
}

struct cell cell_parse_integer(struct text text)
{
    int64_t integer = 0;
    uint64_t large = 0;
    if (parse_integer(text, &integer))
        return cell_integer(integer);
    return parse_unsigned(text, &large) ? cell_unsigned(large) : cell_missing();
}

struct cell cell_parse_hex(struct text text)
{
    static const char digits[] = "0123456789abcdef0123456789ABCDEF";
    bool prefixed = text.length > 2 && text.bytes[0] == '0' && (text.bytes[1] | 0x20) == 'x';
    uint64_t value = 0;
    for (size_t i = prefixed ? 2 : 0; i < text.length; i++) {
        const char *digit = memchr(digits, text.bytes[i], sizeof digits - 1);
        if (!digit || value >> 60)
            return cell_missing();
        value = value << 4 | ((uint64_t)(digit - digits) & 15);
    }
    return text.length ? cell_unsigned(value) : cell_missing();
}

struct cell cell_parse_number(struct text text)
{
    struct cell whole = cell_parse_integer(text);
    struct decimal decimal;
    if (whole.kind != CELL_MISSING || !parse_decimal(text, &decimal))
        return whole;
    return cell_decimal(decimal);
}

struct text cell_print(const struct cell *cell, char room[2 * NUMBER_ROOM])
{
    char *end = room;
    switch (cell->kind) {
    case CELL_TEXT:
        return text_of_cell(cell);
    case CELL_INTEGER:
        end = print_integer(room, cell->integer);
        break;
    case CELL_UNSIGNED:
        end = print_unsigned(room, (uint64_t)cell->integer);
        break;
    case CELL_DECIMAL:
        end = print_decimal(room, decimal_of_cell(cell));
        break;
    case CELL_TIME:
        end = print_decimal(room, decimal_reduce((struct decimal){cell->integer, -9}));
        *end++ = 's';
        break;
    default:
        return text_of(cell_kind_names[cell->kind]);
    }
    return (struct text){room, (size_t)(end - room)};
}
