/* What names and numbers mean in every format, as formats/common/meanings.tdl describes. */
#ifndef TDL_MEANINGS_H
#define TDL_MEANINGS_H

#include "model/definitions.h"

struct meanings;

/* These create `*meanings` if it is NULL. Strings that they give last as long as it does. */

/* Gives the paradigm, the operation and the activity that a state's label implies. */
MUST_CHECK int meaning_of_label(struct meanings **meanings, const char *label, struct value *meaning,
                                struct error *error);
/* Fills in the identity, the argument and the flag for regions, where the channel has none. */
MUST_CHECK int meanings_complete_channel(struct meanings **meanings, struct channel *channel,
                                         struct error *error);
void meanings_destroy(struct meanings *meanings);

#endif
