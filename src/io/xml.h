/* XML, through libxml2. Only for builds that define HAVE_XML. */
#ifndef IO_XML_H
#define IO_XML_H

#include <libxml/parser.h>

#include "base/buffer.h"
#include "base/error.h"

/* The first fault is the useful one: libxml2 goes on, and reports its consequences too. */
struct xml_fault {
    int line; /* 0 while there is none */
    char cause[200];
};

/* Makes a parser refuse entity declarations, load no DTD, and print nothing. Sets its `_private`. */
void xml_guard_parser(xmlParserCtxt *parser, struct xml_fault *fault);
/* For any other thread that goes on with such a parser. */
void xml_silence_thread(void);
/* Stops such a parser. */
void xml_refuse(xmlParserCtxt *parser, const char *cause);

/* A small file. Reads `path` and nothing else: a document that declares entities is refused, and no DTD is
 * loaded. Errors name their line. The document has a root element; free it with xmlFreeDoc. */
xmlDoc *xml_load(const char *path, struct error *error);

/* Names match in any letter case. These accept NULL, and give NULL where there is nothing. */
bool xml_is(const xmlNode *node, const char *name);
xmlNode *xml_child(const xmlNode *parent, const char *name);
/* The next sibling of the same name. */
xmlNode *xml_next(const xmlNode *node);
/* Borrowed from the document. */
const char *xml_attribute(const xmlNode *node, const char *name);
/* Appends the element's own text, without that of its children. */
void xml_text(const xmlNode *node, struct buffer *out);

#endif
