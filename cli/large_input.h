/* A large source, which need not stay in memory once it has been scanned. */
#ifndef CLI_LARGE_INPUT_H
#define CLI_LARGE_INPUT_H

#include "lib/pipeline.h"

/* False if the file is small or cannot be read so. Its memory lasts as long as the process. */
bool read_large_input(struct arena *arena, const char *path, struct file_contents *file);

#endif
