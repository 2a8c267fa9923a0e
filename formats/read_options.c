#include "formats/read_options.h"

#include <limits.h>

#include "base/number.h"
#include "io/path.h"

enum { THREAD_LIMIT = 256, SMALLEST_MEMORY = 1 << 20 };

static int add_setting(struct reading_options *reading, const char *option, const char *text,
                       struct error *error)
{
    if (reading->read.setting_count == COUNT_OF(reading->settings))
        return fail(error, "more than %zu settings", COUNT_OF(reading->settings));
    struct read_setting *setting = &reading->settings[reading->read.setting_count++];
    reading->read.settings = reading->settings;
    setting->option = option;
    return option_string(&setting->text, text, error);
}

static int add_pair(struct reading_options *reading, const char *option, const char *text,
                    struct error *error)
{
    if (*text == '=' || !strchr(text, '='))
        return fail(error, "`%s` is not of the form NAME=VALUE", text);
    return add_setting(reading, option, text, error);
}

static int parse_pcf(void *reading, const char *argument, struct error *error)
{
    return add_setting(reading, "pcf", argument, error);
}

static int parse_row(void *reading, const char *argument, struct error *error)
{
    return add_setting(reading, "row", argument, error);
}

static int parse_column(void *reading, const char *argument, struct error *error)
{
    return add_pair(reading, "column", argument, error);
}

static int parse_channel(void *reading, const char *argument, struct error *error)
{
    return add_pair(reading, "channel", argument, error);
}

static int parse_set(void *reading, const char *argument, struct error *error)
{
    return add_pair(reading, "set", argument, error);
}

static int parse_time_unit(void *member, const char *argument, struct error *error)
{
    static const char *const units[] = {"s", "ms", "us", "ns"};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strcmp(argument, units[i]) == 0)
            return option_string(member, argument, error);
    return fail(error, "`%s` is not s, ms, us or ns", argument);
}

static int parse_shard(void *member, const char *argument, struct error *error)
{
    struct read_options *read = member;
    const char *slash = strchr(argument, '/');
    uint64_t index, count;
    if (!slash || !parse_unsigned((struct text){argument, (size_t)(slash - argument)}, &index) ||
        !parse_unsigned(text_of(slash + 1), &count) || count > UINT_MAX || index >= count)
        return fail(error, "`%s` is not I/N with I from 0 to N-1", argument);
    read->shard = (unsigned)index;
    read->shard_count = (unsigned)count;
    return 0;
}

static const struct option_row reading_rows[] = {
    {"from", "NAME", "the input's format; see `travert tdl list`", option_string,
     offsetof(struct reading_options, read.format)},
    {"tdl", "FILE", "read the input with this description", option_string,
     offsetof(struct reading_options, read.description)},
    {"time-unit", "UNIT", "s, ms, us or ns, where the input states none", parse_time_unit,
     offsetof(struct reading_options, read.time_unit)},
    {"pcf", "FILE", "the .pcf of a Paraver trace, if not beside it", parse_pcf},
    {"row", "FILE", "the .row of a Paraver trace, if not beside it", parse_row},
    {"column", "NAME=HEADER", "take a table's field from another column", parse_column},
    {"channel", "TYPE=CLASS", "read a type as stack, state, counter, gauge or point", parse_channel},
    {"set", "NAME=VALUE", "give a setting to the description", parse_set},
    {"shard", "I/N", "read part I, from 0, of an archive's locations", parse_shard,
     offsetof(struct reading_options, read)},
};

const struct option_group reading_group = {"Reading", reading_rows, COUNT_OF(reading_rows)};

static int parse_threads(void *member, const char *argument, struct error *error)
{
    uint64_t threads;
    if (!parse_unsigned(text_of(argument), &threads) || threads < 1 || threads > THREAD_LIMIT)
        return fail(error, "`%s` is not a number from 1 to %d", argument, THREAD_LIMIT);
    *(unsigned *)member = (unsigned)threads;
    return 0;
}

static int parse_memory(void *member, const char *argument, struct error *error)
{
    uint64_t bytes;
    if (!parse_size(text_of(argument), &bytes) || bytes < SMALLEST_MEMORY)
        return fail(error, "`%s` is not a size of at least 1M, such as 64M or 2G", argument);
    *(size_t *)member = bytes < SIZE_MAX / 8 ? (size_t)bytes : SIZE_MAX / 8;
    return 0;
}

static int parse_folder(void *member, const char *argument, struct error *error)
{
    if (!path_is_folder(argument))
        return fail(error, "%s is not a folder", argument);
    return option_string(member, argument, error);
}

static const struct option_row running_rows[] = {
    {"keep-going", NULL, "skip and count malformed records", option_flag, offsetof(struct run, keep_going)},
    {"strict", NULL, "fail rather than repair a fault of the input", option_flag,
     offsetof(struct run, strict)},
    {"threads", "N", "threads to use (the allowed cpus, at most 16)", parse_threads,
     offsetof(struct run, threads)},
    {"memory", "SIZE", "memory to use before spilling to disk (256M)", parse_memory,
     offsetof(struct run, memory)},
    {"tmpdir", "DIR", "where to spill (beside the output, or TMPDIR)", parse_folder,
     offsetof(struct run, tmpdir)},
};

const struct option_group running_group = {"Faults and resources", running_rows, COUNT_OF(running_rows)};
