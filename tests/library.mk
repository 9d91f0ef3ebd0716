# The tests of libgfxas and of what is installed.
check_PROGRAMS += tests/unit/lib/api/launch_test
check_PROGRAMS += tests/unit/lib/api/library_test
check_PROGRAMS += tests/unit/lib/api/library_memory_test
check_PROGRAMS += tests/unit/lib/api/library_threads_test
library_tour = tests/library_tour.c tests/library_tour.h
tests_unit_lib_api_library_memory_test_SOURCES = tests/unit/lib/api/library_memory_test.c $(library_tour)
tests_unit_lib_api_library_threads_test_SOURCES = tests/unit/lib/api/library_threads_test.c $(library_tour)

test_scripts += tests/scripts/library_symbols.sh
test_scripts += tests/scripts/manual_page.sh

EXTRA_DIST += tests/installed.sh
installcheck-local:
	GFXAS='$(bindir)/gfxas' MANUAL='$(mandir)/man1/gfxas.1' LIBDIR='$(libdir)' SRCDIR='$(abs_srcdir)' \
	    CC='$(CC) $(CFLAGS) $(LDFLAGS)' PKG_CONFIG='$(PKG_CONFIG)' \
	    PKG_CONFIG_PATH='$(pkgconfigdir):$(PKG_CONFIG_PATH)' \
	    $(SHELL) $(srcdir)/tests/run-script.sh $(srcdir)/tests/installed.sh
