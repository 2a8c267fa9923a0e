libcore_la_SOURCES += formats/losses.c
libcore_la_SOURCES += formats/losses.h
libcore_la_SOURCES += formats/choose.c
libcore_la_SOURCES += formats/choose.h
libcore_la_SOURCES += formats/read.c
libcore_la_SOURCES += formats/read.h
libcore_la_SOURCES += formats/write.c
libcore_la_SOURCES += formats/write.h

include formats/chrome/local.mk
include formats/otf2/local.mk
include formats/paje/local.mk
include formats/paraver/local.mk
include formats/stream/local.mk
include formats/text/local.mk
