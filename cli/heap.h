#ifndef CLI_HEAP_H
#define CLI_HEAP_H

/* For the start of the program. A library leaves the heap to its host. */
void prepare_heap(void);

#endif
