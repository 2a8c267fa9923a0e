/* The parser of counter tables. */
#include "carm/counters/counter_table.h"

#include <ctype.h>

#include "base/array.h"
#include "base/number.h"
#include "base/split.h"

enum { TABLE_VERSION = 2 };

const char *const counter_kind_names[COUNTER_KIND_COUNT] = {"flops",  "width",    "loads",
                                                            "stores", "accesses", "updates"};

struct parser {
    struct families *families;
    unsigned version; /* 0 until it is read */
    bool has_family;
    const char *caution; /* for the next counter */
    size_t family;
    struct error *error;
};

struct text spelling_fold(struct text name, char room[SPELLING_ROOM])
{
    if (name.length > SPELLING_ROOM)
        return (struct text){room, 0};
    for (size_t i = 0; i < name.length; i++) {
        unsigned char c = (unsigned char)name.bytes[i];
        room[i] = (char)(c == ':' || c == '.' ? '_' : tolower(c));
    }
    return (struct text){room, name.length};
}

const struct family *families_find(const struct families *families, struct text name)
{
    for (size_t i = 0; i < families->count; i++)
        if (text_equals_any_case(name, text_of(families->items[i].name)))
            return &families->items[i];
    return NULL;
}

static int parse_version(struct parser *parser, struct text keyword, struct text rest)
{
    uint64_t version;
    if (!text_is(keyword, "counters") || !parse_unsigned(text_trim(rest), &version))
        return fail(parser->error, "a counter table starts with `counters %d`", TABLE_VERSION);
    if (version < 1 || version > TABLE_VERSION)
        return fail(parser->error, "this table has version %llu, and this program reads up to version %d",
                    (unsigned long long)version, TABLE_VERSION);
    parser->version = (unsigned)version;
    return 0;
}

/* A table of version 1 could add only to the families of its time. Any other name there is the user's own. */
static bool is_users_own(const struct family *family)
{
    static const char *const built_in[] = {"intel", "intel-snb",         "amd",       "amd-zen1", "papi",
                                           "plain", "papi-instructions", "papi-cache"};
    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        if (text_equals_any_case(text_of(family->name), text_of(built_in[i])))
            return false;
    return family->version == 1;
}

static int parse_family(struct parser *parser, struct text rest)
{
    struct families *families = parser->families;
    struct text name = text_take_word(&rest);
    struct text quality = text_take_word(&rest);
    if (!text_is(quality, "exact") && !text_is(quality, "rough"))
        return fail(parser->error, "expected `family NAME exact DESCRIPTION`, or `rough` for `exact`");

    const struct family *known = families_find(families, name);
    if (known && parser->version > 1 && is_users_own(known))
        known = NULL;
    parser->has_family = true;
    parser->family = known ? (size_t)(known - families->items) : families->count;
    if (known)
        return 0;

    struct family family = {
        .name = arena_copy(&families->arena, name),
        .description = arena_copy(&families->arena, text_trim(rest)),
        .version = parser->version,
        .rough = text_is(quality, "rough"),
        .accesses_family = parser->family,
        .flops_family = parser->family,
    };
    if (!family.name || !family.description ||
        ARRAY_RESERVE(families->items, families->capacity, families->count + 1))
        return fail_memory(parser->error);
    families->items[families->count++] = family;
    return 0;
}

static uint64_t cover_of_word(struct text word)
{
    static const char *const operations[] = {"add", "mul", "div", "fma"};

    if (text_is(word, "all"))
        return COVER_ALL_FLOPS;
    if (isa_from_name(word) != ISA_UNKNOWN)
        return cover_of_isa(isa_from_name(word));
    if (precision_from_name(word) != PRECISION_UNKNOWN)
        return cover_of_precision(precision_from_name(word));
    for (unsigned i = 0; i < COUNT_OF(operations); i++)
        if (text_is(word, operations[i]))
            return UINT64_C(0x111111111111) << i;
    return 0;
}

static void classify(struct counter *counter, uint64_t cover)
{
    for (enum isa isa = 0; isa < ISA_COUNT; isa++)
        if (!(cover & ~cover_of_isa(isa)))
            counter->isa = isa;
    for (enum precision precision = 0; precision < PRECISION_COUNT; precision++)
        if (!(cover & ~cover_of_precision(precision)))
            counter->precision = precision;
}

