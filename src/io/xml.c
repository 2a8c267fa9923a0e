#include "io/xml.h"

#include <stdio.h>
#include <stdlib.h>

#include "io/input.h"

enum { XML_SIZE_LIMIT = 16 << 20 };

static void record_fault(xmlParserCtxt *parser, int line, const char *cause)
{
    struct xml_fault *fault = parser->_private;
    if (fault->line)
        return;
    fault->line = line > 0 ? line : 1;
    (void)snprintf(fault->cause, sizeof fault->cause, "%.*s", (int)strcspn(cause, "\n"), cause);
}

void xml_refuse(xmlParserCtxt *parser, const char *cause)
{
    record_fault(parser, xmlSAX2GetLineNumber(parser), cause);
    xmlStopParser(parser);
}

#if LIBXML_VERSION >= 21200
static void on_error(void *parser, const xmlError *fault)
#else
static void on_error(void *parser, xmlError *fault)
#endif
{
    /* Where entities are replaced, one from a DTD that is not loaded would vanish from the text. */
    bool loses_text = fault->code == XML_WAR_UNDECLARED_ENTITY && ((xmlParserCtxt *)parser)->replaceEntities;
    if (fault->level == XML_ERR_FATAL || loses_text)
        record_fault(parser, fault->line, fault->message ? fault->message : "malformed XML");
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libxml2 fixes the signature. */
static void on_entity(void *parser, const xmlChar *name, int type, const xmlChar *public_id,
                      const xmlChar *system_id, xmlChar *content)
{
    (void)name, (void)type, (void)public_id, (void)system_id, (void)content;
    xml_refuse(parser, "entity declarations are not accepted");
}

static void stay_silent(void *context, const char *format, ...)
{
    (void)context, (void)format;
}

/* Faults of encoding would otherwise go to standard error. */
void xml_silence_thread(void)
{
    xmlSetGenericErrorFunc(NULL, stay_silent);
}

void xml_guard_parser(xmlParserCtxt *parser, struct xml_fault *fault)
{
    parser->_private = fault;
    parser->sax->serror = on_error;
    parser->sax->entityDecl = on_entity;
    parser->sax->externalSubset = NULL;
    xml_silence_thread();
}

static xmlDoc *parse_xml(const char *path, struct text content, struct error *error)
{
    struct xml_fault fault = {0};
    xmlParserCtxt *parser = xmlNewParserCtxt();
    if (!parser) {
        fail_memory(error);
        return NULL;
    }
    xml_guard_parser(parser, &fault);

    xmlDoc *document = xmlCtxtReadMemory(parser, content.bytes, (int)content.length, path, NULL,
                                         XML_PARSE_NONET | XML_PARSE_NOCDATA | XML_PARSE_BIG_LINES);
    if (!document || !xmlDocGetRootElement(document))
        record_fault(parser, 1, "not an XML document");
    xmlFreeParserCtxt(parser);
    if (!fault.line)
        return document;
    fail(error, "%s:%d: %s", path, fault.line, fault.cause);
    xmlFreeDoc(document);
    return NULL;
}

xmlDoc *xml_load(const char *path, struct error *error)
{
    size_t size;
    char *content = input_read_whole(path, XML_SIZE_LIMIT, &size, error);
    if (!content)
        return NULL;
    xmlDoc *document = parse_xml(path, (struct text){content, size}, error);
    free(content);
    return document;
}

bool xml_is(const xmlNode *node, const char *name)
{
    return node && node->type == XML_ELEMENT_NODE && xmlStrcasecmp(node->name, (const xmlChar *)name) == 0;
}

static xmlNode *first_named(xmlNode *node, const char *name)
{
    while (node && !xml_is(node, name))
        node = node->next;
    return node;
}

xmlNode *xml_child(const xmlNode *parent, const char *name)
{
    return parent ? first_named(parent->children, name) : NULL;
}

xmlNode *xml_next(const xmlNode *node)
{
    return node ? first_named(node->next, (const char *)node->name) : NULL;
}

const char *xml_attribute(const xmlNode *node, const char *name)
{
    for (const xmlAttr *attribute = node ? node->properties : NULL; attribute; attribute = attribute->next) {
        if (xmlStrcasecmp(attribute->name, (const xmlChar *)name) != 0)
            continue;
        /* Without entities, a value is one text node. */
        const xmlNode *value = attribute->children;
        return value && value->content ? (const char *)value->content : "";
    }
    return NULL;
}

void xml_text(const xmlNode *node, struct buffer *out)
{
    for (const xmlNode *child = node ? node->children : NULL; child; child = child->next)
        if (child->type == XML_TEXT_NODE && child->content)
            buffer_append_string(out, (const char *)child->content);
}
