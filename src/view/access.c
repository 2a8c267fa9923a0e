#include "view/access.h"

#include <fcntl.h>
#include <stdint.h>
#include <unistd.h>

#include "base/number.h"

#define RANDOM_DEVICE "/dev/urandom"

int token_make(char token[TOKEN_LENGTH + 1], struct error *error)
{
    int file = open(RANDOM_DEVICE, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return fail_errno(error, RANDOM_DEVICE);
    unsigned char bytes[TOKEN_LENGTH];
    ssize_t size = read(file, bytes, sizeof bytes);
    if (close(file) || size != TOKEN_LENGTH)
        return fail(error, RANDOM_DEVICE ": cannot read a token");
    for (size_t i = 0; i < TOKEN_LENGTH; i++)
        token[i] = "0123456789abcdef"[bytes[i] % 16];
    token[TOKEN_LENGTH] = '\0';
    return 0;
}

/* With any port, since an SSH tunnel may listen on another than ours. */
static bool names_loopback(const char *host)
{
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    struct text name = text_of(host);
    const char *colon = strrchr(host, ':');
    uint64_t port;
    if (colon && parse_unsigned(text_of(colon + 1), &port))
        name.length = (size_t)(colon - host);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (text_equals_any_case(name, text_of(names[i])))
            return true;
    }
    return false;
}

static bool is_origin_of(const char *origin, const char *host)
{
    static const char scheme[] = "http://";
    return text_starts_with(text_of(origin), text_of(scheme)) &&
           text_equals_any_case(text_of(origin + strlen(scheme)), text_of(host));
}

/* It takes as long wherever the two differ. */
static bool is_token(const char *given, const char *token)
{
    if (strlen(given) != TOKEN_LENGTH)
        return false;
    unsigned difference = 0;
    for (size_t i = 0; i < TOKEN_LENGTH; i++)
        difference |= (unsigned char)(given[i] ^ token[i]);
    return difference == 0;
}

const char *access_refusal(const struct credentials *credentials, const char *token)
{
    if (!credentials->host || !names_loopback(credentials->host))
        return "the host is not 127.0.0.1 or localhost";
    if (credentials->origin && !is_origin_of(credentials->origin, credentials->host))
        return "the request comes from another site";
    if (!credentials->token || !is_token(credentials->token, token))
        return "the token is missing or wrong; open the whole address that travert printed";
    return NULL;
}
