/* The parser of counter tables. */
#include "carm/counters/counter_table.h"

#include <ctype.h>

#include "base/array.h"
#include "base/number.h"
#include "base/split.h"

enum { TABLE_VERSION = 1 };

const char *const counter_kind_names[COUNTER_KIND_COUNT] = {"flops",  "width",    "loads",
                                                            "stores", "accesses", "updates"};

struct parser {
    struct families *families;
    bool has_version, has_family;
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
    if (version != TABLE_VERSION)
        return fail(parser->error, "this table has version %llu, and this program reads version %d",
                    (unsigned long long)version, TABLE_VERSION);
    parser->has_version = true;
    return 0;
}

static int parse_family(struct parser *parser, struct text rest)
{
    struct families *families = parser->families;
    struct text name = text_take_word(&rest);
    struct text quality = text_take_word(&rest);
    if (!text_is(quality, "exact") && !text_is(quality, "rough"))
        return fail(parser->error, "expected `family NAME exact DESCRIPTION`, or `rough` for `exact`");

    const struct family *known = families_find(families, name);
    parser->has_family = true;
    parser->family = known ? (size_t)(known - families->items) : families->count;
    if (known)
        return 0;

    struct family family = {
        .name = arena_copy(&families->arena, name),
        .description = arena_copy(&families->arena, text_trim(rest)),
        .rough = text_is(quality, "rough"),
        .accesses_family = parser->family,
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

static int add_spelling(struct parser *parser, struct text name, size_t counter)
{
    struct families *families = parser->families;
    char room[SPELLING_ROOM];
    struct text folded = spelling_fold(name, room);
    if (!folded.length)
        return fail(parser->error, "a name is longer than %d bytes", SPELLING_ROOM);
    if (names_find(&families->spellings, 0, folded))
        return 0;

    uint32_t number = names_add(&families->spellings, 0, folded);
    if (!number || ARRAY_RESERVE(families->spelled, families->spelled_capacity, (size_t)number + 1))
        return fail_memory(parser->error);
    families->spelled[number] = counter;
    return 0;
}

/* A counter that an earlier line has defined only gains spellings. */
static int add_counter(struct parser *parser, struct counter *counter, struct text names)
{
    struct families *families = parser->families;
    char room[SPELLING_ROOM];
    struct text name = text_take_word(&names);
    uint32_t known = names_find(&families->spellings, 0, spelling_fold(name, room));
    size_t index = known ? families->spelled[known] : families->counter_count;

    if (!known) {
        counter->name = arena_copy(&families->arena, name);
        if (!counter->name || ARRAY_RESERVE(families->counters, families->counter_capacity, index + 1))
            return fail_memory(parser->error);
        families->counters[families->counter_count++] = *counter;
    }
    for (; name.length; name = text_take_word(&names))
        if (add_spelling(parser, name, index))
            return -1;
    return 0;
}

static int parse_counter(struct parser *parser, enum counter_kind kind, struct text rest)
{
    struct counter counter = {
        .family = parser->family,
        .kind = kind,
        .isa = ISA_UNKNOWN,
        .precision = PRECISION_UNKNOWN,
        .slot = NO_SLOT,
    };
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
    return add_counter(parser, &counter, rest);
}

static int parse_line(struct parser *parser, struct text line)
{
    struct text rest = text_take_until(&line, '#');
    struct text keyword = text_take_word(&rest);

    if (!keyword.length)
        return 0;
    if (!parser->has_version)
        return parse_version(parser, keyword, rest);
    if (text_is(keyword, "family"))
        return parse_family(parser, rest);
    if (!parser->has_family)
        return fail(parser->error, "expected `family NAME exact DESCRIPTION` before the first counter");
    if (text_is(keyword, "borrows")) {
        struct text name = text_trim(rest);
        struct families *families = parser->families;
        const struct family *lender = families_find(families, name);
        if (!lender)
            return fail(parser->error, "no family `%.*s` comes before this line", TEXT_ARGUMENTS(name));
        families->items[parser->family].accesses_family = (size_t)(lender - families->items);
        return 0;
    }
    for (enum counter_kind kind = 0; kind < COUNTER_KIND_COUNT; kind++)
        if (text_is(keyword, counter_kind_names[kind]))
            return parse_counter(parser, kind, rest);
    return fail(parser->error,
                "`%.*s` is not one of family, borrows, flops, width, loads, stores, accesses and updates",
                TEXT_ARGUMENTS(keyword));
}

int counter_table_parse(struct families *families, const char *name, struct text table, struct error *error)
{
    struct parser parser = {.families = families, .error = error};

    table = text_without_mark(table);
    for (size_t line = 1; table.length; line++)
        if (parse_line(&parser, text_take_until(&table, '\n')))
            return fail_at(error, "%s:%zu", name, line);
    if (!parser.has_version)
        return fail(error, "%s:1: a counter table starts with `counters %d`", name, TABLE_VERSION);
    return 0;
}
