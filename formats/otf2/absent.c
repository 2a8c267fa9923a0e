/* What a build without libotf2 has in place of the record library and the writer. */
#include "formats/otf2/read/anchor.h"
#include "formats/otf2/read/kinds.h"
#include "formats/otf2/read/library.h"
#include "formats/otf2/write/writer.h"

static int refuse(const char *path, struct error *error)
{
    return fail(error,
                "%s: this travert was built without OTF2; install libopen-trace-format2-dev, or "
                "configure --with-otf2=PREFIX, and build it again",
                path ? path : "-");
}

static void *open_reading(const struct record_request *request, struct record_parts *parts,
                          struct error *error)
{
    (void)parts;
    refuse(request->path, error);
    return NULL;
}

const struct record_library otf2_library = {
    "otf2", otf2_kinds, OTF2_KIND_COUNT, DEFINITION_KIND_COUNT, anchor_is_near, open_reading,
};

int write_otf2(struct source *source, const struct write_options *options, struct error *error)
{
    if (!source)
        return -1;
    source_destroy(source);
    return refuse(options->path, error);
}
