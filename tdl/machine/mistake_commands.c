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

/* A date that has no `wraps`, and its period in hours. The latest is kept among the clocks, so that each file
 * and segment starts afresh. */
static int count_wrapped_date(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)result;
    const int64_t half_hour = INT64_C(1800000000000), hours = arguments[1].integer;
    const struct field_syntax *field = machine->call->detail;
    const struct cell keys[] = {arguments[1], cell_text(text_of(field->name))};
    const struct cell *last = dictionary_find(&machine->clocks, keys, 2);
    if (last && !machine->replaying && last->integer - arguments[0].integer > hours * half_hour) {
        const char *short_period = hours == 1 ? "an hour" : "a day";
        char phrase[PHRASE_LIMIT];
        (void)snprintf(
            phrase, sizeof phrase,
            "dates go back by most of %s; if the next one began, add `wraps at %dh` to `%s` at %s:%u",
            hours > 24 ? "a year" : short_period, (int)hours, field->name, field->place.script->name,
            field->place.line);
        count_mistake(machine, phrase);
    }
    return dictionary_put(&machine->clocks, keys, 2, &arguments[0], &machine->budget, machine->error);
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
    {"no rule", "", 0, count_no_rule, EFFECT_REPORTS},
    {"not converted", "A", 0, count_not_converted},
    {"date order", "ni", 0, count_wrapped_date, EFFECT_IN_ORDER},
    {0},
};
