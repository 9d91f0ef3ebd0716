/* Firmware that preloads a kernel's arguments enters it 256 bytes in, past a header that loads them for older
 * firmware. Inserted code may neither move that second entry nor be skipped by it. */
#ifndef PASSES_EDIT_PRELOAD_H
#define PASSES_EDIT_PRELOAD_H

#include "program/program.h"

/* Gives each editable function that has such an entry a label there. Comes before any code is inserted. */
bool mark_second_entries(struct program *program);
/* Reports those that have moved since. */
void check_second_entries(struct program *program);

#endif
