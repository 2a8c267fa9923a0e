#include <stdlib.h>
#include <sys/stat.h>

#include "base/array.h"
#include "io/folder_lock.h"
#include "io/moves.h"
#include "io/output_file.h"
#include "io/path.h"

/* A file, or else a folder. */
struct member {
    struct output *file;
    struct temporary *staged_folder;
    char *folder;
};

struct outputs {
    struct run *run;
    struct member *members;
    size_t count, capacity;
    char **stale; /* paths to remove */
    size_t stale_count, stale_capacity;
};

struct outputs *outputs_create(struct run *run, struct error *error)
{
    struct outputs *outputs = calloc(1, sizeof *outputs);
    if (outputs)
        outputs->run = run;
    else
        fail_memory(error);
    return outputs;
}

void outputs_destroy(struct outputs *outputs)
{
    if (!outputs)
        return;
    for (size_t i = 0; i < outputs->count; i++) {
        if (outputs->members[i].file)
            output_destroy(outputs->members[i].file);
        temporary_destroy(outputs->members[i].staged_folder);
        free(outputs->members[i].folder);
    }
    for (size_t i = 0; i < outputs->stale_count; i++)
        free(outputs->stale[i]);
    free(outputs->stale);
    free(outputs->members);
    free(outputs);
}

static int reserve_member(struct outputs *outputs, struct error *error)
{
    return ARRAY_RESERVE(outputs->members, outputs->capacity, outputs->count + 1) ? fail_memory(error) : 0;
}

static bool repeats_a_file(const struct outputs *outputs, const struct output *file)
{
    for (size_t i = 0; i < outputs->count; i++) {
        const struct output *other = outputs->members[i].file;
        if (other && other->standard && file->standard)
            return true;
        if (other && other->target && file->target && strcmp(other->target, file->target) == 0)
            return true;
    }
    return false;
}

struct output *outputs_add(struct outputs *outputs, const char *path, struct error *error)
{
    struct output *file = reserve_member(outputs, error) ? NULL : output_open(path, outputs->run, error);
    if (!file)
        return NULL;
    if (repeats_a_file(outputs, file)) {
        fail_usage(error, "%s: is named for two outputs", file->name);
        output_destroy(file);
        return NULL;
    }
    outputs->members[outputs->count++].file = file;
    return file;
}

const char *outputs_add_folder(struct outputs *outputs, const char *folder, struct error *error)
{
    if (reserve_member(outputs, error))
        return NULL;
    struct member *member = &outputs->members[outputs->count++];
    member->folder = strdup(folder);
    if (!member->folder) {
        fail_memory(error);
        return NULL;
    }
    member->staged_folder = temporary_create(folder, error);
    if (!member->staged_folder)
        return NULL;
    temporaries_lock();
    int result = mkdir(member->staged_folder->path, 0777) ? fail_errno(error, "%s: cannot write", folder) : 0;
    temporaries_unlock();
    return result ? NULL : member->staged_folder->path;
}

int outputs_remove(struct outputs *outputs, const char *path, struct error *error)
{
    if (ARRAY_RESERVE(outputs->stale, outputs->stale_capacity, outputs->stale_count + 1))
        return fail_memory(error);
    char *copy = strdup(path);
    if (!copy)
        return fail_memory(error);
    outputs->stale[outputs->stale_count++] = copy;
    return 0;
}

static int plan_moves(const struct member *member, struct moves *moves, struct error *error)
{
    const struct output *file = member->file;
    if (!file)
        return moves_add_entries(moves, member->staged_folder->path, member->folder, error);
    return file->target ? moves_add(moves, file->staged->path, file->target, error) : 0;
}

/* Another run may be putting its own set under the same names. One file needs no lock. */
static int lock_main_folder(const struct outputs *outputs, struct folder_lock *lock, struct error *error)
{
    for (size_t i = 0; i < outputs->count; i++) {
        const struct member *member = &outputs->members[i];
        if (!member->file)
            return folder_lock_take(lock, member->folder, error);
        if (!member->file->target || outputs->count == 1)
            continue;
        char *folder = path_folder(member->file->target);
        int status = folder ? folder_lock_take(lock, folder, error) : fail_memory(error);
        free(folder);
        return status;
    }
    return 0;
}

int outputs_commit(struct outputs *outputs, struct error *error)
{
    /* All files are checked before any is closed, since closing gives it a name that a kill would leave
     * behind. */
    for (size_t i = 0; i < outputs->count; i++)
        if (outputs->members[i].file && output_check(outputs->members[i].file, error))
            return -1;
    if (run_check_strict(outputs->run, error))
        return -1;

    for (size_t i = 0; i < outputs->count; i++) {
        struct output *file = outputs->members[i].file;
        if (file)
            output_close(file);
        if (file && output_check(file, error))
            return -1;
    }

    struct moves moves = {0};
    struct folder_lock lock = {0};
    int result = lock_main_folder(outputs, &lock, error);
    for (size_t i = 0; i < outputs->count && result == 0; i++)
        result = plan_moves(&outputs->members[i], &moves, error);
    for (size_t i = 0; i < outputs->stale_count && result == 0; i++)
        result = moves_add_removal(&moves, outputs->stale[i], error);
    if (result == 0)
        result = moves_apply(&moves, error);
    folder_lock_release(&lock);
    moves_release(&moves);
    return result;
}
