#include "view/page.h"

#include <zlib.h>

#include "base/embedded.h"
#include "view/columns.h"
#include "view/outline.h"

#define WEB_FOLDER "src/view/web/"

struct page_writer {
    struct output *output;
    struct buffer packed, text;
};

static void append_base64(struct buffer *out, struct text text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *next = buffer_room(out, (text.length + 2) / 3 * 4);
    if (!next)
        return;
    for (size_t at = 0; at < text.length; at += 3) {
        size_t size = text.length - at < 3 ? text.length - at : 3;
        uint32_t group = 0;
        for (size_t i = 0; i < size; i++)
            group |= (uint32_t)(unsigned char)text.bytes[at + i] << (16 - 8 * i);
        for (size_t i = 0; i < 4; i++)
            *next++ = (char)(i <= size ? digits[group >> (18 - 6 * i) & 63] : '=');
    }
    out->length = (size_t)(next - out->bytes);
}

/* The file's name, if it is one of the page's with that suffix. */
static const char *web_name(const struct embedded_file *file, const char *suffix)
{
    struct text path = text_of(file->path);
    bool is_wanted = text_starts_with(path, text_of(WEB_FOLDER)) && text_ends_with(path, text_of(suffix));
    return is_wanted ? file->path + strlen(WEB_FOLDER) : NULL;
}

/* An import map lets the modules keep their imports, with no file and no server behind them. */
static void append_scripts(struct buffer *out)
{
    const char *separator = "";
    buffer_append_string(out, "<script type=\"importmap\">{\"imports\":{");
    for (const struct embedded_file *file = embedded_files; file->path; file++) {
        const char *name = web_name(file, ".js");
        if (!name)
            continue;
        buffer_printf(out, "%s\n\"view/%s\":\"data:text/javascript;base64,", separator, name);
        append_base64(out, file->content);
        buffer_append_string(out, "\"");
        separator = ",";
    }
    buffer_append_string(out, "}}</script>\n<script type=\"module\">import \"view/main.js\";</script>\n");
}

/* Copies the template up to a marker, and moves past that. */
static int copy_up_to(struct buffer *out, struct text *rest, const char *marker, struct error *error)
{
    ptrdiff_t at = text_find(*rest, text_of(marker));
    if (at < 0)
        return fail(error, "this build's page lacks %s", marker);
    size_t taken = (size_t)at + strlen(marker);
    buffer_append(out, rest->bytes, (size_t)at);
    *rest = (struct text){rest->bytes + taken, rest->length - taken};
    return 0;
}

/* Everything before the bursts; `rest` is what comes after them. */
static int append_head(struct buffer *out, const struct view *view, bool served, struct text *rest,
                       struct error *error)
{
    const struct embedded_file *page = embedded_find(WEB_FOLDER "page.html");
    *rest = page ? page->content : text_of("");
    if (copy_up_to(out, rest, "<!-- style -->", error))
        return -1;

    /* The style sheets, in the order of local.mk. */
    buffer_append_string(out, "<style>\n");
    for (const struct embedded_file *file = embedded_files; file->path; file++) {
        if (web_name(file, ".css"))
            buffer_append(out, file->content.bytes, file->content.length);
    }
    buffer_append_string(out, "</style>");

    if (copy_up_to(out, rest, "<!-- content -->", error))
        return -1;
    append_scripts(out);
    buffer_append_string(out, "<script type=\"application/json\" id=\"outline\">");
    if (append_outline(out, view, served, error))
        return -1;
    buffer_append_string(out, "</script>\n");
    return out->failed ? fail_memory(error) : 0;
}

int append_served_page(struct buffer *out, const struct view *view, struct error *error)
{
    struct text rest;
    if (append_head(out, view, true, &rest, error))
        return -1;
    buffer_append(out, rest.bytes, rest.length);
    return out->failed ? fail_memory(error) : 0;
}

static int write_block(void *context, struct text block, struct error *error)
{
    struct page_writer *writer = context;
    uLongf size = compressBound(block.length);
    char *packed = buffer_room(&writer->packed, size);
    if (!packed ||
        compress2((Bytef *)packed, &size, (const Bytef *)block.bytes, block.length, Z_BEST_SPEED) != Z_OK)
        return fail_memory(error);

    writer->text.length = 0;
    buffer_append_string(&writer->text, "<script type=\"application/octet-stream\" class=\"block\">");
    append_base64(&writer->text, (struct text){packed, size});
    buffer_append_string(&writer->text, "</script>\n");
    if (writer->text.failed)
        return fail_memory(error);
    output_write(writer->output, writer->text.bytes, writer->text.length);
    return output_check(writer->output, error);
}

int write_single_page(struct output *output, const struct view *view, struct error *error)
{
    struct page_writer writer = {.output = output};
    struct text rest;
    int status = append_head(&writer.text, view, false, &rest, error);
    if (status == 0) {
        output_write(output, writer.text.bytes, writer.text.length);
        status = encode_bursts(view->analysis, write_block, &writer, error);
    }
    if (status == 0) {
        output_write(output, rest.bytes, rest.length);
        status = output_check(output, error);
    }
    buffer_release(&writer.packed);
    buffer_release(&writer.text);
    return status;
}
