#include "tdl/syntax/catalogue.h"

#include <dirent.h>
#include <stdlib.h>

#include "base/embedded.h"
#include "io/folders.h"
#include "io/input.h"
#include "io/path.h"

enum { SCRIPT_SIZE_LIMIT = 4 << 20 };

struct listing {
    struct arena *arena;
    struct catalogue_entry **end;
};

static struct text without_suffix(const char *name)
{
    struct text text = text_of(name);
    text.length -= text_ends_with(text, text_of(".tdl")) ? 4 : 0;
    return text;
}

static int add_entry(struct listing *listing, const char *path, bool shipped)
{
    if (!path)
        return -1;
    if (!text_ends_with(text_of(path), text_of(".tdl")) || (!shipped && !path_is_file(path)))
        return 0;
    struct catalogue_entry *entry = arena_allocate(listing->arena, sizeof *entry);
    const char *name = arena_copy(listing->arena, without_suffix(path_name(path)));
    if (!entry || !name)
        return -1;
    *entry = (struct catalogue_entry){name, path, shipped, NULL};
    *listing->end = entry;
    listing->end = &entry->next;
    return 0;
}

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* A folder that cannot be read holds nothing, as in any search path. */
static int add_folder(struct listing *listing, const char *folder)
{
    struct dirent **files = NULL;
    int count = folder ? scandir(folder, &files, NULL, compare_names) : 0, status = folder ? 0 : -1;
    for (int i = 0; i < count; i++) {
        if (status == 0)
            status =
                add_entry(listing, arena_printf(listing->arena, "%s/%s", folder, files[i]->d_name), false);
        free(files[i]);
    }
    free(files);
    return status;
}

static int add_user_folders(struct listing *listing)
{
    for (const char *path = getenv("TRAVERT_TDL_PATH"); path && *path; path += *path == ':') {
        size_t length = strcspn(path, ":");
        if (length && add_folder(listing, arena_copy(listing->arena, (struct text){path, length})))
            return -1;
        path += length;
    }
    struct buffer data = {0};
    int status = user_data_folder(&data)
                     ? add_folder(listing, arena_printf(listing->arena, "%s/tdl", buffer_string(&data)))
                     : 0;
    buffer_release(&data);
    return status;
}

int catalogue_list(struct arena *arena, struct catalogue_entry **entries, struct error *error)
{
    struct listing listing = {arena, entries};
    *entries = NULL;
    int status = add_user_folders(&listing);
    for (const struct embedded_file *file = embedded_files; file->path && status == 0; file++)
        status = add_entry(&listing, file->path, true);
    return status ? fail_memory(error) : 0;
}

bool catalogue_holds_format(const struct catalogue_entry *entry)
{
    return !entry->shipped || strstr(embedded_find(entry->path)->content.bytes, "\nformat ");
}

int catalogue_load(const char *path, bool shipped, struct arena *arena, struct script *script,
                   struct error *error)
{
    if (shipped) {
        const struct embedded_file *file = embedded_find(path);
        *script = (struct script){path_name(file->path), file->content, true, NULL};
        return 0;
    }
    size_t size = 0;
    char *bytes = input_read_whole(path, SCRIPT_SIZE_LIMIT, &size, error);
    if (!bytes)
        return -1;
    *script = (struct script){
        arena_copy(arena, text_of(path)), {arena_copy(arena, (struct text){bytes, size}), size}, false, NULL};
    free(bytes);
    return script->name && script->text.bytes ? 0 : fail_memory(error);
}

int catalogue_load_included(const struct script *includer, const char *name, struct arena *arena,
                            struct script *script, struct error *error)
{
    int folder_length = name[0] == '/' ? 0 : (int)(path_name(includer->name) - includer->name);
    const char *beside = arena_printf(arena, "%.*s%s", folder_length, includer->name, name);
    if (!beside)
        return fail_memory(error);
    if (!includer->shipped && path_is_file(beside))
        return catalogue_load(beside, false, arena, script, error);
    struct catalogue_entry *entry = NULL;
    if (catalogue_list(arena, &entry, error))
        return -1;
    /* A description may extend the shipped one of the same name. */
    for (; entry; entry = entry->next)
        if (text_is(without_suffix(name), entry->name) &&
            (entry->shipped || (!includer->shipped && strcmp(entry->path, includer->name) != 0)))
            return catalogue_load(entry->path, entry->shipped, arena, script, error);
    return fail(error, "no file or description \"%s\" to include", name);
}
