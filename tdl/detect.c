#include "tdl/detect.h"

#include "io/path.h"
#include "tdl/sources/files.h"
#include "tdl/sources/text/encoding.h"
#include "tdl/sources/text/header.h"
#include "tdl/syntax/description.h"

/* A clue that cannot be tested, for lack of memory or of PCRE2, does not hold. */

int evidence_set_head(struct evidence *evidence, struct text head, struct error *error)
{
    evidence->head = (struct text){head.bytes, head.length < HEAD_SIZE ? head.length : HEAD_SIZE};
    evidence->text.length = 0;
    recode_head(evidence->head, &evidence->text);
    char *padding = buffer_room(&evidence->text, LINE_PADDING);
    if (!padding)
        return fail_memory(error);
    size_t length = 0;
    for (size_t i = 0; i < evidence->text.length; i++)
        if (evidence->text.bytes[i] != '\r')
            evidence->text.bytes[length++] = evidence->text.bytes[i];
    evidence->text.length = length;
    memset(evidence->text.bytes + length, '\n', LINE_PADDING);
    return 0;
}

void evidence_release(struct evidence *evidence)
{
    buffer_release(&evidence->text);
}

static bool is_found(const struct expression *what, struct text subject)
{
    if (what->kind == EXPRESSION_LITERAL)
        return text_find(subject, text_of_cell(&what->literal)) >= 0;
    struct error ignored;
    size_t fault = 0;
    struct pattern *pattern =
        pattern_compile(text_of_cell(&what->literal), what->detail | PATTERN_LINES, &fault, &ignored);
    struct matcher *matcher = pattern ? matcher_create() : NULL;
    bool found = matcher && pattern_match(pattern, matcher, subject, 0, &ignored) > 0;
    matcher_destroy(matcher);
    pattern_destroy(pattern);
    return found;
}

static int read_header(const struct description *description, const struct evidence *evidence,
                       struct header *header, struct error *error)
{
    struct program *program = program_compile(description, &(struct compile_options){0}, error);
    const struct source_plan *source = program ? &program->sources[program->source_count - 1] : NULL;
    struct layouts *layouts =
        source && source->declaration->source->header != HEADER_NONE ? layouts_create(source, error) : NULL;
    *header = (struct header){0};
    int status =
        layouts ? header_read(layouts, false, buffer_text(&evidence->text), evidence->settings, header, error)
                : -1;
    layouts_destroy(layouts);
    program_destroy(program);
    return status;
}

/* Binary files, JSON and XML may have a column's name between two commas or blanks too. */
static bool may_be_table(const struct evidence *evidence)
{
    struct text text = text_trim(buffer_text(&evidence->text));
    if (text.length < 2 || memchr(text.bytes, '\0', text.length < 512 ? text.length : 512))
        return false;
    struct text rest = text_trim((struct text){text.bytes + 1, text.length - 1});
    if (text.bytes[0] == '{' || text.bytes[0] == '[')
        return !strchr("\"{[", rest.bytes[0]);
    return text.bytes[0] != '<';
}

/* Words such as "time" are common, so a built-in table needs two columns and a first line, or a row that
 * fits. */
static bool has_header(const struct description *description, const struct evidence *evidence)
{
    struct error ignored;
    struct header header;
    bool is_weak = detect_is_weak(description);
    if ((is_weak && !may_be_table(evidence)) || read_header(description, evidence, &header, &ignored) ||
        !header.size)
        return false;
    return !is_weak || header.has_row || (header.named_fields > 1 && !header.titles);
}

size_t detect_near_miss(const struct description *description, const struct evidence *evidence,
                        struct error *why)
{
    struct header header;
    if (!detect_is_weak(description) || !may_be_table(evidence))
        return 0;
    if (read_header(description, evidence, &header, why) == 0)
        fail(why, "no row below the header has a time in the column for it");
    return header.named_fields > 1 || !header.titles ? header.named_fields : 0;
}

static bool clue_holds(const struct description *description, const struct clue *clue,
                       const struct evidence *evidence)
{
    const struct declaration *main_source = description_main_source(description);
    if (!main_source)
        return false;
    struct text head =
        main_source->source->kind == SOURCE_TEXT ? buffer_text(&evidence->text) : evidence->head;
    switch (clue->kind) {
    case CLUE_STARTS:
        return text_starts_with(main_source->source->kind == SOURCE_TEXT ? text_trim(head) : head,
                                text_of_cell(&clue->what->literal));
    case CLUE_NAME:
        return evidence->path && is_found(clue->what, text_of(path_name(evidence->path)));
    case CLUE_HEADER:
        return head.length && has_header(description, evidence);
    case CLUE_FILES: {
        struct error ignored;
        struct file_list files = {0};
        const char *pattern = main_source->source->files;
        bool found = evidence->is_folder && pattern &&
                     files_find(&files, evidence->path, pattern, &ignored) == 0 && files.count;
        files_release(&files);
        return found;
    }
    default:
        return head.length && is_found(clue->what, head);
    }
}

static bool any_holds(const struct description *description, const struct clue *alternative,
                      const struct evidence *evidence)
{
    for (; alternative; alternative = alternative->next) {
        const struct clue *clue = alternative;
        while (clue && clue_holds(description, clue, evidence))
            clue = clue->also;
        if (!clue)
            return true;
    }
    return false;
}

bool detect_format(const struct description *description, const struct evidence *evidence)
{
    const struct declaration *main_source = description_main_source(description);
    const char *library = main_source && !description->clues ? main_source->source->library : NULL;
    for (const struct record_library *const *known = evidence->libraries; library && evidence->path && *known;
         known++)
        if (strcmp((*known)->name, library) == 0)
            return (*known)->recognises(evidence->path);
    return any_holds(description, description->clues, evidence);
}

bool detect_is_weak(const struct description *description)
{
    for (const struct clue *clue = description->clues; clue; clue = clue->next)
        if (clue->kind == CLUE_HEADER && !clue->also)
            return description->script->shipped;
    return false;
}

const struct declaration *detect_dialect(const struct description *description,
                                         const struct evidence *evidence)
{
    const struct declaration *declaration = description->declarations;
    while (declaration && (declaration->kind != DECLARATION_DIALECT ||
                           !any_holds(description, declaration->clues, evidence)))
        declaration = declaration->next;
    return declaration;
}
