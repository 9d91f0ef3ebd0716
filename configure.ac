AC_INIT([gfxas], [0.1.0])
AC_CONFIG_SRCDIR([isa/isa.h])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB

# A release tarball carries what these three generate.
AC_PROG_LEX([noyywrap])
AC_PROG_YACC
AM_PATH_PYTHON([3.9], [], [:])

PKG_CHECK_MODULES([DEPENDENCIES], [libelf yaml-0.1 msgpack zlib libzstd])
AC_SEARCH_LIBS([ldexp], [m])
PKG_CHECK_MODULES([CHECK], [check], [], [AC_MSG_WARN([Check was not found; only 'make check' needs it])])

AC_CONFIG_HEADERS([config.h])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
