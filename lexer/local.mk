libcore_a_SOURCES += lexer/arguments.c
libcore_a_SOURCES += lexer/expand.c
libcore_a_SOURCES += lexer/input.c lexer/input.h
libcore_a_SOURCES += lexer/lexer.h lexer/limits.h lexer/macro.h lexer/token.h
libcore_a_SOURCES += lexer/lines.c
libcore_a_SOURCES += lexer/literal.c lexer/literal.h
libcore_a_SOURCES += lexer/scanner.l
