# libtravert: the public reader, around libcore.
include_HEADERS = src/travert.h
lib_LTLIBRARIES = libtravert.la
libtravert_la_SOURCES =
libtravert_la_SOURCES += src/library/activities.c src/library/activities.h
libtravert_la_SOURCES += src/library/events.c
libtravert_la_SOURCES += src/library/lookup.c
libtravert_la_SOURCES += src/library/trace.c src/library/trace.h
libtravert_la_LIBADD = libcore.la
libtravert_la_LDFLAGS = -version-info $(LIBRARY_VERSION) -no-undefined

pkgconfigdir = $(libdir)/pkgconfig
nodist_pkgconfig_DATA = travert.pc
# Made here rather than by configure, which leaves the folders unexpanded.
travert.pc: src/library/travert.pc.in Makefile
	$(AM_V_GEN)sed -e 's|[@]prefix@|$(prefix)|' -e 's|[@]libdir@|$(libdir)|' \
		-e 's|[@]includedir@|$(includedir)|' -e 's|[@]VERSION@|$(VERSION)|' \
		-e 's|[@]LIBS@|$(libcore_la_LIBADD) $(LIBS)|' $(srcdir)/src/library/travert.pc.in >$@
CLEANFILES += travert.pc
EXTRA_DIST += src/library/travert.pc.in
