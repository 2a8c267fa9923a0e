/* Splits a script into tokens. No word is reserved: the parser knows a keyword by its position. */
#ifndef TDL_SYNTAX_LEXER_H
#define TDL_SYNTAX_LEXER_H

#include "tdl/syntax/diagnostics.h"
#include "tdl/values/cell.h"

enum token_kind { TOKEN_END, TOKEN_WORD, TOKEN_SYMBOL, TOKEN_LITERAL, TOKEN_PATTERN, TOKEN_BAD };

struct token {
    enum token_kind kind;
    struct place place;
    struct text text;    /* as written */
    struct cell literal; /* a literal's value or a pattern's source; text has a terminator */
    unsigned pattern_flags;
    const char *fault; /* of a bad token */
};

/* The token after `previous`. A zeroed token with a script and line 1 comes before the first. */
struct token lexer_next(const struct token *previous, struct diagnostics *diagnostics);
/* These read again from where `token` starts, since `/` and `-` are operators elsewhere. */
struct token lexer_pattern(const struct token *token, struct diagnostics *diagnostics);
struct token lexer_dashed_word(const struct token *token);

/* Replaces the escapes \\ \" \t \n \r \0 and \xHH. `out` has room for all of `text`.
 * Any other backslash is kept, and makes the result false. */
bool lexer_unescape(struct text text, char *out, size_t *length);

#endif
