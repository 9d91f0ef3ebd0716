/* Small, valid binary files of each kind that gfxas reads, made without other tools. */
#ifndef TESTS_SAMPLES_H
#define TESTS_SAMPLES_H

#include "lib/pipeline.h"

struct buffer sample_assembled(struct job *job, const char *source, struct target_request target,
                               enum output_kind output);
/* A kernel with calls, data and metadata. */
struct buffer sample_kernel(struct job *job, const char *processor, enum output_kind output);
struct buffer sample_pal(struct job *job);

/* An empty entry for the host, then `object` under the ID "hipv4-amdgcn-amd-amdhsa--TARGET". */
struct buffer sample_bundle(struct buffer object, const char *target);
struct buffer sample_compressed(struct buffer bundle, unsigned version, enum compression method);
/* An x86-64 object with these contents in `.hip_fatbin`. */
struct buffer sample_host(struct job *job, struct buffer fatbin);
struct buffer sample_host_section(struct job *job, const char *name, struct buffer contents);
struct buffer sample_windows_program(struct buffer fatbin);
/* For gfx906. */
struct buffer sample_offload_binary(struct buffer object);
struct buffer sample_archive(struct buffer member);

#endif
