#include "tdl/syntax/description.h"

#include <stdlib.h>

#include "base/split.h"
#include "tdl/syntax/catalogue.h"
#include "tdl/syntax/parser.h"

struct parse {
    struct description *description;
    struct script script;
    bool borrows_text;
    const struct expression **expression; /* set to parse only that */
};

static void parse_all(struct diagnostics *diagnostics, void *context)
{
    struct parse *parse = context;
    struct parser parser = {.diagnostics = diagnostics, .description = parse->description};
    struct script *script = PARSER_NEW(&parser, struct script);
    *script = parse->script;
    if (parse->borrows_text) {
        script->name = diagnostics_copy(diagnostics, text_of(script->name));
        script->text.bytes = diagnostics_copy(diagnostics, script->text);
    }
    parse->description->script = script;
    if (!parse->expression) {
        parse_script(&parser, script, &parse->description->declarations);
        return;
    }
    parser_start(&parser, script);
    *parse->expression = parse_expression(&parser);
    if (parser.token.kind != TOKEN_END)
        parser_unexpected(&parser, "an operator", parser_at(&parser, "=") ? "; `==` compares" : "");
}

static struct description *create_description(struct parse *parse, const char *path, bool shipped,
                                              struct error *error)
{
    struct description *description = calloc(1, sizeof *description);
    if (!description) {
        fail_memory(error);
        return NULL;
    }
    parse->description = description;
    parse->borrows_text = !path;
    if ((path && catalogue_load(path, shipped, &description->arena, &parse->script, error)) ||
        diagnostics_run(&description->arena, parse_all, parse, error)) {
        description_destroy(description);
        return NULL;
    }
    return description;
}

struct description *description_load(const char *path, bool shipped, struct error *error)
{
    return create_description(&(struct parse){0}, path, shipped, error);
}

struct description *description_parse(const char *name, struct text text, struct error *error)
{
    return description_of_expression(name, text, NULL, error);
}

struct description *description_of_expression(const char *name, struct text text,
                                              const struct expression **expression, struct error *error)
{
    return create_description(
        &(struct parse){.script = {.name = name, .text = text}, .expression = expression}, NULL, false,
        error);
}

void description_destroy(struct description *description)
{
    if (!description)
        return;
    names_release(&description->mentions);
    arena_release(&description->arena);
    free(description);
}

static const struct declaration *find_main_source(const struct declaration *declaration,
                                                  const struct declaration *found)
{
    for (; declaration; declaration = declaration->next)
        if (declaration->kind == DECLARATION_SOURCE && !declaration->name &&
            (!found || declaration->overrides))
            found = declaration;
    return found;
}

const struct declaration *description_main_source(const struct description *description,
                                                  const struct declaration *dialect)
{
    return find_main_source(dialect ? dialect->members : NULL,
                            find_main_source(description->declarations, NULL));
}

const struct declaration *description_dialect(const struct description *description, const char *name)
{
    const struct declaration *declaration = description->declarations;
    while (declaration && (declaration->kind != DECLARATION_DIALECT || strcmp(declaration->name, name) != 0))
        declaration = declaration->next;
    return declaration;
}

static void expand_script(const struct script *script, struct buffer *text)
{
    size_t done = script->text.length - text_without_mark(script->text).length;
    for (const struct splice *splice = script->splices; splice; splice = splice->next) {
        buffer_append(text, script->text.bytes + done, splice->begin - done);
        if (splice->included) {
            buffer_append_string(text, "\n");
            expand_script(splice->included, text);
            buffer_append_string(text, "\n");
        }
        done = splice->end;
    }
    buffer_append(text, script->text.bytes + done, script->text.length - done);
}

void description_expand(const struct description *description, struct buffer *text)
{
    expand_script(description->script, text);
}
