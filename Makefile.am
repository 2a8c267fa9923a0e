# Each folder's local.mk adds to the lists below, one module a line.
ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -include config.h -I$(srcdir)/src -I$(srcdir) -DPKGDATADIR='"$(pkgdatadir)"' \
	$(ZLIB_CFLAGS) $(ZSTD_CFLAGS) $(OTF2_CFLAGS) $(XML_CFLAGS) $(PCRE2_CFLAGS) $(SQLITE_CFLAGS) \
	$(BABELTRACE_CFLAGS) $(UNISTRING_CFLAGS) $(MICROHTTPD_CFLAGS) $(CUNIT_CFLAGS)
AM_CFLAGS = $(PROJECT_CFLAGS)
AM_DEFAULT_SOURCE_EXT = .c

# libcore reads and writes traces; libanalysis adds CARM and the view.
noinst_LTLIBRARIES = libcore.la libanalysis.la
libcore_la_SOURCES =
libcore_la_LIBADD = $(ZLIB_LIBS) $(ZSTD_LIBS) $(OTF2_LIBS) $(XML_LIBS) $(PCRE2_LIBS) $(SQLITE_LIBS) \
	$(BABELTRACE_LIBS) $(UNISTRING_LIBS)
libanalysis_la_SOURCES =
libanalysis_la_LIBADD = $(MICROHTTPD_LIBS)

bin_PROGRAMS = travert
travert_SOURCES =
travert_LDADD = libanalysis.la libcore.la
if STATIC_PROGRAM
travert_LDFLAGS = -all-static
endif

# Descriptions are both installed and embedded; see src/base/embedded.h.
descriptionsdir = $(pkgdatadir)/tdl
dist_descriptions_DATA =
embedded =
nodist_libcore_la_SOURCES = embedded_files.c
embedded_files.c: scripts/embed.sh $(dist_descriptions_DATA) $(embedded) Makefile
	$(AM_V_GEN)$(SHELL) $(srcdir)/scripts/embed.sh $(srcdir) $(dist_descriptions_DATA) $(embedded) >$@.new
	$(AM_V_at)mv $@.new $@

dist_bin_SCRIPTS =
dist_pkgdata_DATA =
dist_doc_DATA = LICENSE README.md
dist_man_MANS =
CLEANFILES = embedded_files.c
EXTRA_DIST = autogen.sh scripts $(embedded)

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = completion/travert

include src/base/local.mk
include src/io/local.mk
include src/model/local.mk
include src/spill/local.mk
include src/stages/local.mk
include src/edit/local.mk
include src/layout/local.mk
include src/analysis/local.mk
include tdl/local.mk
include formats/local.mk
include src/library/local.mk
include src/carm/local.mk
include src/view/local.mk
include src/cli/local.mk
include man/local.mk
include docs/local.mk
include examples/local.mk
include tests/local.mk

# `make tidy FILES=src/io/input.c` checks some files. The analyser's budget keeps the whole tree quick.
.PHONY: tidy
tidy:
	$(AM_V_at)for file in $(FILES); do echo $(srcdir)/$$file; done | xargs -P "$${JOBS:-1}" -I FILE \
		clang-tidy --quiet FILE -- -std=c11 -fno-caret-diagnostics -I. $(AM_CPPFLAGS) -DSOURCE_ROOT='""' \
		-Xclang -analyzer-config -Xclang max-nodes=20000
