# The descriptions and the writer of Chrome's JSON.
libcore_la_SOURCES += formats/chrome/flow_order.c formats/chrome/flow_order.h
libcore_la_SOURCES += formats/chrome/lanes.c formats/chrome/lanes.h
libcore_la_SOURCES += formats/chrome/meanings.c formats/chrome/meanings.h
libcore_la_SOURCES += formats/chrome/writer.c formats/chrome/writer.h
dist_descriptions_DATA += formats/chrome/chrome.tdl
dist_descriptions_DATA += formats/chrome/chrome-async.tdl
dist_descriptions_DATA += formats/chrome/chrome-kineto.tdl
dist_descriptions_DATA += formats/chrome/chrome-others.tdl
dist_descriptions_DATA += formats/chrome/chrome-travert.tdl
