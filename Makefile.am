AM_CPPFLAGS = -I$(top_builddir) -I$(top_srcdir) -D_POSIX_C_SOURCE=200809L $(DEPENDENCIES_CFLAGS)
# One set of objects serves the program, the tests and both libraries.
AM_CFLAGS = -std=c11 -Wall -Wextra -fPIC -fvisibility=hidden -fno-math-errno -fno-trapping-math
ARFLAGS = cr

noinst_LIBRARIES = libcore.a
libcore_a_SOURCES = $(core_sources)
core_sources =
BUILT_SOURCES =
EXTRA_DIST = LICENSE NEWS README.md bench dev docs examples pyproject.toml python setup.py
CLEANFILES =
MAINTAINERCLEANFILES =

include base/local.mk
include isa/local.mk
include program/local.mk
include lift/local.mk
include lexer/local.mk
include parser/local.mk
include passes/local.mk
include listing/local.mk
include elf/local.mk
include sim/local.mk
include lib/local.mk
include lib/libgfxas.mk
include cli/local.mk
include tests/local.mk
include tests/library.mk

# For tools that must read the sources as the compiler does.
.PHONY: print-compile-flags
print-compile-flags:
	@echo $(DEFS) $(AM_CPPFLAGS) -I$(top_srcdir)/include $(AM_CFLAGS)

dist_man_MANS = gfxas.1

# The pages link to each other and to the examples, so they keep their folders.
manual = README.md LICENSE gfxas.1 docs/*.* examples/*.*
install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(docdir)/docs' '$(DESTDIR)$(docdir)/examples'
	for file in $$(cd $(srcdir) && echo $(manual)); do \
	    $(INSTALL_DATA) $(srcdir)/$$file '$(DESTDIR)$(docdir)'/$$file || exit; done
uninstall-local:
	for file in $$(cd $(srcdir) && echo $(manual)); do rm -f '$(DESTDIR)$(docdir)'/$$file; done

# A tarball must build without the generators.
AM_DISTCHECK_CONFIGURE_FLAGS = LEX=false YACC=false PYTHON=:

# Whole folders are distributed, and Python and `make check` leave files in them.
dist-hook:
	find '$(distdir)' -depth -type d \( -name __pycache__ -o -name .mypy_cache \) -exec rm -rf {} +
	rm -f '$(distdir)'/tests/scripts/*.log '$(distdir)'/tests/scripts/*.trs
