/* The library gives back what it takes, whichever allocation fails. This program defines malloc and its kin,
 * so it sees those of libelf, libyaml, zlib and zstd too. */
#include <errno.h>
#include <stdlib.h>

#include "tests/library_tour.h"
#include "tests/suite.h"

/* ---- The allocator, in front of a sanitizer's or else glibc's ---- */

/* NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name) */
void *__interceptor_realloc(void *block, size_t size) __attribute__((weak));
void __interceptor_free(void *block) __attribute__((weak));
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

/* It is called before a sanitizer is ready, and from shared libraries. */
#define BARE __attribute__((no_sanitize("address", "thread", "undefined")))
#define ALLOCATOR BARE __attribute__((visibility("default")))

enum { MOST_BLOCKS = 1 << 14 };

static struct {
    bool watching;
    long calls, failing_call; /* from 1; 0 for none */
    bool stays_failed;
    struct {
        void *address;
        size_t size;
    } blocks[MOST_BLOCKS];
    size_t block_count, bytes;
} heap;

BARE static void forget(const void *block)
{
    for (size_t index = heap.block_count; index--;) {
        if (heap.blocks[index].address == block) {
            heap.bytes -= heap.blocks[index].size;
            heap.blocks[index] = heap.blocks[--heap.block_count];
            return;
        }
    }
}

BARE static void *reallocate(void *block, size_t size)
{
    if (heap.watching && ++heap.calls == heap.failing_call) {
        heap.failing_call += heap.stays_failed;
        errno = ENOMEM;
        return NULL;
    }
    forget(block);
    void *moved = (__interceptor_realloc ? __interceptor_realloc : __libc_realloc)(block, size);
    if (heap.watching && moved) {
        if (heap.block_count == MOST_BLOCKS)
            abort();
        heap.blocks[heap.block_count].address = moved;
        heap.blocks[heap.block_count++].size = size;
        heap.bytes += size;
    }
    return moved;
}

ALLOCATOR void *realloc(void *block, size_t size)
{
    return reallocate(block, size);
}

ALLOCATOR void *malloc(size_t size)
{
    return reallocate(NULL, size);
}

ALLOCATOR void *calloc(size_t count, size_t size)
{
    volatile char *block = reallocate(NULL, count * size);
    for (size_t index = 0; block && index < count * size; index++)
        block[index] = 0;
    return (void *)block;
}

ALLOCATOR void free(void *block)
{
    forget(block);
    (__interceptor_free ? __interceptor_free : __libc_free)(block);
}
/* NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name) */

/* ---- The tests. Check allocates, so they assert only while the heap is not watched. ---- */

static struct job job;
static struct tour_stop stops[TOUR_STOPS];

static void set_up(void)
{
    job_init(&job);
    tour_plan(&job, stops);
}

static void tear_down(void)
{
    arena_reset(&job.arena);
}

static bool is_as_planned(gfxas *handle, const struct tour_stop *stop, gfxas_status status)
{
    return status == stop->status && tour_digest(handle) == stop->digest;
}

/* Returns false if the stop makes fewer calls than that. After a lasting failure the job is tried again. */
static bool fail_call(int stop_index, long call, bool stays_failed)
{
    const struct tour_stop *stop = &stops[stop_index];
    heap.calls = 0;
    heap.failing_call = call;
    heap.stays_failed = stays_failed;
    heap.watching = true;
    gfxas *handle = gfxas_new();
    const gfxas_status status = tour_visit(handle, stop);
    const bool reached = heap.calls >= call;
    /* Some callers, such as qsort, can do without. */
    const bool honest = status == GFXAS_OUT_OF_MEMORY
                            ? !gfxas_output(handle) && !gfxas_diagnostic_count(handle)
                            : is_as_planned(handle, stop, status);
    heap.failing_call = 0;
    heap.watching = false;
    ck_assert_msg(honest, "stop %d, call %ld: status %d, %s", stop_index, call, status,
                  gfxas_diagnostic_count(handle) ? gfxas_diagnostic_at(handle, 0)->message : "no diagnostic");

    heap.watching = true;
    const bool recovers = !handle || !stays_failed || is_as_planned(handle, stop, tour_visit(handle, stop));
    gfxas_free(handle);
    heap.watching = false;
    ck_assert_msg(recovers, "stop %d, call %ld: the handle does not recover", stop_index, call);
    ck_assert_msg(!heap.block_count, "stop %d, call %ld: %zu bytes leak", stop_index, call, heap.bytes);
    return reached;
}

START_TEST(any_allocation_may_fail)
{
    long call = 1;
    for (; fail_call(_i, call, false); call++) {
        if (call < 32 || call % 16 == 0) /* under ASan there are thousands */
            fail_call(_i, call, true);
    }
    ck_assert_int_gt(call, 5);
}
END_TEST

START_TEST(a_reused_handle_does_not_grow)
{
    static const char source[] = "v_mov_b32 v0, COUNT";
    size_t bytes[2], successes = 0;
    heap.watching = true;
    gfxas *handle = gfxas_new();
    for (int half = 0; half < 2; half++) {
        for (int kernel = 0; kernel < 1000; kernel++) {
            gfxas_set_processor(handle, kernel % 2 ? "gfx1100" : "gfx90a:xnack-");
            gfxas_set_symbol(handle, "COUNT", kernel);
            gfxas_set_warning(handle, "user-warning", kernel % 2);
            gfxas_add_input(handle, "kernel.s", source, strlen(source));
            successes += gfxas_link(handle) == GFXAS_OK;
        }
        for (int index = 0; index < TOUR_STOPS; index++)
            tour_visit(handle, &stops[index]);
        bytes[half] = heap.bytes;
    }
    gfxas_free(handle);
    heap.watching = false;
    ck_assert_uint_eq(successes, 2000);
    ck_assert_uint_gt(bytes[0], 0);
    ck_assert_uint_eq(bytes[1], bytes[0]);
    ck_assert_uint_eq(heap.block_count, 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("library_memory");
    TCase *tests = tcase_create("memory");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, any_allocation_may_fail, 0, TOUR_STOPS);
    tcase_add_test(tests, a_reused_handle_does_not_grow);
    suite_add_tcase(suite, tests);
    return suite;
}
