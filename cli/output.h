/* Memory into files. A file is replaced only once its successor is complete. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "base/buffer.h"
#include "base/job.h"

/* Returns 0, or the value of errno. */
int write_all(int descriptor, const struct buffer *contents);

/* `-` is standard output. Devices and pipes are written in place, and a symbolic link stays one. Reports a
 * failure. */
bool write_output(struct job *job, const char *path, const struct buffer *contents);

struct output {
    const char *path;
    const struct buffer *contents;
    const char *model; /* a file that, if it is executable, makes this one so; or NULL */
};

/* The same for several, of which none is replaced until all are complete. An interrupt leaves no trace. */
bool write_outputs(struct job *job, const struct output *outputs, size_t count);

/* In both, `-` is the file behind the standard stream, if there is one. */
bool would_overwrite(const char *output, const char *input);
bool outputs_collide(struct arena *arena, const char *one, const char *other);

#endif
