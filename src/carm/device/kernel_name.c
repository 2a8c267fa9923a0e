#include "carm/device/kernel_name.h"

#include "base/digits.h"

static struct text part_of(struct text text, size_t from, size_t to)
{
    return (struct text){text.bytes + from, to - from};
}

static bool is_one_of(char byte, const char *bytes)
{
    return byte && strchr(bytes, byte);
}

/* The offset after the bracket that closes the one at `at`. */
static size_t skip_brackets(struct text text, size_t at)
{
    size_t depth = 0;
    do {
        depth += is_one_of(text.bytes[at], "<([{");
        depth -= is_one_of(text.bytes[at], ">)]}");
    } while (++at < text.length && depth > 0);
    return at;
}

/* Each part of an Itanium name follows its length: _Z4gemm, and _ZN4blas4gemmE. */
static struct text mangled_function(struct text symbol)
{
    struct text function = symbol;
    bool is_nested = symbol.bytes[2] == 'N';
    for (size_t at = 2 + is_nested; at < symbol.length;) {
        size_t length = 0;
        at += symbol.bytes[at] == 'L';
        while (at < symbol.length && is_digit(symbol.bytes[at]) && length < symbol.length)
            length = 10 * length + (size_t)(symbol.bytes[at++] - '0');
        if (!length || length > symbol.length - at)
            break;
        function = part_of(symbol, at, at + length);
        at = is_nested ? at + length : symbol.length;
    }
    return function;
}

struct kernel_name kernel_name_parse(struct text name)
{
    static const char *const suffixes[] = {" [clone .kd]", " (.kd)", ".kd"};
    name = text_trim(name);
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        name.length -= text_ends_with(name, text_of(suffixes[i])) ? strlen(suffixes[i]) : 0;
    struct kernel_name parsed = {name, text_of(""), text_of("")};
    if (name.length > 2 && text_starts_with(name, text_of("_Z")))
        return (struct kernel_name){mangled_function(name), text_of(""), name};

    /* A blank ends the type of a result, but is a part of a name such as "fusion 3". */
    bool is_declaration = memchr(name.bytes, '(', name.length) || memchr(name.bytes, '<', name.length) ||
                          text_starts_with(name, text_of("void "));
    for (size_t at = 0; at < name.length;) {
        size_t start = at;
        while (at < name.length && !is_one_of(name.bytes[at], is_declaration ? "<([: " : ":"))
            at++;
        if (at > start)
            parsed = (struct kernel_name){part_of(name, start, at), text_of(""), text_of("")};
        if (at == name.length || !is_one_of(name.bytes[at], "<([")) {
            at++;
            continue;
        }
        size_t end = skip_brackets(name, at);
        if (name.bytes[at] == '<' && end > at + 1)
            parsed.arguments = part_of(name, at + 1, end - 1);
        else if (end == name.length || name.bytes[end] != ':')
            break;
        at = end;
    }
    return parsed;
}

void kernel_name_spell(const struct kernel_name *name, struct buffer *out)
{
    buffer_append(out, name->mangled.bytes, name->mangled.length);
    for (size_t i = 0; i < name->arguments.length; i++)
        buffer_append(out, name->arguments.bytes + i, name->arguments.bytes[i] != ' ');
}

static void outline_argument(struct text argument, struct buffer *out)
{
    argument = text_trim(argument);
    if (text_starts_with(argument, text_of("(")))
        argument = part_of(argument, skip_brackets(argument, 0), argument.length);
    size_t digits = 0;
    while (digits < argument.length && (is_digit(argument.bytes[digits]) || argument.bytes[digits] == '-'))
        digits++;
    if (text_is(argument, "true") || text_is(argument, "false"))
        buffer_append_string(out, text_is(argument, "true") ? "1" : "0");
    else if (text_is(argument, "float") || text_is(argument, "double"))
        buffer_append(out, argument.bytes, argument.length);
    else
        buffer_append(out, argument.bytes, digits);
    buffer_append_string(out, ",");
}

void kernel_name_outline(const struct kernel_name *name, struct buffer *out)
{
    struct text arguments = name->arguments;
    for (size_t at = 0; at < arguments.length; at++) {
        size_t start = at;
        while (at < arguments.length && arguments.bytes[at] != ',')
            at = is_one_of(arguments.bytes[at], "<([{") ? skip_brackets(arguments, at) : at + 1;
        outline_argument(part_of(arguments, start, at), out);
    }
}
