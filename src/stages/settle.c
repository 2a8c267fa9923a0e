#include "stages/settle.h"

#include "stages/match.h"
#include "stages/nest.h"

struct source *settle_events(struct source *input, struct error *error)
{
    return match_events(nest_events(input, error), error);
}
