#include "layout/streams.h"

#include <ctype.h>
#include <stdlib.h>

static const char digits[] = "0123456789";

const char *stream_lane_suffix(const char *name)
{
    const char *mark = strrchr(name, '#');
    bool is_lane = mark && mark - name > 1 && mark[-1] == ' ' && isdigit((unsigned char)mark[-2]);
    return is_lane ? mark - 1 : name + strlen(name);
}

/* Keeps the last two of the numbers so far and of those in `name`. Gives how many it has. */
static unsigned read_numbers(const char *name, struct stream_numbers *last)
{
    unsigned count = 0;
    const char *lane = stream_lane_suffix(name);
    while ((name += strcspn(name, digits)) < lane) {
        char *end;
        last->device = last->stream;
        last->stream = strtoul(name, &end, 10);
        name = end;
        count++;
    }
    return count;
}

static bool has_name_of_stream(const char *name, struct stream_numbers *numbers)
{
    static const char *const prefixes[] = {"CUDA-D", "HIP-D", "GPU-D"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (!text_starts_with(text_of(name), text_of(prefixes[i])))
            continue;
        const char *device = name + strlen(prefixes[i]);
        const char *dot = device + strspn(device, digits);
        if (dot == device || strncmp(dot, ".S", 2) != 0)
            return false;
        *numbers = (struct stream_numbers){strtoul(device, NULL, 10), strtoul(dot + 2, NULL, 10)};
        return true;
    }
    return false;
}

/* A stream's name ends in the device's and its own number, or has its own alone, under a device. */
bool row_is_stream(const struct row *row, const struct definitions *definitions,
                   struct stream_numbers *numbers)
{
    const struct container *stream = &definitions->containers[row->container];
    if (has_name_of_stream(stream->name, numbers))
        return true;
    if (stream->role != ROLE_STREAM)
        return false;
    *numbers = (struct stream_numbers){0, 0};
    if (stream->parent != row->task_container)
        read_numbers(definitions->containers[stream->parent].name, numbers);
    if (read_numbers(stream->name, numbers) == 0)
        *numbers = (struct stream_numbers){numbers->stream, row->thread};
    return true;
}
