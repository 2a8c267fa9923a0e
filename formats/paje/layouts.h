/* The %EventDef blocks: one for each record, and one more for each set of user fields that it has. */
#ifndef FORMATS_PAJE_LAYOUTS_H
#define FORMATS_PAJE_LAYOUTS_H

#include "base/names.h"
#include "formats/paje/lines.h"
#include "model/batch.h"
#include "model/definitions.h"

/* pj_dump keeps 20 tokens a line. */
enum { PAJE_FIELD_LIMIT = 19, PAJE_LAYOUT_LIMIT = 10000 };

/* A zeroed set with its `definitions` is empty. */
struct paje_layouts {
    const struct definitions *definitions;
    struct names shapes;
};

/* How one event is written. */
struct paje_layout {
    uint32_t id;
    size_t field_count; /* how many of its attributes are user fields; the others become events */
};

/* An observer of stages/observe.h, which must see all events before the calls below. */
int paje_layouts_observe(void *layouts, const struct batch *batch, struct error *error);
void paje_layouts_declare(const struct paje_layouts *layouts, struct buffer *out);
struct paje_layout paje_layout_of(const struct paje_layouts *layouts, enum paje_record record,
                                  const struct event *event);
void paje_layouts_release(struct paje_layouts *layouts);

#endif
