#include "view/page.h"

#include "base/embedded.h"
#include "view/columns.h"
#include "view/outline.h"
#include "view/overview/elements.h"
#include "view/packed.h"

#define WEB_FOLDER "src/view/web/"

struct page_writer {
    struct output *output;
    struct buffer text;
};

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
    if (view->analysis) {
        buffer_append_string(out, "<script type=\"application/json\" id=\"outline\">");
        if (append_outline(out, view, served, error))
            return -1;
        buffer_append_string(out, "</script>\n");
    }
    return append_overview(out, view, served, error);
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
    writer->text.length = 0;
    append_packed(&writer->text, "block", block);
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
        status = view->analysis ? encode_bursts(view->analysis, write_block, &writer, error) : 0;
    }
    if (status == 0) {
        output_write(output, rest.bytes, rest.length);
        status = output_check(output, error);
    }
    buffer_release(&writer.text);
    return status;
}
