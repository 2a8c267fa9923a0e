#include "io/moves.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "io/guard.h"
#include "io/path.h"
#include "io/temporary.h"

struct move {
    char *from, *to;          /* `from` is NULL for a removal */
    struct temporary *backup; /* for what `to` holds, if anything */
    bool set_aside, placed;
};

struct listing {
    struct dirent **entries;
    int count;
};

static int is_content(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int list_folder(struct listing *listing, const char *folder, struct error *error)
{
    listing->count = scandir(folder, &listing->entries, is_content, alphasort);
    return listing->count < 0 ? fail_errno(error, "%s: cannot list", folder) : 0;
}

static void listing_release(struct listing *listing)
{
    for (int i = 0; i < listing->count; i++)
        free(listing->entries[i]);
    free(listing->entries);
}

/* Whether the listing has a name that differs at most in a leading number, as 7.evt does from 12.evt. */
static bool has_similar_name(const struct listing *listing, const char *name)
{
    for (int i = 0; i < listing->count; i++) {
        const char *other = listing->entries[i]->d_name;
        if (strcmp(other + strspn(other, "0123456789"), name + strspn(name, "0123456789")) == 0)
            return true;
    }
    return false;
}

static int check_earlier_entry(const char *folder, const char *name, const struct listing *fresh,
                               struct error *error)
{
    struct stat status;
    char *path = path_join(folder, name);
    if (!path)
        return fail_memory(error);
    int result;
    if (lstat(path, &status) || !S_ISREG(status.st_mode) || !has_similar_name(fresh, name))
        result =
            fail(error, "%s: holds %s, which is no earlier output; choose another output name", folder, name);
    else
        result = guard_check(&status, path, error);
    free(path);
    return result;
}

/* Replacing a folder removes all that it holds, so each file must be like one of the new folder's. */
static int check_earlier_folder(const struct move *move, struct error *error)
{
    struct listing fresh = {0}, earlier = {0};
    int result = list_folder(&fresh, move->from, error) || list_folder(&earlier, move->to, error) ? -1 : 0;
    for (int i = 0; i < earlier.count && result == 0; i++)
        result = check_earlier_entry(move->to, earlier.entries[i]->d_name, &fresh, error);
    listing_release(&fresh);
    listing_release(&earlier);
    return result;
}

static int create_backup(struct move *move, struct error *error)
{
    char *folder = path_folder(move->to);
    if (!folder)
        return fail_memory(error);
    move->backup = temporary_create(folder, error);
    free(folder);
    return move->backup ? 0 : -1;
}

static int prepare_backup(struct move *move, struct error *error)
{
    struct stat fresh, earlier;
    if (lstat(move->to, &earlier))
        return errno == ENOENT ? 0 : fail_errno(error, "%s: cannot create", move->to);
    if (lstat(move->from, &fresh))
        return fail_errno(error, "%s: cannot create", move->to);
    if (guard_check(&earlier, move->to, error))
        return -1;
    if (S_ISDIR(fresh.st_mode) != S_ISDIR(earlier.st_mode))
        return fail(error, "%s: is in the way; choose another output name", move->to);
    if (S_ISDIR(fresh.st_mode) && check_earlier_folder(move, error))
        return -1;
    return create_backup(move, error);
}

int moves_add(struct moves *moves, const char *from, const char *to, struct error *error)
{
    if (ARRAY_RESERVE(moves->items, moves->capacity, moves->count + 1))
        return fail_memory(error);
    struct move *move = &moves->items[moves->count++];
    *move = (struct move){.from = strdup(from), .to = strdup(to)};
    return move->from && move->to ? prepare_backup(move, error) : fail_memory(error);
}

int moves_add_removal(struct moves *moves, const char *path, struct error *error)
{
    struct stat status;
    struct error is_input;
    if (stat(path, &status) || !S_ISREG(status.st_mode) || guard_check(&status, path, &is_input))
        return 0;
    if (ARRAY_RESERVE(moves->items, moves->capacity, moves->count + 1))
        return fail_memory(error);
    struct move *move = &moves->items[moves->count++];
    *move = (struct move){.to = strdup(path)};
    return move->to ? create_backup(move, error) : fail_memory(error);
}

int moves_add_entries(struct moves *moves, const char *from, const char *to, struct error *error)
{
    struct listing listing = {0};
    int result = list_folder(&listing, from, error);
    for (int i = listing.count - 1; i >= 0 && result == 0; i--) {
        char *entry = path_join(from, listing.entries[i]->d_name);
        char *target = path_join(to, listing.entries[i]->d_name);
        result = entry && target ? moves_add(moves, entry, target, error) : fail_memory(error);
        free(entry);
        free(target);
    }
    listing_release(&listing);
    return result;
}

/* One file replaces another in a single step; a set or a folder has to make room first. */
static bool is_one_file(const struct moves *moves)
{
    struct stat status;
    return moves->count == 1 && moves->items[0].from && lstat(moves->items[0].from, &status) == 0 &&
           !S_ISDIR(status.st_mode);
}

static int set_aside_earlier(struct moves *moves, struct error *error)
{
    for (size_t i = 0; i < moves->count; i++) {
        struct move *move = &moves->items[i];
        if (move->backup && rename(move->to, move->backup->path))
            return fail_errno(error, "%s: cannot replace", move->to);
        move->set_aside = move->backup;
    }
    return 0;
}

static int move_into_place(struct moves *moves, struct error *error)
{
    for (size_t i = moves->count; i-- > 0;) {
        struct move *move = &moves->items[i];
        if (!move->from)
            continue;
        if (rename(move->from, move->to))
            return fail_errno(error, "%s: cannot create", move->to);
        move->placed = true;
    }
    return 0;
}

static void undo(struct moves *moves)
{
    for (size_t i = moves->count; i-- > 0;) {
        struct move *move = &moves->items[i];
        if (move->placed)
            move->placed = rename(move->to, move->from) != 0;
        if (move->set_aside)
            move->set_aside = rename(move->backup->path, move->to) != 0;
    }
}

int moves_apply(struct moves *moves, struct error *error)
{
    temporaries_lock();
    bool failed = (!is_one_file(moves) && set_aside_earlier(moves, error)) || move_into_place(moves, error);
    if (failed)
        undo(moves);
    temporaries_unlock();
    if (failed) {
        /* An earlier file that could not be put back is better hidden than lost. */
        for (size_t i = 0; i < moves->count; i++) {
            struct move *move = &moves->items[i];
            if (move->set_aside) {
                temporary_keep(move->backup);
                move->backup = NULL;
            }
        }
    }
    return failed ? -1 : 0;
}

void moves_release(struct moves *moves)
{
    for (size_t i = 0; i < moves->count; i++) {
        temporary_destroy(moves->items[i].backup);
        free(moves->items[i].from);
        free(moves->items[i].to);
    }
    free(moves->items);
    *moves = (struct moves){0};
}
