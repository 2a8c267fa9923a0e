#include "formats/choose.h"

#include <stdlib.h>

#include "base/array.h"
#include "formats/otf2/read/library.h"
#include "formats/stream/stream.h"
#include "io/path.h"
#include "tdl/detect.h"
#include "tdl/sources/text/encoding.h"
#include "tdl/syntax/catalogue.h"
#include "tdl/syntax/description.h"

enum { MAGIC_SIZE = 8 };

const struct record_library *const record_libraries[] = {&otf2_library, NULL};

/* The descriptions of whole formats, in order of precedence. They are parsed as they are needed. */
struct candidates {
    struct description **items;
    size_t count, capacity;
    struct catalogue_entry *unread;
    struct arena arena;
};

/* A file that is meant for including need not make sense on its own. */
static bool may_be_format(const struct catalogue_entry *entry, struct arena *arena)
{
    struct script script;
    struct error ignored;
    return catalogue_load(entry->path, entry->shipped, arena, &script, &ignored) ||
           strstr(script.text.bytes, "format ");
}

/* A user's broken description must not keep every other trace from being read. */
static int candidates_read_next(struct candidates *candidates, struct report *report, struct error *error)
{
    const struct catalogue_entry *entry = candidates->unread;
    candidates->unread = entry->next;
    if (!catalogue_holds_format(entry))
        return 0;
    if (ARRAY_RESERVE(candidates->items, candidates->capacity, candidates->count + 1))
        return fail_memory(error);
    candidates->items[candidates->count] = description_load(entry->path, entry->shipped, error);
    if (candidates->items[candidates->count])
        candidates->count++;
    else if (may_be_format(entry, &candidates->arena))
        report_note(report, "%s has errors and is not used; see `travert tdl check`", entry->path);
    return 0;
}

/* The user's own come first, and are always read so that their errors show. */
static int candidates_fill(struct candidates *candidates, bool with_shipped, struct report *report,
                           struct error *error)
{
    int status = catalogue_list(&candidates->arena, &candidates->unread, error);
    while (status == 0 && candidates->unread && (with_shipped || !candidates->unread->shipped))
        status = candidates_read_next(candidates, report, error);
    return status;
}

static void candidates_release(struct candidates *candidates, const struct description *kept)
{
    for (size_t i = 0; i < candidates->count; i++)
        if (candidates->items[i] != kept)
            description_destroy(candidates->items[i]);
    free((void *)candidates->items);
    arena_release(&candidates->arena);
}

/* By the name inside a file, or by that of a dialect. */
static int search_candidates(const char *name, struct choice *choice, struct error *error)
{
    struct candidates candidates = {0};
    struct suggestion suggestion = {.word = name};
    int status = candidates_fill(&candidates, true, NULL, error);
    for (size_t i = 0; i < candidates.count && !choice->description; i++) {
        struct description *description = candidates.items[i];
        choice->dialect = description_dialect(description, name);
        if (choice->dialect || (description->name && strcmp(description->name, name) == 0))
            choice->description = description;
    }
    for (size_t i = 0; i < candidates.count && !choice->description; i++)
        suggestion_offer(&suggestion, candidates.items[i]->name ? candidates.items[i]->name : "");
    if (status == 0 && !choice->description)
        status = fail_usage(error, "no format '%s'%s", name,
                            suggestion.best ? suggestion_hint(&suggestion) : "; see `travert tdl list`");
    candidates_release(&candidates, choice->description);
    return status;
}

static int find_named(const char *name, struct arena *arena, struct choice *choice, struct error *error)
{
    struct catalogue_entry *entry = NULL;
    if (catalogue_list(arena, &entry, error))
        return -1;
    while (entry && (strcmp(entry->name, name) != 0 || (entry->shipped && !catalogue_holds_format(entry))))
        entry = entry->next;
    if (!entry)
        return search_candidates(name, choice, error);
    choice->description = description_load(entry->path, entry->shipped, error);
    return choice->description ? 0 : -1;
}

int choose_by_name(const char *name, struct choice *choice, bool *names_dialect, struct error *error)
{
    struct arena arena = {0};
    const char *colon = strchr(name, ':'),
               *format = arena_copy(&arena, (struct text){name, strcspn(name, ":")});
    int status = format ? find_named(format, &arena, choice, error) : fail_memory(error);
    arena_release(&arena);
    *names_dialect = colon || choice->dialect;
    if (status || !colon)
        return status;
    choice->dialect = description_dialect(choice->description, colon + 1);
    if (choice->dialect || strcmp(colon + 1, "default") == 0)
        return 0;
    return fail_usage(error, "the description has no dialect '%s'; see `travert tdl list`", colon + 1);
}

/* Gives 1 if there is more to see than before. A pipe is shown as it arrives. */
static int see_more(struct input *input, struct evidence *evidence, struct error *error)
{
    struct text head;
    size_t seen = evidence->head.length;
    if (!input || seen >= HEAD_SIZE)
        return 0;
    if (input_peek(input, input_path(input) ? HEAD_SIZE : seen + MAGIC_SIZE, &head, error) ||
        evidence_set_head(evidence, head, error))
        return -1;
    return head.length > seen;
}

static struct description *recognise(const struct candidates *candidates, size_t first,
                                     struct evidence *evidence, bool weak)
{
    for (size_t i = first; i < candidates->count; i++)
        if (detect_is_weak(candidates->items[i]) == weak && detect_format(candidates->items[i], evidence))
            return candidates->items[i];
    return NULL;
}

