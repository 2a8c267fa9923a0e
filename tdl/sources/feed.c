/* What feeds share, and that of binary files, which the machine reads by itself. */
#include "tdl/sources/feed.h"

#include <stdlib.h>

#include "tdl/sources/binary/bytes.h"

void *feed_allocate(size_t size, struct feed feed)
{
    struct feed *whole = calloc(1, size);
    if (whole)
        *whole = feed;
    else
        fail_memory(feed.machine->error);
    return whole;
}

struct binary_feed {
    struct feed feed;
    struct byte_reader reader;
    bool started;
};

static enum feed_status next_binary(struct feed *feed, bool may_wait)
{
    (void)may_wait;
    struct binary_feed *binary = (struct binary_feed *)feed;
    if (binary->started)
        return bytes_close(feed->machine) ? FEED_FAILED : FEED_ENDED;
    binary->started = true;
    feed->machine->position = (struct position){input_name(binary->reader.input), 0, true};
    machine_start(feed->machine, feed->source->entry);
    return FEED_GAVE;
}

static void destroy_binary(struct feed *feed)
{
    feed->machine->bytes = NULL;
    free(feed);
}

struct feed *binary_feed_create(struct machine *machine, const struct source_plan *source,
                                struct input *input)
{
    struct binary_feed *binary =
        feed_allocate(sizeof *binary, (struct feed){next_binary, destroy_binary, machine, source});
    if (!binary || bytes_open(&binary->reader, input, source->seeks, machine->error)) {
        free(binary);
        return NULL;
    }
    machine->bytes = &binary->reader;
    return &binary->feed;
}
