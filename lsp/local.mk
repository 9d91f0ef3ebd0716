libcli_a_SOURCES += lsp/analysis.c lsp/analysis.h
libcli_a_SOURCES += lsp/diagnostics.c lsp/diagnostics.h
libcli_a_SOURCES += lsp/flags.c lsp/flags.h
libcli_a_SOURCES += lsp/queries.c lsp/queries.h
libcli_a_SOURCES += lsp/server.c lsp/server.h
libcli_a_SOURCES += lsp/text.c lsp/text.h
libcli_a_SOURCES += lsp/transport.c lsp/transport.h
libcli_a_SOURCES += lsp/workspace.c lsp/workspace.h
