ISA_TABLES = $(srcdir)/isa/table/processors.isa
ISA_TABLES += $(srcdir)/isa/table/common.isa
ISA_TABLES += $(srcdir)/isa/table/pseudo.isa
ISA_TABLES += $(srcdir)/isa/table/vector_formats.isa
ISA_TABLES += $(srcdir)/isa/table/vector_unary.isa
ISA_TABLES += $(srcdir)/isa/table/vector_binary.isa
ISA_TABLES += $(srcdir)/isa/table/vector_ternary.isa
ISA_TABLES += $(srcdir)/isa/table/vector_compare.isa
ISA_TABLES += $(srcdir)/isa/table/vector_narrow.isa
ISA_TABLES += $(srcdir)/isa/table/memory.isa
ISA_TABLES += $(srcdir)/isa/table/buffer.isa
ISA_TABLES += $(srcdir)/isa/table/flat.isa
ISA_TABLES += $(srcdir)/isa/table/image_formats.isa
ISA_TABLES += $(srcdir)/isa/table/image.isa
ISA_TABLES += $(srcdir)/isa/table/packed.isa
ISA_TABLES += $(srcdir)/isa/table/matrix.isa
ISA_TABLES += $(srcdir)/isa/table/dual.isa
ISA_TABLES += $(srcdir)/isa/table/interpolation.isa
ISA_TABLES += $(srcdir)/isa/table/export.isa
ISA_TABLES += $(srcdir)/isa/table/scalar.isa
ISA_TABLES += $(srcdir)/isa/table/scalar_control.isa
ISA_TABLES += $(srcdir)/isa/table/scalar_memory.isa
ISA_TABLES += $(srcdir)/isa/table/data_share.isa

ISA_GENERATOR = $(addprefix $(srcdir)/isa/generator/,emit.py forms.py generate.py layout.py model.py read.py)

# Like the scanner and the grammar, the generated tables are distributed, so a tarball needs no Python.
isa/tables.c: $(ISA_TABLES) $(ISA_GENERATOR)
	@$(MKDIR_P) isa
	$(AM_V_GEN)$(PYTHON) -B $(srcdir)/isa/generator/generate.py isa $(ISA_TABLES)
isa/tables.h: isa/tables.c ;

BUILT_SOURCES += isa/tables.h
MAINTAINERCLEANFILES += isa/tables.c isa/tables.h
EXTRA_DIST += $(ISA_TABLES) $(ISA_GENERATOR) isa/table/README.md

libcore_a_SOURCES += isa/tables.c isa/tables.h
libcore_a_SOURCES += isa/argument.h
libcore_a_SOURCES += isa/arguments.c
libcore_a_SOURCES += isa/build.c
libcore_a_SOURCES += isa/codec.c isa/codec.h
libcore_a_SOURCES += isa/constant.c
libcore_a_SOURCES += isa/encode.c
libcore_a_SOURCES += isa/explain.c
libcore_a_SOURCES += isa/float.c isa/float.h
libcore_a_SOURCES += isa/form.h
libcore_a_SOURCES += isa/isa.h
libcore_a_SOURCES += isa/lookup.c
libcore_a_SOURCES += isa/memory_codecs.c
libcore_a_SOURCES += isa/buffer_format_codecs.c
libcore_a_SOURCES += isa/image.c isa/image.h
libcore_a_SOURCES += isa/image_codecs.c
libcore_a_SOURCES += isa/number_codecs.c
libcore_a_SOURCES += isa/pending.c
libcore_a_SOURCES += isa/print.c
libcore_a_SOURCES += isa/register.c isa/register.h
libcore_a_SOURCES += isa/register_codecs.c
libcore_a_SOURCES += isa/source_codecs.c
libcore_a_SOURCES += isa/target.c isa/target.h
libcore_a_SOURCES += isa/dpp_codecs.c
libcore_a_SOURCES += isa/dual_codecs.c
libcore_a_SOURCES += isa/export_codecs.c
libcore_a_SOURCES += isa/matrix_codecs.c
libcore_a_SOURCES += isa/vector_codecs.c
libcore_a_SOURCES += isa/vector_checks.c
libcore_a_SOURCES += isa/call.h
libcore_a_SOURCES += isa/scalar_codecs.c
libcore_a_SOURCES += isa/share_codecs.c
libcore_a_SOURCES += isa/wait_codecs.c
libcore_a_SOURCES += isa/decode.c isa/decode.h
libcore_a_SOURCES += isa/operands.c isa/operands.h
libcore_a_SOURCES += isa/meaning.c isa/meaning.h
libcore_a_SOURCES += isa/hazards.c isa/hazards.h
libcore_a_SOURCES += isa/roles.c
libcore_a_SOURCES += isa/pseudo_codecs.c
