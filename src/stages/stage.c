#include "stages/stage.h"

#include <stdlib.h>

#include "base/number.h"

static void stage_destroy(struct source *source)
{
    struct stage *stage = (struct stage *)source;
    if (stage->release)
        stage->release(stage);
    source_destroy(stage->input);
    free(stage);
}

void *stage_create(const struct stage_class *class, struct source *input, struct error *error)
{
    if (!input)
        return NULL;
    struct stage *stage = calloc(1, class->size);
    if (!stage) {
        source_destroy(input);
        fail_memory(error);
        return NULL;
    }
    stage->source = (struct source){.next = class->next,
                                    .destroy = stage_destroy,
                                    .definitions = input->definitions,
                                    .run = input->run,
                                    .traits = input->traits | class->traits};
    stage->input = input;
    if (class->maps_batches)
        stage->source.foot = input->foot ? input->foot : &stage->input;
    stage->release = class->release;
    return stage;
}

void stage_count_repair(const struct stage *stage, const char *what, const struct event *event)
{
    char seconds[NUMBER_ROOM];
    *print_fixed(seconds, event->time, 9) = '\0';
    report_count(stage->source.run->report, FINDING_REPAIRED, what, 1, "%s at %s s",
                 stage->source.definitions->containers[event->container].name, seconds);
}
