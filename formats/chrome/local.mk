# The writer of Chrome's JSON.
libcore_la_SOURCES += formats/chrome/flow_order.c formats/chrome/flow_order.h
libcore_la_SOURCES += formats/chrome/lanes.c formats/chrome/lanes.h
libcore_la_SOURCES += formats/chrome/writer.c formats/chrome/writer.h
