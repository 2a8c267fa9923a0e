/* Functions that look outside the trace: at the user's settings, and at a JSON file beside it. */
#include <stdlib.h>

#include "base/split.h"
#include "io/input.h"
#include "io/path.h"
#include "tdl/machine/functions.h"
#include "tdl/machine/list_builder.h"

static int setting(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    bool keyed = machine->call->count == 2;
    if (arguments[keyed].kind == CELL_MISSING)
        return 0;
    const char *value = settings_find(machine->settings, keyed ? text_of_cell(&arguments[0]) : text_of("set"),
                                      text_of_cell(&arguments[keyed]));
    *result = value ? cell_text(text_of(value)) : cell_missing();
    return 0;
}

#ifdef HAVE_JANSSON
#include <jansson.h>

enum { SIDE_FILE_LIMIT = 16 << 20 };

/* The last one read, since a description asks one file for several things. */
struct side_file {
    char *path;
    json_t *root; /* NULL if there is no such file */
};

void side_file_destroy(struct side_file *file)
{
    if (!file)
        return;
    json_decref(file->root);
    free(file->path);
    free(file);
}

static int load_side_file(struct machine *machine, const struct cell *name)
{
    const char *string = objects_string(machine, name);
    if (!string)
        return -1;
    if (strchr(string, '/'))
        return fail(machine->error, "a JSON file lies beside the trace, so its name has no `/`");
    char *folder = path_folder(machine->path), *path = folder ? path_join(folder, string) : NULL;
    free(folder);
    if (path && machine->side_file && strcmp(machine->side_file->path, path) == 0) {
        free(path);
        return 0;
    }
    side_file_destroy(machine->side_file);
    machine->side_file = path ? calloc(1, sizeof *machine->side_file) : NULL;
    if (!machine->side_file) {
        free(path);
        return fail_memory(machine->error);
    }
    machine->side_file->path = path;
    struct side_file *file = machine->side_file;
    size_t size = 0;
    if (!path_is_file(file->path))
        return machine_spend(machine, 2000);
    char *bytes = input_read_whole(file->path, SIDE_FILE_LIMIT, &size, machine->error);
    if (!bytes)
        return -1;
    struct text text = text_without_mark((struct text){bytes, size});
    json_error_t fault;
    file->root = json_loadb(text.bytes, text.length, 0, &fault);
    free(bytes);
    if (!file->root)
        return machine_refuse(machine, "%s:%d: %s", file->path, fault.line, fault.text);
    return machine_spend(machine, 10000 + 10 * (int64_t)size);
}

static int find_node(struct machine *machine, const struct cell *arguments, json_t **node)
{
    *node = NULL;
    if (!machine->path)
        return 0;
    char *path = (char *)objects_string(machine, &arguments[1]);
    if (!path || load_side_file(machine, &arguments[0]))
        return -1;
    for (*node = machine->side_file->root; *node && *path;) {
        char *step = path;
        path += strcspn(path, ".");
        if (*path)
            *path++ = '\0';
        uint64_t index = 0;
        bool indexed = json_is_array(*node) && parse_unsigned(text_of(step), &index);
        *node = indexed ? json_array_get(*node, index) : json_object_get(*node, step);
    }
    return 0;
}

static int json_value(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    json_t *node = NULL;
    struct decimal real;
    if (find_node(machine, arguments, &node))
        return -1;
    if (json_is_string(node))
        return machine_copy_text(machine, (struct text){json_string_value(node), json_string_length(node)},
                                 result);
    if (json_is_integer(node) || json_is_boolean(node))
        *result = cell_integer(json_is_integer(node) ? json_integer_value(node) : json_is_true(node));
    else if (json_is_real(node) && decimal_from_double(json_real_value(node), &real))
        *result = cell_decimal(real);
    return 0;
}

static int json_keys(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    struct list_builder list = {.machine = machine};
    json_t *node = NULL;
    if (find_node(machine, arguments, &node))
        return -1;
    for (void *member = json_object_iter(node); member; member = json_object_iter_next(node, member))
        if (list_add_copy(&list, text_of(json_object_iter_key(member))))
            return -1;
    for (size_t i = 0; i < json_array_size(node); i++) {
        char room[NUMBER_ROOM];
        if (list_add_copy(&list, (struct text){room, (size_t)(print_unsigned(room, i) - room)}))
            return -1;
    }
    *result = cell_list(list.items, list.count);
    return 0;
}

#else

void side_file_destroy(struct side_file *file)
{
    free(file);
}

static int json_value(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    (void)arguments, (void)result;
    return fail(machine->error,
                "JSON files need Jansson, and this travert was built without it (Debian: libjansson-dev)");
}

static int json_keys(struct machine *machine, const struct cell *arguments, struct cell *result)
{
    return json_value(machine, arguments, result);
}

#endif

const struct function file_functions[] = {
    {"setting", "t|t", TYPE_TEXT, setting},
    {"json", "tt", TYPE_NUMBER | TYPE_TEXT, json_value},
    {"json_keys", "tt", TYPE_LIST, json_keys},
    {0},
};
