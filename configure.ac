AC_PREREQ([2.69])
AC_INIT([travert], [0.1.0])
AC_CONFIG_SRCDIR([src/model/event.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.13 foreign subdir-objects tar-ustar -Wall -Werror])
AM_SILENT_RULES([yes])

# libtool's current:revision:age for libtravert, which moves apart from the package's version.
AC_SUBST([LIBRARY_VERSION], [1:0:1])

: "${CFLAGS=-O2 -g}"
: "${AR_FLAGS=cr}" "${ARFLAGS=cr}"
AC_SUBST([ARFLAGS])
AC_PROG_CC
AM_PROG_AR
AC_SYS_LARGEFILE
LT_INIT([disable-static])
AC_DEFINE([_XOPEN_SOURCE], [700], [Ask for POSIX.1-2008.])

TRAVERT_ADD_FLAGS([PROJECT_CFLAGS], [-std=c11 -pthread -fvisibility=hidden -Wall -Wextra -Wpedantic -Wshadow \
    -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wwrite-strings -Wformat-security \
    -Wno-missing-field-initializers -Wno-overlength-strings])
# Prefetching for a write. Any x86-64 processor that lacks the instruction passes over it.
AS_IF([test "$host_cpu" = x86_64], [TRAVERT_ADD_FLAGS([PROJECT_CFLAGS], [-mprfchw])])

AC_MSG_CHECKING([whether $CC has C11 with atomics])
saved_cflags=$CFLAGS
CFLAGS="$PROJECT_CFLAGS $CFLAGS"
AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#include <stdatomic.h>]], [[atomic_int n = 0; return atomic_load(&n);]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     AC_MSG_ERROR([a C11 compiler is needed, such as GCC 4.9 or later. Install the Debian package gcc.])])
CFLAGS=$saved_cflags

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [PROJECT_CFLAGS="$PROJECT_CFLAGS -Werror"])

AC_ARG_ENABLE([sanitizers],
    [AS_HELP_STRING([--enable-sanitizers@<:@=LIST@:>@], [build with -fsanitize=LIST (address,undefined)])])
AS_CASE([$enable_sanitizers], [no | ""], [], [yes], [SANITIZERS=address,undefined], [SANITIZERS=$enable_sanitizers])
AS_IF([test -n "$SANITIZERS"],
    [PROJECT_CFLAGS="$PROJECT_CFLAGS -fsanitize=$SANITIZERS -fno-sanitize-recover=all -fno-omit-frame-pointer"])
AC_SUBST([SANITIZERS])

AC_ARG_ENABLE([checks],
    [AS_HELP_STRING([--enable-checks], [assert what each stage promises; the default with sanitizers])],
    [], [enable_checks=${SANITIZERS:+yes}])
AS_IF([test "$enable_checks" = yes], [AC_DEFINE([CHECKED_BUILD], [1], [Assert what each stage promises.])])
AC_SUBST([PROJECT_CFLAGS])

AC_ARG_ENABLE([static-program],
    [AS_HELP_STRING([--enable-static-program], [link travert statically, as one file to copy])])
AM_CONDITIONAL([STATIC_PROGRAM], [test "$enable_static_program" = yes])

AC_SEARCH_LIBS([pow], [m])
AC_SEARCH_LIBS([pthread_create], [pthread])

m4_pattern_forbid([^PKG_PROG_PKG_CONFIG$], [install the Debian package pkg-config])
PKG_PROG_PKG_CONFIG
AS_IF([test "$enable_static_program" = yes && test -n "$PKG_CONFIG"], [PKG_CONFIG="$PKG_CONFIG --static"])
TRAVERT_REQUIRE([ZLIB], [zlib], [zlib1g-dev])
TRAVERT_REQUIRE([ZSTD], [libzstd >= 1.3], [libzstd-dev])
TRAVERT_OTF2
TRAVERT_OPTIONAL([XML], [xml], [libxml-2.0], [libxml2-dev], [XML])
TRAVERT_OPTIONAL([PCRE2], [pcre2], [libpcre2-8], [libpcre2-dev], [patterns in descriptions])
TRAVERT_OPTIONAL([SQLITE], [sqlite], [sqlite3 >= 3.26], [libsqlite3-dev], [traces in SQLite databases])
TRAVERT_OPTIONAL([BABELTRACE], [babeltrace], [babeltrace2], [libbabeltrace2-dev], [traces in CTF])
PKG_CHECK_EXISTS([babeltrace2 >= 2.1], [AC_DEFINE([HAVE_BABELTRACE_BLOBS], [1], [Define if Babeltrace has blobs.])])
AC_ARG_WITH([jansson], [AS_HELP_STRING([--without-jansson], [no effect: JSON needs no library])])
TRAVERT_OPTIONAL([MICROHTTPD], [microhttpd], [libmicrohttpd], [libmicrohttpd-dev], [the server of the view])
TRAVERT_UNISTRING
AC_SUBST([FEATURES])

PKG_CHECK_MODULES([CUNIT], [cunit], [have_cunit=yes],
    [AC_MSG_WARN([make check will leave out the unit tests. Install the Debian package libcunit1-dev for them.])])
AM_CONDITIONAL([HAVE_CUNIT], [test "$have_cunit" = yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
AS_IF([test -n "$travert_left_out"], [AC_MSG_NOTICE([building without$travert_left_out])])
