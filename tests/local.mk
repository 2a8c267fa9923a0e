# Every test speaks TAP, so that each of its cases is counted.
TEST_EXTENSIONS = .sh
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(srcdir)/build-aux/tap-driver.sh
SH_LOG_DRIVER = $(LOG_DRIVER)
SH_LOG_COMPILER = $(SHELL)
AM_TESTS_ENVIRONMENT = BUILD='$(abs_builddir)'; export BUILD;

unit_tests =
command_tests =
check_PROGRAMS =
TESTS = $(command_tests)
EXTRA_DIST += $(command_tests) tests/cli/harness.sh tests/aarch64.sh tests/data

if HAVE_CUNIT
check_LTLIBRARIES = tests/unit/libharness.la
tests_unit_libharness_la_SOURCES = tests/unit/harness.c tests/unit/harness.h
tests_unit_libharness_la_SOURCES += tests/unit/sketch.c tests/unit/sketch.h
tests_unit_libharness_la_SOURCES += tests/unit/described.c tests/unit/described.h
tests_unit_libharness_la_CPPFLAGS = $(AM_CPPFLAGS) -DSOURCE_ROOT='"$(abs_srcdir)"'
tests_unit_libharness_la_LIBADD = $(CUNIT_LIBS)
check_PROGRAMS += $(unit_tests)
TESTS += $(unit_tests)
endif
LDADD = tests/unit/libharness.la libanalysis.la libcore.la

include tests/tools/local.mk
include tests/bench/local.mk
include tests/browser/local.mk
include tests/unit/local.mk
include tests/cli/local.mk
include tests/fuzz/local.mk