/* "dp/avx2+sp/sse": the first alternative stands for all of them. */
static int parse_flop_cover(struct counter *counter, struct text what, struct error *error)
{
    for (struct text rest = what; rest.length;) {
        /* "dp/avx2" covers what all of its words allow, and nothing if one is unknown. */
        struct text words = text_take_until(&rest, '+');
        uint64_t cover = words.length ? COVER_ALL_FLOPS : 0;
        while (words.length)
            cover &= cover_of_word(text_take_until(&words, '/'));
        if (!cover)
            return fail(
                error,
                "`%.*s` is not `all`, or a precision (dp, sp, hp), an ISA (scalar, sse, avx2, avx512) "
                "and an operation (add, mul, div, fma) joined by `/`",
                TEXT_ARGUMENTS(what));
        counter->guessed = counter->cover != 0;
        if (!counter->guessed)
            classify(counter, cover);
        counter->cover |= cover;
    }
    if (counter->kind == COUNTER_WIDTH && counter->isa == ISA_UNKNOWN)
        return fail(error, "a `width` counter needs an ISA, not `%.*s`", TEXT_ARGUMENTS(what));
    return 0;
}

static int parse_cover(struct counter *counter, struct text what, struct error *error)
{
    if (counts_floating_point(counter))
        return parse_flop_cover(counter, what, error);
    if (!text_is(what, "all"))
        return fail(error, "expected `all` after `%s`, not `%.*s`", counter_kind_names[counter->kind],
                    TEXT_ARGUMENTS(what));
    if (counter->kind != COUNTER_STORES)
        counter->cover |= COVER_LOADS;
    if (counter->kind != COUNTER_LOADS)
        counter->cover |= COVER_STORES;
    return 0;
}

static int add_spelling(struct parser *parser, struct text name, struct counter_spelling spelling)
{
    struct families *families = parser->families;
    char room[SPELLING_ROOM];
    struct text folded = spelling_fold(name, room);
    if (!folded.length)
        return fail(parser->error, "a name is longer than %d bytes", SPELLING_ROOM);
    if (names_find(&families->spellings, 0, folded))
        return 0;

    uint32_t number = names_add(&families->spellings, 0, folded);
    spelling.name = arena_copy(&families->arena, name);
    if (!number || !spelling.name ||
        ARRAY_RESERVE(families->spelled, families->spelled_capacity, (size_t)number + 1))
        return fail_memory(parser->error);
    families->spelled[number] = spelling;
    return 0;
}

/* A counter that an earlier line has defined only gains spellings. */
static int add_counter(struct parser *parser, struct counter *counter, struct text names)
{
    struct families *families = parser->families;
    char room[SPELLING_ROOM];
    struct text name = text_take_word(&names);
    counter->in_papi = parser->version < 2 || !text_is(name, "|");
    if (!counter->in_papi)
        name = text_take_word(&names);
    if (!name.length)
        return fail(parser->error, "the counter has no name");
    uint32_t known = names_find(&families->spellings, 0, spelling_fold(name, room));
    size_t index = known ? families->spelled[known].counter : families->counter_count;

    if (!known) {
        counter->name = arena_copy(&families->arena, name);
        if (!counter->name || ARRAY_RESERVE(families->counters, families->counter_capacity, index + 1))
            return fail_memory(parser->error);
        families->counters[families->counter_count++] = *counter;
    }
    struct counter_spelling spelling = {index, NULL, counter->in_papi ? PAPI_ACCEPTS : PAPI_REFUSES};
    if (parser->version < 2)
        spelling.papi = PAPI_UNKNOWN;
    for (; name.length; name = text_take_word(&names)) {
        if (parser->version >= 2 && text_is(name, "|"))
            spelling.papi = PAPI_REFUSES;
        else if (add_spelling(parser, name, spelling))
            return -1;
    }
    return 0;
}

static int parse_amount(struct text text, unsigned limit, unsigned *amount, struct error *error)
{
    uint64_t number;
    if (!parse_unsigned(text, &number) || number < 1 || number > limit)
        return fail(error, "`%.*s` is not a number from 1 to %u", TEXT_ARGUMENTS(text), limit);
    *amount = (unsigned)number;
    return 0;
}

