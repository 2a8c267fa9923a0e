/* Counts what a description would otherwise lose or get wrong in silence. The compiler places these. */
#include <stdio.h>

#include "tdl/machine/functions.h"
#include "tdl/machine/machine.h"

static void count_mistake(struct machine *machine, const char *phrase)
{
    if (!machine_count_repeat(machine, FINDING_LEFT_OUT, text_of(phrase)))
        machine_count(machine, FINDING_LEFT_OUT, phrase, 1);
}

static int count_no_rule(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)arguments, (void)result;
    char phrase[PHRASE_LIMIT];
    (void)snprintf(phrase, sizeof phrase, "%s records meet no rule, and are left out",
                   (const char *)machine->call->detail);
    count_mistake(machine, phrase);
    return 0;
}

static int count_not_converted(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    static const char *const causes[CONVERSION_FAILURE_COUNT] = {
        [FAILED_INTEGER] = "values are no integers of 64 bits",
        [FAILED_NUMBER] = "texts are no numbers",
        [FAILED_TIME] = "values are no times",
        [FAILED_RANGE] = "numbers are out of range",
    };
    (void)result;
    const struct place *place = machine->call->detail;
    enum conversion_failure failure = cell_failure(&arguments[0]);
    if (failure == CONVERSION_FAILURE_COUNT)
        return 0;
    char phrase[PHRASE_LIMIT];
    (void)snprintf(phrase, sizeof phrase, "%s, so %s:%u leaves them out", causes[failure],
                   place->script->name, place->line);
    count_mistake(machine, phrase);
    return 0;
}

static struct cell as_number(const struct cell *cell)
{
    return cell->kind == CELL_TEXT ? cell_parse_number(text_of_cell(cell)) : *cell;
}

void count_numbers_in_text(struct machine *machine, const struct instruction *at)
{
    const struct clock *clock = &machine->program->clock;
    const struct cell *a = &machine->registers[at->a], *b = &machine->registers[at->b];
    struct cell x = as_number(a), y = as_number(b);
    enum relation meant = arithmetic_relate(&x, &y, clock);
    bool is_wrong = at->detail == TEXT_ADDED ||
                    (at->detail == TEXT_ORDERED && meant != arithmetic_relate(a, b, clock)) ||
                    (meant == RELATION_EQUAL && a->kind != b->kind);
    if (meant >= RELATION_SAME || !is_wrong)
        return;
    const struct place *place = &machine->program->places[at - machine->program->instructions];
    char phrase[PHRASE_LIMIT];
    (void)snprintf(phrase, sizeof phrase,
                   "numbers are %s as text at %s:%u; convert them with int() or decimal()",
                   at->detail == TEXT_ADDED ? "joined" : "compared", place->script->name, place->line);
    count_mistake(machine, phrase);
}

const struct function mistake_commands[] = {
    {"no rule", "", 0, count_no_rule},
    {"not converted", "A", 0, count_not_converted},
    {0},
};
