#include "tdl/sources/structured/kinds.h"
#include "tdl/syntax/parser.h"
#include "tdl/values/date.h"

static const char *parse_mark(struct parser *parser, const char *what)
{
    struct place place = parser->token.place;
    struct text text = parser_text(parser, what);
    if (text.length == 0 || strcspn(text.bytes, "\r\n") != text.length)
        diagnose(parser->diagnostics, place, "%s cannot be empty or hold a line end", what);
    return text.bytes;
}

/* The first three select the files that a source reads, and binary sources have them too. */
enum { FILE_OPTIONS = 3 };

static const char *const option_words[] = {"files",     "beside",  "optional", "separator", "quote",
                                           "comment",   "missing", "columns",  "continue",  "skip",
                                           "unmatched", "zone",    NULL};

static const char *const structured_option_words[] = {"files", "beside",  "optional",  "missing", "unmatched",
                                                      "zone",  "records", "delimited", NULL};

struct expression *parse_texts(struct parser *parser, const char *what)
{
    struct expression *first = NULL, **end = &first;
    do {
        struct place place = parser->token.place;
        *end = expression_literal(parser, cell_text(parser_text(parser, what)), place);
        if ((*end)->literal.length == 0)
            diagnose(parser->diagnostics, place, "this cannot be empty");
        end = &(*end)->next;
    } while (parser_accept(parser, ",") || parser_accept(parser, "or"));
    return first;
}

static void parse_text_option(struct parser *parser, struct source_syntax *source, struct text option)
{
    static const char *const separators[] = {"blanks", "auto", NULL};
    if (text_is(option, "separator") && parser_at_text(parser)) {
        source->separator = parse_mark(parser, "a separator");
    } else if (text_is(option, "separator")) {
        source->finds_separator =
            parser_choose(parser, separators, "`blanks`, `auto` or text in quotes") == 1;
    } else if (text_is(option, "quote")) {
        source->quote = parse_mark(parser, "a quote");
        if (strlen(source->quote) > 1)
            diagnose(parser->diagnostics, parser->previous.place, "a quote is one character");
    } else if (text_is(option, "comment")) {
        source->comment = parse_mark(parser, "a comment mark");
        source->comment_anywhere = parser_accept(parser, "anywhere");
    } else if (text_is(option, "missing")) {
        source->missing_words = parse_literals(parser);
        for (const struct expression *word = source->missing_words; word; word = word->next)
            if (word->literal.kind != CELL_TEXT)
                diagnose(parser->diagnostics, word->place,
                         "write this word in quotes, as the trace spells it");
    } else if (text_is(option, "columns")) {
        parser_expect(parser, "from");
        parser_expect(parser, "header");
        source->header = parser_accept(parser, "or") ? HEADER_OPTIONAL : HEADER_REQUIRED;
        if (source->header == HEADER_OPTIONAL)
            parser_expect(parser, "position");
    } else if (text_is(option, "continue")) {
        source->continuation = parse_pattern(parser);
    } else if (text_is(option, "skip")) {
        const struct expression *lines = parse_literal(parser);
        if (lines->literal.kind != CELL_INTEGER || lines->literal.integer < 0)
            diagnose(parser->diagnostics, lines->place, "`skip` takes a number of lines");
        source->skipped_lines = lines->literal.integer;
    } else if (text_is(option, "unmatched")) {
        parser_expect(parser, "ignore");
        source->ignores_unmatched = true;
    } else {
        if (!zone_parse(parser_text(parser, "a zone"), &source->zone))
            diagnose(parser->diagnostics, parser->previous.place,
                     "a zone is \"UTC\" or an offset such as \"+01:00\"");
    }
}

static void *parse_option(struct parser *parser, void *context)
{
    struct source_syntax *source = context;
    const char *const *words = source->structure ? structured_option_words : option_words;
    struct text option = text_of(words[parser_choose(parser, words, "an option of the source")]);
    if (text_is(option, "files")) {
        source->files = parse_mark(parser, "a pattern of file names");
    } else if (text_is(option, "beside")) {
        source->beside = parse_mark(parser, "a suffix");
        if (strchr(source->beside, '/'))
            diagnose(parser->diagnostics, parser->previous.place, "a suffix cannot hold `/`");
    } else if (text_is(option, "optional")) {
        source->optional = true;
    } else if (text_is(option, "delimited")) {
        source->is_delimited = true;
        if (!source->structure->has_wire_types)
            diagnose(parser->diagnostics, parser->previous.place, "only protobuf is `delimited`");
    } else if (text_is(option, "records")) {
        source->paths = parse_texts(parser, "a path in quotes");
    } else {
        parse_text_option(parser, source, option);
    }
    parser_expect(parser, ";");
    return source;
}

static bool at_file_option(const struct parser *parser)
{
    for (size_t i = 0; i < FILE_OPTIONS; i++)
        if (parser_at(parser, option_words[i]))
            return !parser_next_is(parser, ":");
    return false;
}