/* Takes `scalable`, `takes=N` and `on=N` off the front of the names. */
static int parse_properties(struct counter *counter, struct text *names, struct error *error)
{
    for (struct text rest = *names;; *names = rest) {
        struct text value = text_take_word(&rest);
        struct text key = text_take_until(&value, '=');
        if (text_is(key, "scalable"))
            counter->scalable = true;
        else if (!text_is(key, "takes") && !text_is(key, "on"))
            return 0;
        else if (parse_amount(value, 31, text_is(key, "on") ? &counter->only_on : &counter->takes, error))
            return -1;
    }
}

static int parse_counter(struct parser *parser, enum counter_kind kind, struct text rest)
{
    struct counter counter = {
        .family = parser->family,
        .kind = kind,
        .isa = ISA_UNKNOWN,
        .precision = PRECISION_UNKNOWN,
        .takes = 1,
        .caution = parser->caution,
        .slot = NO_SLOT,
    };
    parser->caution = NULL;
    struct text what = text_take_word(&rest);
    struct text weight_text = text_take_word(&rest);
    struct decimal weight;

    if (!text_trim(rest).length)
        return fail(parser->error, "expected `%s WHAT WEIGHT NAME`, as in `%s all 1 MY_COUNTER`",
                    counter_kind_names[kind], counter_kind_names[kind]);
    if (parse_cover(&counter, what, parser->error))
        return -1;
    if (!parse_decimal(weight_text, &weight) || weight.mantissa <= 0 || decimal_to_double(weight) > 1e18)
        return fail(parser->error, "the weight `%.*s` is not a positive number", TEXT_ARGUMENTS(weight_text));
    counter.weight = decimal_to_double(weight);
    if (parser->version >= 2 && parse_properties(&counter, &rest, parser->error))
        return -1;
    return add_counter(parser, &counter, rest);
}

static int parse_lender(struct parser *parser, struct text name, bool with_flops)
{
    struct families *families = parser->families;
    const struct family *lender = families_find(families, name);
    if (!lender)
        return fail(parser->error, "no family `%.*s` comes before this line", TEXT_ARGUMENTS(name));
    families->items[parser->family].accesses_family = (size_t)(lender - families->items);
    if (with_flops)
        families->items[parser->family].flops_family = (size_t)(lender - families->items);
    return 0;
}

/* As for names, the first table to give it wins. */
static int parse_family_amount(struct text text, unsigned limit, unsigned *member, struct error *error)
{
    unsigned later;
    return parse_amount(text, limit, *member ? &later : member, error);
}

static int parse_line(struct parser *parser, struct text line)
{
    struct text rest = text_take_until(&line, '#');
    struct text keyword = text_take_word(&rest);

    if (!keyword.length)
        return 0;
    if (!parser->version)
        return parse_version(parser, keyword, rest);
    if (text_is(keyword, "family"))
        return parse_family(parser, rest);
    if (!parser->has_family)
        return fail(parser->error, "expected `family NAME exact DESCRIPTION` before the first counter");
    struct family *family = &parser->families->items[parser->family];
    bool is_new = parser->version >= 2;
    rest = text_trim(rest);
    if (text_is(keyword, "borrows") || (is_new && text_is(keyword, "extends")))
        return parse_lender(parser, rest, text_is(keyword, "extends"));
    if (is_new && text_is(keyword, "holds"))
        return parse_family_amount(rest, 64, &family->holds, parser->error);
    if (is_new && text_is(keyword, "vectors"))
        return parse_family_amount(rest, 2048, &family->vector_bits, parser->error);
    if (is_new && text_is(keyword, "caution")) {
        parser->caution = arena_copy(&parser->families->arena, rest);
        return parser->caution ? 0 : fail_memory(parser->error);
    }
    for (enum counter_kind kind = 0; kind < COUNTER_KIND_COUNT; kind++)
        if (text_is(keyword, counter_kind_names[kind]))
            return parse_counter(parser, kind, rest);
    return fail(parser->error,
                "`%.*s` is not one of family, borrows, %sflops, width, loads, stores, accesses and updates",
                TEXT_ARGUMENTS(keyword), is_new ? "extends, holds, vectors, caution, " : "");
}

int counter_table_parse(struct families *families, const char *name, struct text table, struct error *error)
{
    struct parser parser = {.families = families, .error = error};

    table = text_without_mark(table);
    for (size_t line = 1; table.length; line++)
        if (parse_line(&parser, text_take_until(&table, '\n')))
            return fail_at(error, "%s:%zu", name, line);
    if (!parser.version)
        return fail(error, "%s:1: a counter table starts with `counters %d`", name, TABLE_VERSION);
    return 0;
}
