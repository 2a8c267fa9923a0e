libcore_la_SOURCES += tdl/predicate.h
libcore_la_SOURCES += tdl/records.h
