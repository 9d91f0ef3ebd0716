core_sources += isa/argument.h
core_sources += isa/arguments.c
core_sources += isa/buffer_format_codecs.c
core_sources += isa/build.c
core_sources += isa/call.h
core_sources += isa/codec.c isa/codec.h
core_sources += isa/constant.c
core_sources += isa/decode.c isa/decode.h
core_sources += isa/dpp_codecs.c
core_sources += isa/dual_codecs.c
core_sources += isa/effects/abi.c isa/effects/abi.h
core_sources += isa/encode.c
core_sources += isa/explain.h isa/explain_arguments.c isa/explain_mnemonic.c
core_sources += isa/export_codecs.c
core_sources += isa/float.c isa/float.h
core_sources += isa/footprint.h
core_sources += isa/form.h
core_sources += isa/hazards.c isa/hazards.h
core_sources += isa/image.c isa/image.h
core_sources += isa/image_codecs.c
core_sources += isa/isa.h
core_sources += isa/lookup.c
core_sources += isa/matrix_codecs.c
core_sources += isa/meaning.c isa/meaning.h
core_sources += isa/memory_codecs.c
core_sources += isa/number_codecs.c
core_sources += isa/operands.c isa/operands.h
core_sources += isa/pending.c
core_sources += isa/print.c
core_sources += isa/pseudo_codecs.c
core_sources += isa/register.c isa/register.h
core_sources += isa/register_codecs.c
core_sources += isa/roles.c
core_sources += isa/scalar_codecs.c
core_sources += isa/share_codecs.c
core_sources += isa/source_codecs.c
core_sources += isa/suspect.h isa/suspect_checks.c isa/suspect_numbers.c
core_sources += isa/tables.c isa/tables.h
core_sources += isa/target.c isa/target.h
core_sources += isa/vector_checks.c
core_sources += isa/vector_codecs.c
core_sources += isa/wait_codecs.c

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
ISA_TABLES += $(srcdir)/isa/table/counterparts.isa

ISA_GENERATOR = $(addprefix $(srcdir)/isa/generator/,emit.py forms.py generate.py layout.py model.py read.py)

# Like the scanner and the grammar, the generated tables are distributed, so a tarball needs no Python.
isa/tables.c: $(ISA_TABLES) $(ISA_GENERATOR)
	@$(MKDIR_P) isa
	$(AM_V_GEN)$(PYTHON) -B $(srcdir)/isa/generator/generate.py isa $(ISA_TABLES)
isa/tables.h: isa/tables.c ;

BUILT_SOURCES += isa/tables.h
MAINTAINERCLEANFILES += isa/tables.c isa/tables.h
EXTRA_DIST += $(ISA_TABLES) $(ISA_GENERATOR) isa/table/README.md
