#include "tdl/sources/ctf/reader.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/descriptor.h"
#include "io/guard.h"
#include "io/path.h"
#include "io/temporary.h"
#include "tdl/sources/ctf/decoder.h"
#include "tdl/sources/json/reader.h"
#include "tdl/sources/structured/extractor.h"

struct ctf_source {
    struct structure_reader reader;
    struct extractor *extractor;
    struct report *report;
    const char *name;
    struct temporary *scratch;
    pid_t decoder;
    int frames;
    struct buffer stream, content;
};

static bool receive(const struct ctf_source *ctf, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = descriptor_read(ctf->frames, (char *)bytes + done, size - done);
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

static bool receive_more(const struct ctf_source *ctf, struct buffer *buffer, size_t size)
{
    char *room = buffer_room(buffer, size);
    bool is_whole = room && receive(ctf, room, size);
    buffer->length += is_whole ? size : 0;
    return is_whole;
}

static void count_loss(struct ctf_source *ctf, enum ctf_frame_kind kind)
{
    uint64_t count = 0;
    memcpy(&count, ctf->content.bytes, sizeof count);
    report_count(ctf->report, FINDING_REPAIRED,
                 !count                    ? "times the tracer lost an unknown number of events"
                 : kind == CTF_LOST_EVENTS ? "events were lost by the tracer"
                                           : "packets of events were lost by the tracer",
                 count ? count : 1, "%s: %s", ctf->name, buffer_string(&ctf->stream));
}

static enum walk_status walk_frames(struct structure_reader *reader, bool may_wait, struct error *error)
{
    (void)may_wait;
    struct ctf_source *ctf = (struct ctf_source *)reader;
    struct extractor *extractor = ctf->extractor;
    struct ctf_frame frame = {0};
    ctf->stream.length = ctf->content.length = 0;
    if (!receive(ctf, &frame, sizeof frame) || !receive_more(ctf, &ctf->stream, frame.name_length) ||
        !receive_more(ctf, frame.kind == CTF_RECORDS ? &extractor->queue.tail : &ctf->content, frame.length))
        return fail(error, "%s: the process that decodes it was killed, or memory ran out", ctf->name);
    extractor->label = buffer_string(&ctf->stream);
    extractor->position = frame.position;
    if (frame.kind == CTF_LOST_EVENTS || frame.kind == CTF_LOST_PACKETS)
        count_loss(ctf, frame.kind);
    if (frame.kind < CTF_DAMAGE || frame.kind == CTF_END)
        return frame.kind == CTF_END ? WALK_ENDED : WALK_GOES_ON;
    fail(error, "%s", buffer_string(&ctf->content));
    if (frame.kind == CTF_FAILURE)
        return fail_at(error, "%s", ctf->name);
    return frame.kind == CTF_DAMAGE ? WALK_LOST_PART : WALK_LOST_REST;
}

static void destroy_ctf(struct structure_reader *reader)
{
    struct ctf_source *ctf = (struct ctf_source *)reader;
    if (ctf->decoder > 0 && waitpid(ctf->decoder, NULL, WNOHANG) == 0 && kill(ctf->decoder, SIGKILL) == 0)
        (void)waitpid(ctf->decoder, NULL, 0);
    if (ctf->frames >= 0)
        close(ctf->frames);
    temporary_destroy(ctf->scratch);
    buffer_release(&ctf->stream);
    buffer_release(&ctf->content);
    free(ctf);
}

static int guard_traces(const struct structure_request *request, struct error *error)
{
    int status = 0;
    for (size_t i = 0; i < request->files->count && status == 0; i++) {
        const char *path = request->files->paths[i];
        if (!path_is_file(path) || strcmp(path_name(path), "metadata") != 0)
            return fail(error, "%s: a CTF trace is a folder; name that, or the file `metadata` in it",
                        path_is_standard(path) ? "standard input" : path);
        struct file_list files = {0};
        char *folder = path_folder(path);
        status = folder ? files_find(&files, folder, "*", error) : fail_memory(error);
        for (size_t j = 0; j < files.count && status == 0; j++)
            status = guard_path(files.paths[j], error);
        files_release(&files);
        free(folder);
    }
    return status;
}

static int start_decoder(struct ctf_source *ctf, const struct structure_request *request, struct error *error)
{
    int ends[2];
    if (request->run->keep_going && !(ctf->scratch = temporary_create(request->run->tmpdir, error)))
        return -1;
    if (pipe(ends))
        return fail_errno(error, "%s: cannot make a pipe", ctf->name);
    (void)fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    descriptor_widen_pipe(ends[1]);
    ctf->frames = ends[0];
    ctf->decoder = fork();
    if (ctf->decoder == 0) {
        close(ends[0]);
        ctf_decode(request, ctf->scratch ? ctf->scratch->path : NULL, ends[1]);
    }
    int status = ctf->decoder < 0 ? fail_errno(error, "%s: cannot start a process", ctf->name) : 0;
    close(ends[1]);
    return status;
}

struct structure_reader *ctf_source_open(const struct structure_request *request, struct error *error)
{
    if (request->is_example)
        return json_source_open(request, error);
    struct ctf_source *ctf = malloc(sizeof *ctf);
    if (!ctf) {
        fail_memory(error);
        return NULL;
    }
    *ctf = (struct ctf_source){.reader = {walk_frames, destroy_ctf},
                               .extractor = request->extractor,
                               .report = request->run->report,
                               .name = request->name,
                               .frames = -1};
    if (guard_traces(request, error) == 0 && start_decoder(ctf, request, error) == 0)
        return &ctf->reader;
    destroy_ctf(&ctf->reader);
    return NULL;
}
