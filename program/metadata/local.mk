core_sources += program/metadata/metadata.c program/metadata/metadata.h
core_sources += program/metadata/metadata_note.c
core_sources += program/metadata/metadata_pal.c
core_sources += program/metadata/metadata_schema.c
core_sources += program/metadata/metadata_unpack.c
core_sources += program/metadata/metadata_yaml.c
