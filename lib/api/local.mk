core_sources += lib/api/handle.c lib/api/handle.h
core_sources += lib/api/jobs.c
core_sources += lib/api/launch.c
