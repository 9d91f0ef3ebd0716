core_sources += isa/argument.h
core_sources += isa/arguments.c
core_sources += isa/build.c
core_sources += isa/decode.c isa/decode.h
core_sources += isa/encode.c
core_sources += isa/float.c isa/float.h
core_sources += isa/form.h
core_sources += isa/isa.h
core_sources += isa/lookup.c
core_sources += isa/patch.c
core_sources += isa/print.c
core_sources += isa/register.c isa/register.h
core_sources += isa/target.c isa/target.h

include isa/codecs/local.mk
include isa/diagnose/local.mk
include isa/effects/local.mk
include isa/semantics/local.mk

core_sources += isa/tables.c isa/tables.h

ISA_TABLES = $(srcdir)/isa/table/processors.isa
ISA_TABLES += $(srcdir)/isa/table/features.isa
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

ISA_GENERATOR = $(addprefix $(srcdir)/isa/generator/,emit.py forms.py generate.py layout.py model.py read.py signature.py)

# Like the scanner and the grammar, the generated tables are distributed, so a tarball needs no Python.
isa/tables.c: $(ISA_TABLES) $(ISA_GENERATOR)
	@$(MKDIR_P) isa
	$(AM_V_GEN)$(PYTHON) -B $(srcdir)/isa/generator/generate.py isa $(ISA_TABLES)
isa/tables.h: isa/tables.c ;

BUILT_SOURCES += isa/tables.h
MAINTAINERCLEANFILES += isa/tables.c isa/tables.h
EXTRA_DIST += $(ISA_TABLES) $(ISA_GENERATOR) isa/table/README.md
