core_sources += isa/effects/abi.c isa/effects/abi.h
core_sources += isa/effects/footprint.h
core_sources += isa/effects/hazards.c isa/effects/hazards.h
core_sources += isa/effects/image.c isa/effects/image.h
core_sources += isa/effects/immediates.c isa/effects/immediates.h
core_sources += isa/effects/operands.c isa/effects/operands.h
core_sources += isa/effects/roles.c
