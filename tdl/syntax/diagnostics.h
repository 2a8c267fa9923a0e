/* The errors of a description, gathered so that one run can report several. */
#ifndef TDL_SYNTAX_DIAGNOSTICS_H
#define TDL_SYNTAX_DIAGNOSTICS_H

#include <setjmp.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"

/* One file of a description. */
struct script {
    const char *name;
    struct text text;
    bool shipped;
    struct splice *splices;
};

struct place {
    const struct script *script;
    uint32_t offset, length, line;
};

/* A stretch of a script that `tdl show` replaces: by an included script, or by nothing. */
struct splice {
    uint32_t begin, end;
    const struct script *included;
    struct splice *next;
};

enum { DIAGNOSTIC_LIMIT = 10 };

/* Something that compiles, and is unlikely to be what its author meant. */
struct warning {
    struct place place;
    const char *message;
    const char *text; /* with the place, its line and a caret */
    struct warning *next;
};

/* Parsing and compiling allocate from one arena and give up through one jump, on a lack of memory
 * or after too many errors, so that their many small steps need no error paths. */
struct diagnostics {
    struct arena *arena;
    struct buffer text;
    struct place places[DIAGNOSTIC_LIMIT];
    unsigned count;
    jmp_buf give_up;
};

/* Runs `work`, and fails with every error that it diagnosed. */
MUST_CHECK int diagnostics_run(struct arena *arena, void (*work)(struct diagnostics *, void *), void *context,
                               struct error *error);

void diagnose(struct diagnostics *diagnostics, struct place place, const char *format, ...) PRINTF_LIKE(3, 4);
/* Adds to the end of a list, unless that has the place already or is full. `message` is a literal. */
void diagnostics_warn(struct diagnostics *diagnostics, struct warning **list, struct place place,
                      const char *message);
_Noreturn void diagnostics_give_up(struct diagnostics *diagnostics);
void *diagnostics_allocate(struct diagnostics *diagnostics, size_t size);
char *diagnostics_copy(struct diagnostics *diagnostics, struct text text);
/* "OWNER.MEMBER" */
char *diagnostics_dotted(struct diagnostics *diagnostics, const char *owner, const char *member);

/* The candidate that is nearest to a misspelt word. */
struct suggestion {
    const char *word, *best;
    size_t distance;
    char hint[128];
};

void suggestion_offer(struct suggestion *suggestion, const char *candidate);
/* "; did you mean `start`?", or nothing. */
const char *suggestion_hint(struct suggestion *suggestion);

#endif
