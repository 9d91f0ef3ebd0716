/* An arena maps its largest blocks on huge pages, and has the others from malloc. Faults on the small pages
 * of those took a tenth of the time for a library's kernel, or for `dis`. */
#define _GNU_SOURCE /* NOLINT: for madvise */
#include "cli/heap.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/arena.h"
#include "base/round.h"

/* A small job stays within the small pages, and so does not pay for clearing a huge one. */
enum { ON_SMALL_PAGES = 384 << 10, ON_HUGE_PAGES = 12 * HUGE_PAGE, ROOM = ON_HUGE_PAGES + 2 * HUGE_PAGE };

/* The room below the small pages is taken and never touched. */
static char *volatile passed_over;

void prepare_heap(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, ROOM + HUGE_PAGE);
    mallopt(M_TRIM_THRESHOLD, ROOM + HUGE_PAGE);
    char *room = malloc(ROOM);
    if (!room)
        return;
    const size_t boundary = round_up((uintptr_t)room + ON_SMALL_PAGES + 1, HUGE_PAGE) - (uintptr_t)room;
    madvise(room + boundary, ON_HUGE_PAGES, MADV_HUGEPAGE);
    passed_over = realloc(room, boundary - ON_SMALL_PAGES);
#endif
}