static void parse_source_kind(struct parser *parser, struct source_syntax *source)
{
    source->kind = parser_accept(parser, "text")     ? SOURCE_TEXT
                   : parser_accept(parser, "binary") ? SOURCE_BINARY
                                                     : SOURCE_LIBRARY;
    for (const struct structure_kind *kind = structure_kinds; kind->name && source->kind == SOURCE_LIBRARY;
         kind++)
        if (parser_accept(parser, kind->name))
            *source =
                (struct source_syntax){.kind = SOURCE_STRUCTURED, .structure = kind, .files = kind->files};
    if (source->kind == SOURCE_LIBRARY)
        source->library = parser_word(parser, "a kind of source, such as `text`");
}

void parse_source(struct parser *parser, struct declaration *declaration)
{
    struct source_syntax *source = PARSER_NEW(parser, struct source_syntax);
    declaration->source = source;
    parser->source = declaration;
    declaration->place = parser->token.place;
    if (!parser_next_is(parser, "{"))
        declaration->name = parser_word(parser, "a kind of source, such as `text`");
    parse_source_kind(parser, source);
    parser_expect(parser, "{");
    if (source->kind == SOURCE_BINARY) {
        while (at_file_option(parser))
            parse_option(parser, source);
        declaration->body = parse_block_rest(parser);
    } else {
        while (parser_in_block(parser))
            parser_attempt(parser, parse_option, source);
    }
    if (declaration->name && (source->library || (!source->files && !source->beside)))
        diagnose(parser->diagnostics, declaration->place,
                 "a side source is no archive, and says `beside` or `files`");
    if (source->paths && source->structure->has_queries)
        diagnose(parser->diagnostics, source->paths->place,
                 "each record names its own table, as in `record row from \"tasks\"`");
    if (source->finds_separator && source->header == HEADER_NONE)
        diagnose(parser->diagnostics, declaration->place, "`separator auto` needs `columns from header`");
}

static struct clue *parse_clue(struct parser *parser)
{
    static const char *const words[] = {"contains", "starts", "name",   "header",
                                        "files",    "table",  "series", NULL};
    struct clue *clue = PARSER_NEW(parser, struct clue);
    if (parser->token.kind == TOKEN_WORD)
        clue->kind = parser_choose(
            parser, words, "text, a pattern, `starts`, `name`, `header`, `files`, `table` or `series`");
    if (clue->kind == CLUE_HEADER || clue->kind == CLUE_FILES)
        return clue;
    struct place place = parser->token.place;
    if (clue->kind != CLUE_STARTS && parser_at(parser, "/"))
        clue->what = parse_pattern(parser);
    else
        clue->what = expression_literal(parser, cell_text(parser_text(parser, "text to look for")), place);
    return clue;
}

struct clue *parse_clues(struct parser *parser)
{
    struct clue *first = NULL, **end = &first;
    do {
        *end = parse_clue(parser);
        for (struct clue *last = *end; parser_accept(parser, "and"); last = last->also)
            last->also = parse_clue(parser);
        end = &(*end)->next;
    } while (parser_accept(parser, "or"));
    return first;
}

static struct text decode_hex(struct parser *parser, struct text digits, struct place place)
{
    char *bytes = diagnostics_allocate(parser->diagnostics, digits.length / 2 + 1);
    size_t length = 0;
    for (size_t i = 0; i < digits.length; i++) {
        if (digits.bytes[i] == '#')
            i += strcspn(digits.bytes + i, "\n");
        if (strchr(" \t\n", digits.bytes[i]))
            continue;
        struct cell byte = cell_parse_hex((struct text){digits.bytes + i++, 2});
        if (byte.kind == CELL_MISSING) {
            diagnose(parser->diagnostics, place, "a hex example is pairs of digits, such as \"0a ff\"");
            break;
        }
        bytes[length++] = (char)byte.integer;
    }
    return (struct text){bytes, length};
}

/* Takes the singular or the plural. */
static enum event_kind parse_event_kind(struct parser *parser)
{
    struct suggestion suggestion = {.word = diagnostics_copy(parser->diagnostics, parser->token.text)};
    for (unsigned kind = 0; kind < EVENT_KIND_COUNT; kind++) {
        struct text name = text_of(event_kind_names[kind]);
        if (text_starts_with(parser->token.text, name) &&
            (!suggestion.word[name.length] ||
             !strcmp(suggestion.word + name.length, kind == EVENT_PUSH ? "es" : "s"))) {
            parser_advance(parser);
            return kind;
        }
        suggestion_offer(&suggestion, name.bytes);
    }
    parser_unexpected(parser, "a kind of event", suggestion_hint(&suggestion));
}

void parse_example(struct parser *parser, struct declaration *declaration)
{
    static const char *const words[] = {"gives", "fails", NULL};
    struct example *example = &declaration->example;
    bool hex = parser_accept(parser, "hex");
    struct place place = parser->token.place;
    example->input = parser_text(parser, "the example's input");
    if (hex)
        example->input = decode_hex(parser, example->input, place);
    if (parser_choose(parser, words, "`gives` or `fails`") == 1) {
        example->failure = parser_text(parser, "a part of the message").bytes;
        parser_expect(parser, ";");
        return;
    }
    for (struct pair **end = &example->counts; end == &example->counts || parser_accept(parser, ",");
         end = &(*end)->next) {
        *end = PARSER_NEW(parser, struct pair);
        (*end)->value = parse_literal(parser);
        place = parser->token.place;
        (*end)->key = expression_literal(parser, cell_integer(parse_event_kind(parser)), place);
    }
    parser_expect(parser, ";");
}
