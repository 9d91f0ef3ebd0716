bin_PROGRAMS = gfxas
gfxas_SOURCES = cli/main.c
gfxas_LDADD = libcli.a libcore.a $(DEPENDENCIES_LIBS) $(ARCHIVE_LIBS)
# A sanitizer needs the dynamic loader.
gfxas_LDFLAGS = $(if $(findstring -fsanitize,$(CC) $(CFLAGS) $(LDFLAGS)),,$(STATIC_FLAG))

# Apart from main, so that the test harness reads options and files as the program does.
noinst_LIBRARIES += libcli.a
libcli_a_SOURCES = cli/commands.c
libcli_a_SOURCES += cli/bundle.c cli/bundle.h
libcli_a_SOURCES += cli/convert.c cli/convert.h
libcli_a_SOURCES += cli/dependencies.c cli/dependencies.h
libcli_a_SOURCES += cli/heap.c cli/heap.h
libcli_a_SOURCES += cli/input.c cli/input.h
libcli_a_SOURCES += cli/kernel_arguments.c cli/kernel_arguments.h
libcli_a_SOURCES += cli/large_input.c cli/large_input.h
libcli_a_SOURCES += cli/objects.c cli/objects.h
libcli_a_SOURCES += cli/output.c cli/output.h
libcli_a_SOURCES += cli/paths.c cli/paths.h
libcli_a_SOURCES += cli/preprocess.c cli/preprocess.h
libcli_a_SOURCES += cli/process.c cli/process.h
libcli_a_SOURCES += cli/report.c cli/report.h
libcli_a_SOURCES += cli/run.c cli/run.h
libcli_a_SOURCES += cli/workers.c cli/workers.h

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = cli/gfxas.bash

include cli/options/local.mk
include lsp/local.mk
