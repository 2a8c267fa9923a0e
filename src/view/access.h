/* Who may use the server. Other users of the machine reach loopback too, and so does every web page
 * that the user's browser shows. */
#ifndef VIEW_ACCESS_H
#define VIEW_ACCESS_H

#include "base/error.h"

enum { TOKEN_LENGTH = 32 };

/* Random hexadecimal digits, and a terminator. */
MUST_CHECK int token_make(char token[TOKEN_LENGTH + 1], struct error *error);

/* A request's headers and token; NULL for what it leaves out. */
struct credentials {
    const char *host, *origin, *token;
};

/* Why the request is refused, or NULL if it is not. */
const char *access_refusal(const struct credentials *credentials, const char *token);

#endif