static int refuse_near_miss(const char *name, const struct candidates *candidates,
                            const struct evidence *evidence, struct error *error)
{
    size_t nearest = 0;
    for (size_t i = 0; i < candidates->count; i++) {
        struct error why;
        size_t columns = detect_near_miss(candidates->items[i], evidence, &why);
        if (columns <= nearest)
            continue;
        nearest = columns;
        fail(error,
             "%s: unknown format (`travert tdl guess` drafts a description of a table); the nearest is `%s`, "
             "but %s",
             name, candidates->items[i]->name, why.text);
    }
    return nearest ? -1 : 0;
}

static int refuse_unknown(const char *name, const struct candidates *candidates,
                          const struct evidence *evidence, struct error *error)
{
    if (evidence->is_folder)
        return fail(error, "%s: is a folder that holds no trace of a known format", name);
    if (evidence->head.length == 0)
        return fail(error, "%s: is empty", name);
    if (evidence->failure) {
        *error = *evidence->failure;
        return -1;
    }
    if (encoding_check(name, buffer_text(&evidence->head), error) ||
        refuse_near_miss(name, candidates, evidence, error))
        return -1;
    return fail(error,
                "%s: unknown format; name it with --from (see `travert tdl list`), or describe it with --tdl "
                "(`travert tdl guess` drafts a description of a table or of JSON)",
                name);
}

static int choose_by_content(struct input *input, struct evidence *evidence, struct report *report,
                             struct choice *choice, struct error *error)
{
    struct candidates candidates = {0};
    int more = candidates_fill(&candidates, false, report, error) ? -1 : 1;
    for (size_t tried = 0; more > 0;) {
        choice->description = recognise(&candidates, tried, evidence, false);
        tried = candidates.unread ? candidates.count : 0;
        if (choice->description)
            more = 0;
        else if (candidates.unread)
            more = candidates_read_next(&candidates, report, error) ? -1 : 1;
        else
            more = see_more(input, evidence, error);
    }
    if (more == 0 && !choice->description)
        choice->description = recognise(&candidates, 0, evidence, true);
    if (more == 0 && !choice->description)
        more = refuse_unknown(input ? input_name(input) : evidence->path, &candidates, evidence, error);
    candidates_release(&candidates, choice->description);
    return more < 0 ? -1 : 0;
}

/* run.log.tdl, or else run.tdl, beside run.log. A folder's is beside it too. */
static int choose_beside(const char *path, struct choice *choice, struct report *report, struct error *error)
{
    struct buffer whole = {0};
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    buffer_printf(&whole, "%.*s.tdl", (int)length, path);
    char *replaced = path_with_suffix(path, ".tdl");
    int status = whole.failed || !replaced ? fail_memory(error) : 0;
    const char *found =
        status == 0 && !path_is_file(buffer_string(&whole)) ? replaced : buffer_string(&whole);
    /* The shorter name may belong to a trace that run.prv or run.tvs was made from, so content comes first
     * there. */
    bool yields = found == replaced && choice->description && !detect_is_weak(choice->description);
    if (status == 0 && !yields && strcmp(found, path) != 0 && path_is_file(found)) {
        description_destroy(choice->description);
        choice->description = description_load(found, false, error);
        status = choice->description ? 1 : -1;
        report_note(report, "%s is read as %s describes it", path, found);
    }
    buffer_release(&whole);
    free(replaced);
    return status;
}

static int choose_unnamed(struct input *input, struct evidence *evidence, struct report *report,
                          struct choice *choice, struct error *error)
{
    choice->is_stream = stream_recognises(buffer_text(&evidence->head));
    if (choice->is_stream)
        return 0;
    int status = choose_by_content(input, evidence, report, choice, error);
    struct error beside_error;
    int beside = evidence->path ? choose_beside(evidence->path, choice, report, &beside_error) : 0;
    if (beside < 0)
        *error = beside_error;
    return beside ? -(beside < 0) : status;
}

static bool has_dialects(const struct description *description)
{
    for (const struct declaration *declaration = description->declarations; declaration;
         declaration = declaration->next)
        if (declaration->kind == DECLARATION_DIALECT)
            return true;
    return false;
}

static int choose_from_evidence(struct input *input, struct evidence *evidence,
                                const struct read_options *options, struct report *report,
                                struct choice *choice, struct error *error)
{
    bool names_dialect = false;
    if (options->description) {
        choice->description = description_load(options->description, false, error);
        if (!choice->description)
            return -1;
    } else if (options->format) {
        choice->is_stream = strcmp(options->format, "stream") == 0;
        if (!choice->is_stream && choose_by_name(options->format, choice, &names_dialect, error))
            return -1;
    }
    if (see_more(input, evidence, error) < 0)
        return -1;
    if (!options->description && !options->format && choose_unnamed(input, evidence, report, choice, error))
        return -1;

    int more = !choice->is_stream && !names_dialect && has_dialects(choice->description);
    while (more > 0) {
        choice->dialect = detect_dialect(choice->description, evidence);
        more = choice->dialect ? 0 : see_more(input, evidence, error);
    }
    return more;
}

int choose_description(const char *path, struct input *input, const struct read_options *options,
                       struct run *run, struct choice *choice, struct error *error)
{
    struct evidence evidence = {.path = input ? input_path(input) : path,
                                .is_folder = !input,
                                .input = input,
                                .run = run,
                                .settings = {options->settings, options->setting_count},
                                .libraries = record_libraries};
    *choice = (struct choice){0};
    int status = choose_from_evidence(input, &evidence, options, run->report, choice, error);
    evidence_release(&evidence);
    return status;
}
