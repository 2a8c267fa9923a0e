/* Where descriptions are: in TRAVERT_TDL_PATH, in the user's data directory, and in the program. */
#ifndef TDL_SYNTAX_CATALOGUE_H
#define TDL_SYNTAX_CATALOGUE_H

#include "tdl/syntax/diagnostics.h"

struct catalogue_entry {
    const char *name; /* the file's, without .tdl */
    const char *path;
    bool shipped;
    struct catalogue_entry *next;
};

/* Every .tdl file in order of precedence, those that are only meant for including too. */
MUST_CHECK int catalogue_list(struct arena *arena, struct catalogue_entry **entries, struct error *error);
/* False for a shipped file that is only meant for including, which spares parsing it. */
bool catalogue_holds_format(const struct catalogue_entry *entry);

/* These fill `script`, with its text in `arena`. */
MUST_CHECK int catalogue_load(const char *path, bool shipped, struct arena *arena, struct script *script,
                              struct error *error);
/* Looks beside `includer`, and then by name. A shipped script includes only shipped ones. */
MUST_CHECK int catalogue_load_included(const struct script *includer, const char *name, struct arena *arena,
                                       struct script *script, struct error *error);

#endif
