/* Finds what compiles, but is unlikely to be meant. What shows only in the data is left to the machine. */
#include "tdl/compiler/compiler.h"

bool mistakes_are_sought(const struct compiler *compiler, struct place place)
{
    return !compiler->is_copy && !place.script->shipped;
}

static void warn_at(struct compiler *compiler, struct place place, const char *message)
{
    if (mistakes_are_sought(compiler, place))
        diagnostics_warn(compiler->diagnostics, &compiler->program->warnings, place, message);
}

/* A literal, or a name for one. `true` and `false` are conditions by right. */
static bool is_fixed_value(const struct compiler *compiler, const struct expression *expression)
{
    const struct symbol *symbol =
        expression->kind == EXPRESSION_NAME ? scope_find(compiler, expression->name) : NULL;
    if (symbol && symbol->declaration && symbol->declaration->kind == DECLARATION_LET)
        expression = symbol->declaration->value;
    if (expression->kind != EXPRESSION_LITERAL)
        return false;
    char first = expression->place.script->text.bytes[expression->place.offset];
    return first != 't' && first != 'f';
}

void check_conditions(struct compiler *compiler, const struct expression *joint)
{
    const struct expression *left = joint->left, *right = joint->right;
    /* A named constant may be a switch, unless it follows a comparison with another. */
    bool continues_list = left->kind == EXPRESSION_COMPARISON && left->right->kind == EXPRESSION_NAME &&
                          is_fixed_value(compiler, left->right);
    const struct expression *fixed = right->kind == EXPRESSION_LITERAL || continues_list ? right : left;
    if ((fixed == right || fixed->kind == EXPRESSION_LITERAL) && is_fixed_value(compiler, fixed))
        warn_at(
            compiler, fixed->place,
            "this is a condition by itself, and never changes; write `x in [A, B]` or `x not in [A, B]` to "
            "compare with several values, or `x ?? A` for a default");
}

bool group_is_digits(const struct expression *pattern, const char *name)
{
    static const char *const parts[] = {"\\d",  "[0-9]", "[0-9.]", "[\\d.]", "[-+]",
                                        "[+-]", "\\.",   "(?:",    "-"};
    const char *at = pattern->literal.bytes;
    size_t length = strlen(name);
    while ((at = strchr(at, '<')) && (strncmp(at + 1, name, length) != 0 || at[length + 1] != '>'))
        at++;
    bool has_digit = false;
    at = at ? at + length + 2 : "";
    for (unsigned open = 1; open;) {
        size_t part = 0;
        while (part < COUNT_OF(parts) && strncmp(at, parts[part], strlen(parts[part])) != 0)
            part++;
        if (part == COUNT_OF(parts) && *at != ')')
            return false;
        /* A dash after a digit is that of a date or a range. */
        if (*at == '-' && has_digit)
            return false;
        has_digit |= part < 4;
        open += (*at == '(') - (*at == ')');
        at += part < COUNT_OF(parts) ? strlen(parts[part]) : 1;
        at += strspn(at, "+*?{}0123456789,");
    }
    return has_digit;
}

/* Text in quotes or text() in a sum shows that its author means to join. */
static bool is_meant_as_text(const struct expression *expression)
{
    while (expression->kind == EXPRESSION_ARITHMETIC && expression->right->literal.kind != CELL_TEXT)
        expression = expression->left;
    return expression->kind == EXPRESSION_ARITHMETIC || expression->literal.kind == CELL_TEXT ||
           (expression->kind == EXPRESSION_CALL && strcmp(expression->name, "text") == 0);
}

static bool is_quoted_number(const struct expression *expression)
{
    return expression->literal.kind == CELL_TEXT &&
           cell_parse_number(text_of_cell(&expression->literal)).kind != CELL_MISSING;
}

