/* Whether a trace looks like what a description reads. */
#ifndef TDL_DETECT_H
#define TDL_DETECT_H

#include "io/input.h"
#include "tdl/program.h"
#include "tdl/settings.h"

enum { HEAD_SIZE = 64 << 10 };

/* What is known of a trace before it is read. */
struct evidence {
    const char *path; /* NULL for standard input */
    bool is_folder;
    struct input *input; /* may be NULL */
    struct run *run;
    struct buffer head; /* as it is */
    struct buffer text; /* the same, recoded and padded */
    struct settings settings;
    const struct record_library *const *libraries;

    /* Found when a clue first needs them. */
    bool has_tables;
    struct names tables;           /* of a database */
    struct error *failure;         /* to open it, or NULL */
    struct evidence *files, *next; /* of a folder */
};

MUST_CHECK int evidence_set_head(struct evidence *evidence, struct text head, struct error *error);
void evidence_release(struct evidence *evidence);

bool detect_format(const struct description *description, struct evidence *evidence);
/* Whether only a table's header identifies the format, so that any other clue outranks it. */
bool detect_is_weak(const struct description *description);
/* How many fields of a built-in table that was not recognised have a column. Unless 0, `why` says what is
 * missing. */
size_t detect_near_miss(const struct description *description, const struct evidence *evidence,
                        struct error *why);
/* The first that matches, or NULL. */
const struct declaration *detect_dialect(const struct description *description, struct evidence *evidence);

#endif
