#include "tdl/detect.h"

#include <stdlib.h>

#include "io/path.h"
#include "tdl/sources/files.h"
#include "tdl/sources/protobuf/reader.h"
#include "tdl/sources/sqlite/database.h"
#include "tdl/sources/structured/kinds.h"
#include "tdl/sources/text/encoding.h"
#include "tdl/sources/text/header.h"
#include "tdl/syntax/description.h"

/* Of a folder, so many files are looked into. */
enum { FILES_TRIED = 16 };

/* A clue that cannot be tested, for lack of memory or of PCRE2, does not hold. */

int evidence_set_head(struct evidence *evidence, struct text head, struct error *error)
{
    evidence->head.length = evidence->text.length = 0;
    buffer_append(&evidence->head, head.bytes, head.length < HEAD_SIZE ? head.length : HEAD_SIZE);
    recode_head(buffer_text(&evidence->head), &evidence->text);
    char *padding = buffer_room(&evidence->text, LINE_PADDING);
    if (!padding || evidence->head.failed)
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
    while (evidence->files) {
        struct evidence *file = evidence->files;
        evidence->files = file->next;
        evidence_release(file);
        input_close(file->input);
        free((char *)file->path);
        free(file);
    }
    buffer_release(&evidence->head);
    buffer_release(&evidence->text);
    names_release(&evidence->tables);
    free(evidence->failure);
}

static struct evidence *evidence_of_file(struct evidence *folder, const char *path)
{
    struct evidence *file = folder->files;
    while (file && strcmp(file->path, path) != 0)
        file = file->next;
    if (file)
        return file;
    char *copy = strdup(path);
    file = copy ? malloc(sizeof *file) : NULL;
    if (!file) {
        free(copy);
        return NULL;
    }
    struct error ignored;
    struct text head;
    *file = (struct evidence){.path = copy,
                              .input = input_open(path, folder->run, &ignored),
                              .run = folder->run,
                              .settings = folder->settings,
                              .next = folder->files};
    folder->files = file;
    if (file->input &&
        (input_peek(file->input, HEAD_SIZE, &head, &ignored) || evidence_set_head(file, head, &ignored)))
        file->head.length = file->text.length = 0;
    return file;
}

static void list_tables(struct evidence *evidence)
{
    if (evidence->has_tables || !evidence->input || !database_is_recognised(buffer_text(&evidence->head)))
        return;
    evidence->has_tables = true;
    struct error error;
#ifdef HAVE_SQLITE
    struct database database;
    int status = database_open(&database, evidence->input, evidence->run, &error);
    if (status == 0 && database_list_tables(&database, &evidence->tables, &error))
        status = fail_at(&error, "%s: its schema", input_name(evidence->input));
    database_close(&database);
#else
    int status = fail(&error, "%s: this build cannot read it; build with " SQLITE_PACKAGE,
                      input_name(evidence->input));
#endif
    evidence->failure = status ? malloc(sizeof error) : NULL;
    if (evidence->failure)
        *evidence->failure = error;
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

static bool has_table(struct evidence *evidence, const struct expression *name)
{
    list_tables(evidence);
    for (uint32_t i = 1; i <= evidence->tables.count; i++) {
        struct text table = names_text(&evidence->tables, i);
        if (name->kind == EXPRESSION_LITERAL ? text_equals_any_case(table, text_of_cell(&name->literal))
                                             : is_found(name, table))
            return true;
    }
    return false;
}

static bool clue_holds(const struct description *description, const struct source_syntax *source,
                       const struct clue *clue, struct evidence *evidence)
{
    bool is_text = source->kind == SOURCE_TEXT || (source->structure && !source->structure->unit);
    struct text head = buffer_text(is_text ? &evidence->text : &evidence->head);
    switch (clue->kind) {
    case CLUE_STARTS:
        return text_starts_with(is_text ? text_trim(head) : head, text_of_cell(&clue->what->literal));
    case CLUE_NAME:
        return evidence->path && is_found(clue->what, text_of(path_name(evidence->path)));
    case CLUE_HEADER:
        return head.length && has_header(description, evidence);
    case CLUE_SERIES:
        return protobuf_is_series(head, text_of_cell(&clue->what->literal));
    case CLUE_TABLE:
        return has_table(evidence, clue->what);
    case CLUE_FILES: {
        struct error ignored;
        struct file_list files = {0};
        bool found = evidence->is_folder && source->files &&
                     files_find(&files, evidence->path, source->files, &ignored) == 0 && files.count;
        files_release(&files);
        return found;
    }
    default:
        return head.length && is_found(clue->what, head);
    }
}

static bool any_holds(const struct description *description, const struct source_syntax *source,
                      const struct clue *alternative, struct evidence *evidence)
{
    for (; alternative; alternative = alternative->next) {
        const struct clue *clue = alternative;
        while (clue && clue_holds(description, source, clue, evidence))
            clue = clue->also;
        if (!clue)
            return true;
    }
    return false;
}

/* A folder is also known by the first files that the source would read in it. */
static bool clues_match(const struct description *description, const struct declaration *dialect,
                        struct evidence *evidence)
{
    const struct declaration *main_source = description_main_source(description, dialect);
    const struct clue *clues = dialect ? dialect->clues : description->clues;
    bool found = main_source && any_holds(description, main_source->source, clues, evidence);
    if (found || !main_source || !evidence->is_folder || !main_source->source->files)
        return found;
    struct error ignored;
    struct file_list files = {0};
    if (files_find(&files, evidence->path, main_source->source->files, &ignored) == 0)
        files_sort(&files);
    for (size_t i = 0; i < files.count && i < FILES_TRIED && !found; i++) {
        struct evidence *file = evidence_of_file(evidence, files.paths[i]);
        found = file && any_holds(description, main_source->source, clues, file);
    }
    files_release(&files);
    return found;
}

bool detect_format(const struct description *description, struct evidence *evidence)
{
    const struct declaration *main_source = description_main_source(description, NULL);
    const char *library = main_source && !description->clues ? main_source->source->library : NULL;
    for (const struct record_library *const *known = evidence->libraries; library && evidence->path && *known;
         known++)
        if (strcmp((*known)->name, library) == 0)
            return (*known)->recognises(evidence->path);
    if (clues_match(description, NULL, evidence))
        return true;
    for (const struct declaration *dialect = description->declarations; dialect; dialect = dialect->next)
        if (dialect->kind == DECLARATION_DIALECT &&
            description_main_source(description, dialect) != main_source &&
            clues_match(description, dialect, evidence))
            return true;
    return false;
}

bool detect_is_weak(const struct description *description)
{
    for (const struct clue *clue = description->clues; clue; clue = clue->next)
        if (clue->kind == CLUE_HEADER && !clue->also)
            return description->script->shipped;
    return false;
}

const struct declaration *detect_dialect(const struct description *description, struct evidence *evidence)
{
    const struct declaration *declaration = description->declarations;
    while (declaration &&
           (declaration->kind != DECLARATION_DIALECT || !clues_match(description, declaration, evidence)))
        declaration = declaration->next;
    return declaration;
}
