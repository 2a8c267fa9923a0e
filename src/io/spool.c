#include "io/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/descriptor.h"
#include "io/temporary.h"

struct spool {
    int descriptor;
    const char *folder;
    atomic_uint_fast64_t size;
};

static int fail_spool(const struct spool *spool, const char *verb, struct error *error)
{
    return fail_errno(error, "%s: cannot %s a scratch file (--tmpdir moves them)", spool->folder, verb);
}

static int open_named(struct spool *spool, const char *path, struct error *error)
{
    temporaries_lock();
    spool->descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    int result = spool->descriptor < 0 ? fail_spool(spool, "create", error) : 0;
    temporaries_unlock();
    return result;
}

static int open_scratch_file(struct spool *spool, struct error *error)
{
    spool->descriptor = descriptor_open_unnamed(spool->folder, 0600);
    if (spool->descriptor >= 0)
        return 0;
    struct temporary *name = temporary_create(spool->folder, error);
    int result = name ? open_named(spool, name->path, error) : -1;
    temporary_destroy(name);
    return result;
}

struct spool *spool_create(const struct run *run, struct error *error)
{
    return spool_create_named(run, NULL, error);
}

struct spool *spool_create_named(const struct run *run, const char *path, struct error *error)
{
    struct spool *spool = malloc(sizeof *spool);
    if (!spool) {
        fail_memory(error);
        return NULL;
    }
    spool->folder = run->tmpdir;
    atomic_init(&spool->size, 0);
    if (path ? open_named(spool, path, error) : open_scratch_file(spool, error)) {
        free(spool);
        return NULL;
    }
    return spool;
}

void spool_destroy(struct spool *spool)
{
    if (!spool)
        return;
    close(spool->descriptor);
    free(spool);
}

int spool_append(struct spool *spool, const void *bytes, size_t size, uint64_t *offset, struct error *error)
{
    uint64_t start = atomic_fetch_add(&spool->size, size);
    if (offset)
        *offset = start;
    return spool_write(spool, start, bytes, size, error);
}

int spool_write(struct spool *spool, uint64_t offset, const void *bytes, size_t size, struct error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t count =
            pwrite(spool->descriptor, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return fail_spool(spool, "write", error);
    }
    uint_fast64_t known = atomic_load(&spool->size);
    while (known < offset + size && !atomic_compare_exchange_weak(&spool->size, &known, offset + size))
        continue;
    return 0;
}

int spool_read(struct spool *spool, uint64_t offset, void *bytes, size_t size, struct error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(spool->descriptor, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (count > 0)
            done += (size_t)count;
        else if (count == 0)
            return fail(error, "%s: a scratch file is shorter than what was written to it", spool->folder);
        else if (errno != EINTR)
            return fail_spool(spool, "read", error);
    }
    return 0;
}

uint64_t spool_size(const struct spool *spool)
{
    return atomic_load(&((struct spool *)spool)->size);
}
