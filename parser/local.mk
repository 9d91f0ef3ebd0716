core_sources += parser/directive.h
core_sources += parser/grammar.y
core_sources += parser/line_cache.c
core_sources += parser/mistakes.c
core_sources += parser/operand.c parser/operand.h
core_sources += parser/operand_cache.c
core_sources += parser/parse.c parser/parse.h
core_sources += parser/reader.h
core_sources += parser/recording.c parser/recording.h
core_sources += parser/statement.c
core_sources += parser/text_table.c parser/text_table.h
core_sources += parser/value.c parser/value.h

include parser/directives/local.mk

AM_YFLAGS = -Wno-yacc
