core_sources += program/metadata/metadata.c program/metadata/metadata.h
core_sources += program/metadata/note.c
core_sources += program/metadata/pal.c
core_sources += program/metadata/schema.c
core_sources += program/metadata/unpack.c
core_sources += program/metadata/yaml.c
