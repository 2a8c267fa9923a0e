/* Small XML files, through libxml2. Only for builds that define HAVE_XML. */
#ifndef IO_XML_H
#define IO_XML_H

#include <libxml/tree.h>

#include "base/buffer.h"
#include "base/error.h"

/* Reads `path` and nothing else: a document that declares entities is refused, and no DTD is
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
