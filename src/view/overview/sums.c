#include "view/overview/sums.h"

#include <stdlib.h>

int sums_init(struct sums *sums, const struct overview *overview, struct error *error)
{
    *sums = (struct sums){calloc(overview->label_count, sizeof *sums->times),
                          calloc((size_t)overview->label_count + 1, sizeof *sums->labels), 0};
    return sums->times && sums->labels ? 0 : fail_memory(error);
}

void sums_release(struct sums *sums)
{
    free(sums->times);
    free(sums->labels);
}

void sums_clear(struct sums *sums)
{
    while (sums->count > 0)
        sums->times[sums->labels[--sums->count]] = 0;
}

uint32_t sums_greatest(const struct sums *sums)
{
    uint32_t greatest = LABEL_NONE;
    for (uint32_t i = 0; i < sums->count; i++) {
        uint32_t label = sums->labels[i];
        if (sums->times[label] > sums->times[greatest] ||
            (sums->times[label] == sums->times[greatest] && label < greatest))
            greatest = label;
    }
    return greatest;
}
