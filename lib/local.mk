core_sources += lib/allowances.c lib/allowances.h
core_sources += lib/bare.c lib/bare.h
core_sources += lib/binary.c lib/binary.h
core_sources += lib/bundling.c lib/bundling.h
core_sources += lib/callees.c lib/callees.h
core_sources += lib/explain.c lib/explain.h
core_sources += lib/guard.c
core_sources += lib/hover.c
core_sources += lib/inspect.c lib/inspect.h
core_sources += lib/link_inputs.c lib/link_inputs.h
core_sources += lib/lookup.c lib/lookup.h
core_sources += lib/npy.c lib/npy.h
core_sources += lib/pipeline.c lib/pipeline.h
core_sources += lib/run.c lib/run.h
core_sources += lib/sarif.c lib/sarif.h
core_sources += lib/target.c lib/target.h
core_sources += lib/vocabulary.c lib/vocabulary.h

include lib/api/local.mk