static bool adds_number_to_text(struct operand text, struct operand number)
{
    bool is_number = number.type && !(number.type & ~TYPE_QUANTITY);
    return text.is_digits ? is_number || number.is_digits
                          : text.type == TYPE_TEXT && is_number && number.constant;
}

void check_text_use(struct compiler *compiler, enum text_use use, const struct expression *left,
                    struct operand a, const struct expression *right, struct operand b)
{
    struct place place = compiler->place;
    bool has_quoted_number = use != TEXT_ADDED && (is_quoted_number(left) || is_quoted_number(right));
    if (!mistakes_are_sought(compiler, place) || !((a.type | b.type) & TYPE_TEXT) ||
        (!has_quoted_number && (is_meant_as_text(left) || is_meant_as_text(right))))
        return;
    /* `c >= "0" and c <= "9"` tests a character. */
    bool has_long_number = has_quoted_number && left->literal.length + right->literal.length > 1;
    if (use == TEXT_ADDED && (adds_number_to_text(a, b) || adds_number_to_text(b, a)))
        warn_at(
            compiler, place,
            "this joins text, so that 9 + 1 is 91; to add, declare the field as a number or convert it with "
            "int() or decimal(), and to join, write text() around it");
    else if (use == TEXT_ORDERED && (a.is_digits || b.is_digits || has_long_number))
        warn_at(
            compiler, place,
            "this orders text, so that 10 comes before 9; for numbers, declare the field as one or convert "
            "it with int() or decimal(), and otherwise write text() around it");
    else if (use != TEXT_EQUATED || (a.type | b.type) & TYPE_QUANTITY)
        code_add(compiler,
                 (struct instruction){.opcode = OP_CHECK_TEXT, .detail = use, .a = a.reg, .b = b.reg});
}

void check_converted(struct compiler *compiler, const struct expression *expression, struct operand value)
{
    const struct symbol *symbol =
        expression->kind == EXPRESSION_NAME ? scope_find(compiler, expression->name) : NULL;
    bool is_field = symbol && symbol == scope_search(compiler->context.fields, expression->name);
    if (value.constant || is_field || !mistakes_are_sought(compiler, expression->place))
        return;
    jumps present = 0;
    code_jump(compiler, (struct instruction){.opcode = OP_JUMP_IF_PRESENT, .a = value.reg}, &present);
    code_command(compiler, "not converted", value, missing_operand, &expression->place);
    code_land(compiler, present);
}

void check_key(struct compiler *compiler, const struct symbol *table, struct place place, struct operand key)
{
    unsigned listed = 0;
    for (const struct pair *entry = table->declaration ? table->declaration->entries : NULL; entry;
         entry = entry->next)
        listed |= type_of_cell(&entry->key->literal);
    if ((listed == TYPE_INTEGER && key.type == TYPE_TEXT) ||
        (listed == TYPE_TEXT && key.type == TYPE_INTEGER))
        warn_at(
            compiler, place,
            "an integer and its text are different keys, so this finds none of those that the table lists; "
            "convert it with int() or text()");
}

void check_readings(struct compiler *compiler, const struct event_syntax *event)
{
    if (event->kind == EVENT_SAMPLE || event->kind == EVENT_INTERVAL || event->clauses[CLAUSE_FLAGS])
        return;
    for (const struct pair *field = event->fields; field; field = field->next) {
        const struct symbol *symbol =
            field->key->kind == EXPRESSION_NAME ? scope_search(compiler->globals, field->key->name) : NULL;
        if (!symbol || symbol->declaration->kind != DECLARATION_CHANNEL)
            continue;
        /* The first property of a declared channel is its kind. */
        struct text kind = text_of_cell(&symbol->declaration->value->properties->value->literal);
        if (text_is(kind, "counter") || text_is(kind, "gauge"))
            warn_at(compiler, field->key->place,
                    "only a sample or an interval carries a counter or a gauge, so this reading is lost "
                    "unless one "
                    "follows; give it to a `sample`");
    }
}
