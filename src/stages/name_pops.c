#include "stages/name_pops.h"

#include "stages/piles.h"
#include "stages/stage.h"

struct namer {
    struct stage stage;
    struct piles piles;
};

static int name_and_follow(struct piles *piles, struct event *event, struct error *error)
{
    struct pile *pile = piles_find(piles, event, error);
    if (!pile)
        return -1;
    if (event->kind == EVENT_POP && !event->value && pile->depth > 0) {
        event->value = pile->states[pile->depth - 1].value;
        event->flags |= EVENT_ENDS_TOP;
    }
    return pile_follow(pile, event, error);
}

static int namer_next(struct source *source, struct batch *batch, struct error *error)
{
    struct namer *namer = (struct namer *)source;
    int status = source_next(namer->stage.input, batch, error);
    if (status <= 0)
        return status;
    FOR_EACH_EVENT(event, batch)
    {
        if (event_changes_pile(event) && name_and_follow(&namer->piles, event, error))
            return -1;
    }
    return 1;
}

static void namer_release(struct stage *stage)
{
    piles_release(&((struct namer *)stage)->piles);
}

struct source *name_pops(struct source *input, struct error *error)
{
    static const struct stage_class class = {sizeof(struct namer), namer_next, namer_release, 0};
    return stage_create(&class, input, error);
}
