# TRAVERT_ADD_FLAGS(VARIABLE, FLAGS)
# Appends to VARIABLE each of FLAGS that the compiler takes in silence.
AC_DEFUN([TRAVERT_ADD_FLAGS], [
for travert_flag in $2; do
    AC_MSG_CHECKING([whether $CC accepts $travert_flag])
    travert_saved_cflags=$CFLAGS
    CFLAGS="$CFLAGS -Werror $travert_flag"
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([[extern int probe;]])],
        [AC_MSG_RESULT([yes])
         $1="$$1 $travert_flag"],
        [AC_MSG_RESULT([no])])
    CFLAGS=$travert_saved_cflags
done])

# TRAVERT_REQUIRE(NAME, MODULE, DEBIAN-PACKAGE, [ADVICE])
# Sets NAME_CFLAGS and NAME_LIBS from pkg-config, or stops.
AC_DEFUN([TRAVERT_REQUIRE], [
PKG_CHECK_MODULES([$1], [$2], [],
    [AC_MSG_ERROR([$2 was not found. Install the Debian package $3, or set $1_CFLAGS and $1_LIBS.$4])])])

# TRAVERT_FEATURE(NAME, SWITCH, FEATURE)
# Defines HAVE_NAME for C and for automake, unless --without-SWITCH was given.
AC_DEFUN([TRAVERT_FEATURE], [
AS_IF([test "$with_$2" != no],
    [AC_DEFINE([HAVE_$1], [1], [Define for $3.])
     FEATURES="$FEATURES $2"],
    [travert_left_out="$travert_left_out $2"])
AM_CONDITIONAL([HAVE_$1], [test "$with_$2" != no])])

# TRAVERT_OPTIONAL(NAME, SWITCH, MODULE, DEBIAN-PACKAGE, FEATURE)
# A library that is required unless --without-SWITCH is given.
AC_DEFUN([TRAVERT_OPTIONAL], [
AC_ARG_WITH([$2], [AS_HELP_STRING([--without-$2], [leave out $5])])
AS_IF([test "$with_$2" != no],
    [TRAVERT_REQUIRE([$1], [$3], [$4], [ To do without $5, pass --without-$2.])])
TRAVERT_FEATURE([$1], [$2], [$5])])

# TRAVERT_OTF2_CONFIG
# Sets OTF2_CFLAGS and OTF2_LIBS from the program in $otf2_config.
AC_DEFUN([TRAVERT_OTF2_CONFIG], [
AC_MSG_CHECKING([for OTF2 through $otf2_config])
AS_IF([OTF2_CFLAGS=`"$otf2_config" --cppflags 2>/dev/null || "$otf2_config" --cflags` &&
       otf2_ldflags=`"$otf2_config" --ldflags` && otf2_libs=`"$otf2_config" --libs`],
    [AC_MSG_RESULT([yes])
     OTF2_LIBS="$otf2_ldflags $otf2_libs"],
    [AC_MSG_RESULT([no])
     AC_MSG_ERROR([OTF2 2.2 or later was not found. Install the Debian package libopen-trace-format2-dev, or pass --with-otf2=PREFIX for the one that comes with Score-P. To do without OTF2 archives, pass --without-otf2.])])])

# TRAVERT_OTF2
# Debian's OTF2 has a pkg-config file; the one inside Score-P may have only otf2-config.
AC_DEFUN([TRAVERT_OTF2], [
AC_ARG_WITH([otf2],
    [AS_HELP_STRING([--with-otf2=PATH], [use the OTF2 under this prefix, or of this otf2-config])
AS_HELP_STRING([--without-otf2], [leave out OTF2 archives])])
AS_CASE([$with_otf2],
    [no], [],
    [yes | ""], [PKG_CHECK_MODULES([OTF2], [otf2 >= 2.2], [], [otf2_config=otf2-config])],
    [AS_IF([test -d "$with_otf2"], [otf2_config=$with_otf2/bin/otf2-config], [otf2_config=$with_otf2])])
AS_IF([test -n "$otf2_config"], [TRAVERT_OTF2_CONFIG])
TRAVERT_FEATURE([OTF2], [otf2], [OTF2 archives])])

# TRAVERT_UNISTRING
# libunistring has no pkg-config file.
AC_DEFUN([TRAVERT_UNISTRING], [
AC_ARG_WITH([unistring], [AS_HELP_STRING([--without-unistring], [leave out text in UTF-16])])
AC_ARG_VAR([UNISTRING_CFLAGS], [C compiler flags for libunistring])
AC_ARG_VAR([UNISTRING_LIBS], [linker flags for libunistring])
AS_IF([test "$with_unistring" != no && test -z "$UNISTRING_LIBS"],
    [AC_CHECK_LIB([unistring], [u16_to_u8], [UNISTRING_LIBS=-lunistring],
        [AC_MSG_ERROR([libunistring was not found. Install the Debian package libunistring-dev, or set UNISTRING_CFLAGS and UNISTRING_LIBS. To do without text in UTF-16, pass --without-unistring.])])])
TRAVERT_FEATURE([UNISTRING], [unistring], [text in UTF-16])])
