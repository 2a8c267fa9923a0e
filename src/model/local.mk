# The event model.
libcore_la_SOURCES += src/model/batch.c src/model/batch.h
libcore_la_SOURCES += src/model/definitions.c src/model/definitions.h
libcore_la_SOURCES += src/model/event.c src/model/event.h
libcore_la_SOURCES += src/model/feed.c src/model/feed.h
libcore_la_SOURCES += src/model/latest_readings.c src/model/latest_readings.h
libcore_la_SOURCES += src/model/lifetimes.h
libcore_la_SOURCES += src/model/open_states.c src/model/open_states.h
libcore_la_SOURCES += src/model/source.h
libcore_la_SOURCES += src/model/spell.c src/model/spell.h
libcore_la_SOURCES += src/model/tracks.c src/model/tracks.h
libcore_la_SOURCES += src/model/varint.h
libcore_la_SOURCES += src/model/wire.c src/model/wire.h
libcore_la_SOURCES += src/model/verify.c src/model/verify.h
libcore_la_SOURCES += src/model/collective.c src/model/collective.h
libcore_la_SOURCES += src/model/exits.h
