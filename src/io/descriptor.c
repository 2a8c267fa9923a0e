/* For O_TMPFILE and F_SETPIPE_SZ, which are used only where they exist. */
#define _GNU_SOURCE

#include "io/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

enum { PIPE_SIZE = 1 << 20, LINK_ROOM = 40 };

/* Another process may have left a shared descriptor non-blocking. */
static bool worth_retrying(int descriptor, short events)
{
    if (errno != EAGAIN)
        return errno == EINTR;
    struct pollfd request = {.fd = descriptor, .events = events};
    return poll(&request, 1, -1) >= 0 || errno == EINTR;
}

ssize_t descriptor_read(int descriptor, void *bytes, size_t size)
{
    for (;;) {
        ssize_t count = read(descriptor, bytes, size);
        if (count >= 0 || !worth_retrying(descriptor, POLLIN))
            return count;
    }
}

int descriptor_write(int descriptor, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, (const char *)bytes + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (!worth_retrying(descriptor, POLLOUT))
            return -1;
    }
    return 0;
}

bool descriptor_ready(int descriptor)
{
    struct pollfd request = {.fd = descriptor, .events = POLLIN};
    return poll(&request, 1, 0) > 0;
}

void descriptor_widen_pipe(int descriptor)
{
#ifdef F_SETPIPE_SZ
    (void)fcntl(descriptor, F_SETPIPE_SZ, PIPE_SIZE);
#else
    (void)descriptor;
#endif
}

int descriptor_open_unnamed(const char *folder, mode_t mode)
{
#ifdef O_TMPFILE
    if (access("/proc/self/fd", X_OK) == 0)
        return open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
#endif
    (void)folder, (void)mode;
    errno = ENOTSUP;
    return -1;
}

int descriptor_give_name(int descriptor, const char *path)
{
    char link[LINK_ROOM];
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return linkat(AT_FDCWD, link, AT_FDCWD, path, AT_SYMLINK_FOLLOW);
}
