#include <strings.h>

#include "base/split.h"
#include "carm/counters/advice.h"
#include "carm/counters/extrae_config.h"
#include "cli/command.h"
#include "cli/messages.h"

struct counters_options {
    struct counter_wish wish;
    bool for_scorep;
    const char *check, *table;
};

static int option_precisions(void *member, const char *argument, struct error *error)
{
    enum precision precision = precision_from_name(text_of(argument));
    if (precision == PRECISION_UNKNOWN && strcasecmp(argument, "both") != 0)
        return fail(error, "`%s` is not dp, sp, hp or both", argument);
    *(unsigned *)member =
        precision == PRECISION_UNKNOWN ? 1U << PRECISION_DOUBLE | 1U << PRECISION_SINGLE : 1U << precision;
    return 0;
}

static int option_isas(void *member, const char *argument, struct error *error)
{
    struct text rest = text_of(argument);
    unsigned isas = 0;

    do {
        struct text name = text_trim(text_take_until(&rest, ','));
        enum isa isa = isa_from_name(name);
        if (isa == ISA_UNKNOWN && !text_is(name, "all"))
            return fail(error, "`%.*s` is not scalar, sse, avx2, avx512 or all", TEXT_ARGUMENTS(name));
        isas |= isa == ISA_UNKNOWN ? ~0U : 1U << isa;
    } while (rest.length);
    *(unsigned *)member = isas;
    return 0;
}

static int option_tracer(void *member, const char *argument, struct error *error)
{
    bool is_scorep = strcasecmp(argument, "scorep") == 0 || strcasecmp(argument, "score-p") == 0;
    if (!is_scorep && strcasecmp(argument, "extrae") != 0)
        return fail(error, "`%s` is not extrae or scorep", argument);
    *(bool *)member = is_scorep;
    return 0;
}

/* `sets` has a line for each. */
static void print_for_extrae(const char *sets, struct buffer *out)
{
    buffer_append_string(out, "<counters enabled=\"yes\">\n"
                              "  <cpu enabled=\"yes\" starting-set-distribution=\"1\">\n");
    for (struct text rest = text_of(sets); rest.length;) {
        struct text names = text_take_until(&rest, '\n');
        buffer_printf(out,
                      "    <set enabled=\"yes\" domain=\"all\" changeat-time=\"%s\">\n"
                      "      %.*s\n"
                      "    </set>\n",
                      strchr(sets, '\n') ? "100ms" : "0", (int)names.length, names.bytes);
    }
    buffer_append_string(out, "  </cpu>\n</counters>\n");
}

static int advise(const struct counters_options *options, const struct families *families, struct buffer *out,
                  struct report *report, struct error *error)
{
    struct buffer names = {0};

    int status = advise_counters(families, &options->wish, &names, report, error);
    if (!status && !options->for_scorep)
        print_for_extrae(buffer_string(&names), out);
    else if (!status && strchr(buffer_string(&names), '\n'))
        status = fail_usage(error, "Score-P records one counter set, and these counters need several; "
                                   "narrow --precision or --isa, or use Extrae");
    else if (!status)
        buffer_printf(out, "export SCOREP_METRIC_PAPI=%s\n", buffer_string(&names));
    buffer_release(&names);
    return status;
}

static int counters(struct invocation *invocation, struct error *error)
{
    const struct counters_options *options = invocation->options;
    struct report *report = invocation->run->report;
    struct buffer out = {0};

    struct families *families = families_load(options->table, error);
    if (!families)
        return -1;
    int status = options->check ? extrae_check(options->check, families, &out, report, error)
                                : advise(options, families, &out, report, error);
    families_destroy(families);
    if (!status)
        return results_print(&out, error);
    buffer_release(&out);
    return -1;
}

#define MEMBER(name) offsetof(struct counters_options, name)

static const struct option_row rows[] = {
    {"vendor", "FAMILY", "intel (the default), amd, arm, a64fx, power, papi, ...", option_string,
     MEMBER(wish.family)},
    {"precision", "dp|sp|hp|both", "the program's precision (dp)", option_precisions,
     MEMBER(wish.precisions)},
    {"isa", "LIST", "the ISAs that it uses, of scalar,sse,avx2,avx512 (all)", option_isas, MEMBER(wish.isas)},
    {"combined", NULL, "count loads and stores in one counter, if there is one", option_flag,
     MEMBER(wish.combined)},
    {"for", "TRACER", "extrae (the default) or scorep", option_tracer, MEMBER(for_scorep)},
    {"check", "FILE", "say whether this Extrae configuration will serve", option_string, MEMBER(check)},
    {"counter-table", "FILE", "a table of more counters", option_string, MEMBER(table)},
};
static const struct option_group group = {"Counters", rows, COUNT_OF(rows)};

static const struct counters_options defaults = {.wish = {"intel", 1U << PRECISION_DOUBLE, ~0U}};

const struct command counters_command = {
    .name = "counters",
    .usage = "[--vendor FAMILY] [--for TRACER] | --check extrae.xml",
    .summary = "print the counters to record for a roofline, or check a setting",
    .groups = (const struct option_use[]){{&group, 0}, {NULL}},
    .options_size = sizeof defaults,
    .defaults = &defaults,
    .run = counters,
};
