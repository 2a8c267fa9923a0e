#include "formats/write.h"

#include <unistd.h>

#include "base/buffer.h"
#include "formats/chrome/writer.h"
#include "formats/csv/writer.h"
#include "formats/otf2/write/writer.h"
#include "formats/paje/writer.h"
#include "formats/paraver/write/writer.h"
#include "formats/stream/stream.h"
#include "formats/text/text.h"
#include "io/output.h"
#include "io/path.h"

enum writer_flag {
    WRITER_BINARY = 1,
    WRITER_ARCHIVE = 2,    /* a library writes its files, so it cannot be piped or compressed */
    WRITER_COMPANIONS = 4, /* has a .pcf and a .row */
};

struct writer {
    const char *name;
    const char *suffixes[2];
    unsigned flags;
    int (*write)(struct source *source, const struct write_options *options, struct error *error);
};

static const struct writer writers[] = {
    {.name = "paraver", .suffixes = {".prv"}, .flags = WRITER_COMPANIONS, .write = write_paraver},
    {.name = "paje", .suffixes = {".paje", ".trace"}, .write = write_paje},
    {.name = "otf2", .suffixes = {".otf2"}, .flags = WRITER_BINARY | WRITER_ARCHIVE, .write = write_otf2},
    {.name = "chrome", .suffixes = {".json"}, .write = write_chrome},
    {.name = "csv", .suffixes = {".csv"}, .write = write_csv},
    {.name = "stream", .suffixes = {".tvs"}, .flags = WRITER_BINARY, .write = write_stream},
    {.name = "text", .suffixes = {".txt", ".tsv"}, .write = write_text},
};

static const struct writer *writer_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(writers); i++)
        if (text_equals_any_case(text_of(writers[i].name), text_of(name)))
            return &writers[i];
    return NULL;
}

static const struct writer *writer_of_suffix(struct text suffix)
{
    for (size_t i = 0; i < COUNT_OF(writers); i++)
        for (size_t j = 0; j < COUNT_OF(writers[i].suffixes) && writers[i].suffixes[j]; j++)
            if (text_equals_any_case(suffix, text_of(writers[i].suffixes[j])))
                return &writers[i];
    return NULL;
}

static int refuse_format(const struct write_options *options, struct error *error)
{
    struct buffer known = {0};
    for (size_t i = 0; i < COUNT_OF(writers); i++)
        buffer_printf(&known, "%s%s (%s)", i ? ", " : "", writers[i].name, writers[i].suffixes[0]);
    if (options->format)
        fail_usage(error, "--to: no output format `%s`; there are %s", options->format,
                   buffer_string(&known));
    else
        fail_usage(error, "%s: the suffix names no format; change it, or give --to with one of %s",
                   options->path, buffer_string(&known));
    buffer_release(&known);
    return -1;
}

static bool goes_to_terminal(const char *path)
{
    if (!path || path_is_standard_output(path))
        return isatty(STDOUT_FILENO);
    struct text text = text_of(path);
    return text_starts_with(text, text_of("/dev/tty")) || text_starts_with(text, text_of("/dev/pts/")) ||
           (text_is(text, "/dev/stderr") && isatty(STDERR_FILENO));
}

static const struct writer *find_writer(const struct write_options *options)
{
    if (options->format)
        return writer_named(options->format);
    const struct writer *writer = options->path ? writer_of_suffix(path_suffix(options->path)) : NULL;
    if (writer || !output_is_direct(options->path))
        return writer;
    return writer_named(goes_to_terminal(options->path) ? "text" : "stream");
}

int write_check(const struct write_options *options, struct error *error)
{
    const struct writer *writer = find_writer(options);
    if (!writer)
        return refuse_format(options, error);
    bool compressed = options->path && path_compression(options->path) != COMPRESSION_NONE;
    if (writer->flags & WRITER_ARCHIVE && (compressed || output_is_direct(options->path)))
        return fail_usage(error,
                          "an archive has several files, and cannot be piped or compressed; give -o NAME%s",
                          writer->suffixes[0]);
    if (writer->flags & WRITER_BINARY && goes_to_terminal(options->path))
        return fail_usage(error,
                          "binary data is not written to a terminal; give -o FILE, a pipe or --to text");
    if (!(writer->flags & WRITER_COMPANIONS) && (options->pcf || options->row))
        return fail_usage(error, "--pcf-out and --row-out need Paraver output; give --to paraver");
    if (options->rows && writer->write != write_csv)
        return fail_usage(error, "--rows needs CSV output; give -o NAME.csv or --to csv");
    return output_check_path(options->path, error);
}

bool write_passes_events_on(const struct write_options *options)
{
    const struct writer *writer = find_writer(options);
    return writer && (writer->write == write_stream || writer->write == write_text);
}

int write_trace(struct source *source, const struct write_options *options, struct error *error)
{
    if (source && write_check(options, error) == 0)
        return find_writer(options)->write(source, options, error);
    source_destroy(source);
    return -1;
}
