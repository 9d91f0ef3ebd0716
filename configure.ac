AC_INIT([gfxas], [0.1.0])
AC_CONFIG_SRCDIR([isa/isa.h])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_LN_S
AC_CHECK_TOOL([OBJCOPY], [objcopy])
AS_IF([test -z "$OBJCOPY"], [AC_MSG_ERROR([objcopy was not found; it is part of binutils])])

# Under -flto, GCC would leave bytecode in a partly linked object, where objcopy cannot hide names.
AS_IF([$CC -flinker-output=nolto-rel -E -x c /dev/null >/dev/null 2>&1],
      [AC_SUBST([PARTIAL_LINK_FLAGS], [-flinker-output=nolto-rel])])

# A release tarball carries what these three generate.
AC_PROG_LEX([noyywrap])
AC_PROG_YACC
AM_PATH_PYTHON([3.9], [], [:])

# msgpack-c took its own name for pkg-config in version 6.
PKG_PROG_PKG_CONFIG
PKG_CHECK_EXISTS([msgpack-c], [msgpack=msgpack-c], [msgpack=msgpack])
AC_SUBST([PACKAGES_NEEDED], ["libelf jansson yaml-0.1 $msgpack zlib libzstd libmd"])
PKG_CHECK_MODULES([DEPENDENCIES], [$PACKAGES_NEEDED])
PKG_INSTALLDIR
LIBS="-lm $LIBS"

# Loading shared libraries would add over half to the time of a small kernel.
AC_ARG_ENABLE([built-in-libraries],
    [AS_HELP_STRING([--disable-built-in-libraries],
        [link the program to shared libraries, even where all their archives are installed])])
AS_IF([test "$enable_built_in_libraries" != no], [
    AC_MSG_CHECKING([for archives to build into the program])
    archives=$($PKG_CONFIG --static --libs $PACKAGES_NEEDED)
    other_libs=$LIBS LIBS="-static-pie $archives $LIBS"
    AC_LINK_IFELSE([AC_LANG_CALL([], [elf_begin])],
        [AC_MSG_RESULT([yes]); AC_SUBST([STATIC_FLAG], [-static-pie]) AC_SUBST([ARCHIVE_LIBS], [$archives])],
        [AC_MSG_RESULT([no])])
    LIBS=$other_libs])

AC_SEARCH_LIBS([pthread_create], [pthread])
PKG_CHECK_MODULES([CHECK], [check], [], [AC_MSG_WARN([Check was not found; only 'make check' needs it])])

AC_CONFIG_HEADERS([config.h])
AC_CONFIG_FILES([Makefile gfxas.pc:lib/gfxas.pc.in])
AC_OUTPUT
