/* This uses the push parser that libxml2's reader is built on. The reader itself knows no line past 65535,
 * and cannot leave a pipe that has nothing to give. */
#include "tdl/sources/xml/reader.h"

#include <libxml/parser.h>
#include <stdlib.h>

#include "io/xml.h"
#include "tdl/sources/structured/extractor.h"

enum { READ_SIZE = 64 << 10, DEPTH_LIMIT = 256, ATTRIBUTE_PARTS = 5 };

struct xml_source {
    struct xml_fault fault; /* the parser's context points here */
    struct structure_reader reader;
    struct extractor *extractor;
    struct input *input;
    xmlParserCtxt *parser;

    unsigned depth, entered; /* elements that are open, and those of them that the extractor has */
    size_t text_starts[DEPTH_LIMIT + 1]; /* in `text`, or SIZE_MAX if the element's is not wanted */
    struct buffer text, key;
    char bytes[READ_SIZE];
};

static struct xml_source *source_of_parser(void *parser)
{
    return ((xmlParserCtxt *)parser)->_private;
}

static struct xml_source *source_of_reader(struct structure_reader *reader)
{
    return (struct xml_source *)((char *)reader - offsetof(struct xml_source, reader));
}

static void give_attribute(struct xml_source *xml, const xmlChar **attribute)
{
    xml->key.length = 0;
    buffer_append(&xml->key, "@", 1);
    buffer_append_string(&xml->key, (const char *)attribute[0]);
    xml->extractor->queue.tail.failed |= xml->key.failed;
    if (xml->key.failed || !extractor_enter(xml->extractor, buffer_text(&xml->key), NODE_ATTRIBUTE))
        return;
    struct text value = {(const char *)attribute[3], (size_t)(attribute[4] - attribute[3])};
    extractor_value(xml->extractor, scalar_of_text(SCALAR_UNTYPED, value));
    extractor_leave(xml->extractor);
}

static void on_start(void *parser, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int attribute_count,
                     int defaulted_count, const xmlChar **attributes)
{
    (void)prefix, (void)uri, (void)namespace_count, (void)namespaces, (void)defaulted_count;
    struct xml_source *xml = source_of_parser(parser);
    if (xml->depth == DEPTH_LIMIT)
        xml_refuse(parser, "elements are nested more than 256 deep");
    if (xml->fault.line || xml->depth++ != xml->entered)
        return;
    xml->extractor->position = xmlSAX2GetLineNumber(parser);
    unsigned wants = extractor_enter(xml->extractor, text_of((const char *)name), NODE_MIXED);
    if (!wants)
        return;
    xml->text_starts[++xml->entered] = wants & WANTS_VALUE ? xml->text.length : SIZE_MAX;
    for (int i = 0; i < attribute_count && wants & WANTS_MEMBERS; i++)
        give_attribute(xml, attributes + (size_t)i * ATTRIBUTE_PARTS);
}

static void on_text(void *parser, const xmlChar *bytes, int length)
{
    struct xml_source *xml = source_of_parser(parser);
    size_t start = xml->text_starts[xml->entered];
    if (xml->depth != xml->entered || start == SIZE_MAX)
        return;
    if (xml->text.length > VALUE_SIZE_LIMIT)
        xml_refuse(parser, "an element's text is longer than 16 MB");
    else if (xml->text.length > start || text_trim((struct text){(const char *)bytes, (size_t)length}).length)
        buffer_append(&xml->text, bytes, (size_t)length);
    xml->extractor->queue.tail.failed |= xml->text.failed;
}

static void on_end(void *parser, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    (void)name, (void)prefix, (void)uri;
    struct xml_source *xml = source_of_parser(parser);
    if (xml->fault.line || xml->depth-- != xml->entered)
        return;
    size_t start = xml->text_starts[xml->entered--];
    if (start != SIZE_MAX) {
        struct text text = {buffer_text(&xml->text).bytes + start, xml->text.length - start};
        extractor_value(xml->extractor, scalar_of_text(SCALAR_UNTYPED, text_trim(text)));
        xml->text.length = start;
    }
    extractor_leave(xml->extractor);
}

static enum walk_status walk_xml(struct structure_reader *reader, bool may_wait, struct error *error)
{
    struct xml_source *xml = source_of_reader(reader);
    if (!xml->fault.line && !may_wait && !input_ready(xml->input))
        return WALK_WOULD_WAIT;
    /* The records before a fault are handed on first. */
    if (xml->fault.line) {
        xml->extractor->position = xml->fault.line;
        fail(error, "%s", xml->fault.cause);
        return WALK_LOST_REST;
    }
    ssize_t size = input_read(xml->input, xml->bytes, sizeof xml->bytes, error);
    if (size < 0)
        return WALK_FAILED;
    xml_silence_thread();
    if (size == 0 && (xml->depth || input_offset(xml->input) == 0))
        xml_refuse(xml->parser, xml->depth ? "the XML is cut short" : "the file is empty");
    else if (xmlParseChunk(xml->parser, xml->bytes, (int)size, size == 0) && !xml->parser->wellFormed)
        xml_refuse(xml->parser, "malformed XML");
    else if (xml->parser->disableSAX)
        xml_refuse(xml->parser, "the text is not in the encoding that the file declares");
    if (size > 0 || xml->fault.line)
        return WALK_GOES_ON;
    while (xml->extractor->depth)
        extractor_leave(xml->extractor);
    return WALK_ENDED;
}

static void destroy_xml(struct structure_reader *reader)
{
    struct xml_source *xml = source_of_reader(reader);
    if (xml->parser)
        xmlFreeDoc(xml->parser->myDoc);
    xmlFreeParserCtxt(xml->parser);
    buffer_release(&xml->text);
    buffer_release(&xml->key);
    free(xml);
}

struct structure_reader *xml_source_open(const struct structure_request *request, struct error *error)
{
    xmlSAXHandler handler = {.initialized = XML_SAX2_MAGIC,
                             .startElementNs = on_start,
                             .endElementNs = on_end,
                             .characters = on_text,
                             .cdataBlock = on_text};
    struct xml_source *xml = calloc(1, sizeof *xml);
    if (xml)
        xml->parser = xmlCreatePushParserCtxt(&handler, NULL, NULL, 0, NULL);
    if (!xml || !xml->parser) {
        free(xml);
        fail_memory(error);
        return NULL;
    }
    xml->reader = (struct structure_reader){walk_xml, destroy_xml};
    xml->extractor = request->extractor;
    xml->input = request->input;
    xml->text_starts[0] = SIZE_MAX;
    /* Only the five predefined entities can be replaced, since a declaration is refused. */
    xmlCtxtUseOptions(xml->parser, XML_PARSE_NONET | XML_PARSE_NOENT);
    xml_guard_parser(xml->parser, &xml->fault);
    extractor_enter(xml->extractor, text_of(""), NODE_OBJECT);
    return &xml->reader;
}
