#include "cli/shared_options.h"

#include "base/cpus.h"
#include "cli/messages.h"
#include "formats/write.h"

enum { DEFAULT_THREAD_LIMIT = 16 };

static int parse_meters(void *member, const char *argument, struct error *error)
{
    static const char *const words[METERS_COUNT] = {
        [METERS_ON_THREADS] = "threads", [METERS_APART] = "apart", [METERS_NOWHERE] = "none"};
    for (unsigned meters = METERS_ON_THREADS; meters < METERS_COUNT; meters++) {
        if (strcmp(argument, words[meters]) == 0) {
            *(enum meters *)member = meters;
            return 0;
        }
    }
    return fail(error, "`%s` is not threads, apart or none", argument);
}

static int parse_rows(void *member, const char *argument, struct error *error)
{
    for (unsigned rows = CSV_STATES; rows < CSV_ROWS_COUNT; rows++) {
        if (strcmp(argument, csv_rows_names[rows]) == 0) {
            *(enum csv_rows *)member = rows;
            return 0;
        }
    }
    return fail(error, "`%s` is not states, messages, events or samples", argument);
}

static const struct option_row writing_rows[] = {
    {"output", "FILE", "write here, in the format of the suffix", option_string,
     offsetof(struct write_options, path), 'o'},
    {"to", "FORMAT", "paraver, paje, otf2, chrome, csv, stream or text", option_string,
     offsetof(struct write_options, format)},
    {"pcf-out", "FILE", "write Paraver's .pcf here", option_string, offsetof(struct write_options, pcf)},
    {"row-out", "FILE", "write Paraver's .row here", option_string, offsetof(struct write_options, row)},
    {"one-sided", NULL, "draw RMA and GPU copies as Paraver communications", option_flag,
     offsetof(struct write_options, one_sided)},
    {"meters", "WHERE", "Paraver's meters go to: threads, apart or none", parse_meters,
     offsetof(struct write_options, meters)},
    {"rows", "WHAT", "of a CSV table: states, messages, events or samples", parse_rows,
     offsetof(struct write_options, rows)},
};

const struct option_group writing_group = {"Writing", writing_rows, COUNT_OF(writing_rows)};

static int parse_quiet(void *member, const char *argument, struct error *error)
{
    (void)member, (void)argument, (void)error;
    messages_set_verbosity(VERBOSITY_QUIET);
    return 0;
}

static int parse_verbose(void *member, const char *argument, struct error *error)
{
    (void)member, (void)argument, (void)error;
    messages_set_verbosity(VERBOSITY_VERBOSE);
    return 0;
}

static const struct option_row messages_rows[] = {
    {"quiet", NULL, "print no warnings or notes", parse_quiet, 0, 'q'},
    {"verbose", NULL, "print the routine ones too", parse_verbose, 0, 'v'},
};

const struct option_group messages_group = {"Messages", messages_rows, COUNT_OF(messages_rows)};

unsigned default_threads(void)
{
#ifdef ASSUMED_CPUS
    unsigned cpus = ASSUMED_CPUS; /* for testing on a small machine */
#else
    unsigned cpus = cpus_count();
#endif
    return cpus < DEFAULT_THREAD_LIMIT ? cpus : DEFAULT_THREAD_LIMIT;
}
