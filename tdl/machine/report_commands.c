/* The statements with which a description reports to the user. */
#include "tdl/machine/explain.h"
#include "tdl/machine/functions.h"

enum { FINDING_LIMIT = 1000, STEPS_OF_A_REPORT = 300 };

static struct text phrase_of(const struct cell *argument)
{
    struct text text =
        argument->kind == CELL_TEXT ? text_of_cell(argument) : text_of("the description refuses this");
    text.length = text.length < PHRASE_LIMIT ? text.length : PHRASE_LIMIT;
    return text;
}

static int fail_command(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)result;
    struct text cause = phrase_of(&arguments[0]);
    return machine_refuse(machine, "%.*s", TEXT_ARGUMENTS(cause));
}

static enum finding_level level_of(const char *statement)
{
    bool is_routine = strchr(statement, ' ') != NULL;
    if (strstr(statement, "warn"))
        return is_routine ? ROUTINE_REPAIRED : FINDING_REPAIRED;
    if (strstr(statement, "ignore"))
        return is_routine ? ROUTINE_LEFT_OUT : FINDING_LEFT_OUT;
    return is_routine ? ROUTINE_NOTE : FINDING_NOTE;
}

/* warn, ignore and note. Phrases made from the trace could differ without end, so the surplus shares one. */
static int report_command(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)result;
    const char *statement = machine->call->function->name;
    struct text text = phrase_of(&arguments[0]);
    enum finding_level level = level_of(statement);
    int64_t count = arguments[1].kind == CELL_INTEGER ? arguments[1].integer : 1;
    if (count <= 0)
        return 0;
    if (count == 1 && !machine->explanation && machine_count_repeat(machine, level, text))
        return 0;
    struct dictionary *phrases = &machine->phrases;
    struct cell key = cell_text(text), known = cell_integer(1);
    if (phrases->count >= FINDING_LIMIT && !dictionary_find(phrases, &key, 1))
        text = text_of("remarks of other kinds are not told apart");
    else if (dictionary_put(phrases, &key, 1, &known, &machine->budget, machine->error))
        return -1;
    char phrase[PHRASE_LIMIT + 1] = "";
    memcpy(phrase, text.bytes, text.length);
    if (level == FINDING_NOTE)
        report_note(machine->run->report, "%s", phrase);
    else if (level == ROUTINE_NOTE)
        report_routine_note(machine->run->report, "%s", phrase);
    else
        machine_count(machine, level, phrase, (uint64_t)count);
    if (machine->explanation)
        explain_remark(machine, statement, text);
    return machine_spend(machine, STEPS_OF_A_REPORT);
}

static int explain_command(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)arguments, (void)result;
    if (machine->explanation)
        explain_record(machine, machine->call->detail);
    return 0;
}

const struct function report_commands[] = {
    {"fail", "|t", 0, fail_command},
    {"warn", "|ti", 0, report_command, EFFECT_REPORTS},
    {"ignore", "|ti", 0, report_command, EFFECT_REPORTS},
    {"note", "t|i", 0, report_command, EFFECT_REPORTS},
    {"routine warn", "|ti", 0, report_command, EFFECT_REPORTS},
    {"routine ignore", "|ti", 0, report_command, EFFECT_REPORTS},
    {"routine note", "t|i", 0, report_command, EFFECT_REPORTS},
    {"explain", "", 0, explain_command},
    {0},
};
