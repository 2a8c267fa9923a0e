/* Functions that read JSON: from a file beside the trace, or from text. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/split.h"
#include "io/input.h"
#include "io/path.h"
#include "tdl/machine/functions.h"
#include "tdl/machine/list_builder.h"
#include "tdl/values/json_document.h"

enum { SIDE_FILE_LIMIT = 16 << 20 };

/* The last file and the last text, since a description asks one for several things. */
struct json_cache {
    char *path;
    struct json_document file, text;
    struct buffer string;
};

void json_cache_destroy(struct json_cache *cache)
{
    if (!cache)
        return;
    json_document_release(&cache->file);
    json_document_release(&cache->text);
    buffer_release(&cache->string);
    free(cache->path);
    free(cache);
}

static int create_cache(struct machine *machine)
{
    if (!machine->json)
        machine->json = calloc(1, sizeof *machine->json);
    return machine->json ? 0 : fail_memory(machine->error);
}

/* An absent file gives an empty document. */
static int load_side_file(struct machine *machine, struct json_cache *cache)
{
    json_document_release(&cache->file);
    if (!path_is_file(cache->path))
        return machine_spend(machine, 2000);
    size_t size = 0;
    uint64_t line = 0;
    char *bytes = input_read_whole(cache->path, SIDE_FILE_LIMIT, &size, machine->error);
    if (!bytes)
        return -1;
    int status = json_document_read(&cache->file, text_without_mark((struct text){bytes, size}), &line,
                                    machine->error);
    free(bytes);
    if (status)
        return machine_refuse(machine, "%s:%" PRIu64 ": %s", cache->path, line, machine->error->text);
    return machine_spend(machine, 10000 + 10 * (int64_t)size);
}

static int find_in_file(struct machine *machine, const struct cell *arguments, const struct json_node **node)
{
    *node = NULL;
    if (!machine->path)
        return 0;
    const char *name = objects_string(machine, &arguments[0]);
    if (!name || create_cache(machine))
        return -1;
    if (strchr(name, '/'))
        return fail(machine->error, "a JSON file lies beside the trace, so its name has no `/`");
    char *folder = path_folder(machine->path), *path = folder ? path_join(folder, name) : NULL;
    free(folder);
    if (!path)
        return fail_memory(machine->error);
    struct json_cache *cache = machine->json;
    bool is_loaded = cache->path && strcmp(cache->path, path) == 0;
    free(cache->path);
    cache->path = path;
    if (!is_loaded && load_side_file(machine, cache))
        return -1;
    *node = json_document_find(&cache->file, text_of_cell(&arguments[1]));
    return 0;
}

static int take_value(struct machine *machine, const struct json_node *node, struct cell *result)
{
    enum json_token token = node ? node->token : JSON_NULL;
    if (token == JSON_TRUE || token == JSON_FALSE)
        *result = cell_integer(token == JSON_TRUE);
    if (token == JSON_NUMBER) {
        struct cell number = cell_parse_number(node->text);
        *result = number.kind == CELL_MISSING ? cell_failed(FAILED_RANGE) : number;
    }
    if (token != JSON_STRING)
        return 0;
    struct buffer *string = &machine->json->string;
    string->length = 0;
    json_unescape(node->text, string);
    return string->failed ? fail_memory(machine->error)
                          : machine_copy_text(machine, buffer_text(string), result);
}

static int json_in_file(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    const struct json_node *node = NULL;
    return find_in_file(machine, arguments, &node) ? -1 : take_value(machine, node, result);
}

static int json_keys(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    struct list_builder list = {.machine = machine};
    const struct json_node *node = NULL;
    if (find_in_file(machine, arguments, &node))
        return -1;
    for (uint32_t child = node ? node->first_child : 0; child; child = machine->json->file.nodes[child].next)
        if (list_add_copy(&list, names_text(&machine->json->file.keys, child)))
            return -1;
    *result = cell_list(list.items, list.count);
    return 0;
}

static int json_in_text(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    if (create_cache(machine))
        return -1;
    struct json_document *document = &machine->json->text;
    struct text text = text_of_cell(&arguments[0]);
    uint64_t line = 0;
    if (!text_equals(text, buffer_text(&document->source))) {
        if (json_document_read(document, text, &line, machine->error))
            return machine_refuse(machine, "the text is no JSON: %s", machine->error->text);
        if (machine_spend(machine, (int64_t)text.length))
            return -1;
    }
    return take_value(machine, json_document_find(document, text_of_cell(&arguments[1])), result);
}

const struct function json_functions[] = {
    {"json", "tt", TYPE_NUMBER | TYPE_TEXT, json_in_file, EFFECT_IN_ORDER},
    {"json_keys", "tt", TYPE_LIST, json_keys, EFFECT_IN_ORDER},
    {"json_at", "tt", TYPE_NUMBER | TYPE_TEXT, json_in_text},
    {0},
};
