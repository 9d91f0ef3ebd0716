/* Threads with a handle each get the results that one thread gets. Under TSan this also finds races. */
#include <pthread.h>

#include "tests/library_tour.h"
#include "tests/suite.h"

enum { THREADS = 6, ROUNDS = 4 };

struct traveller {
    pthread_t thread;
    pthread_barrier_t *start;
    const struct tour_stop *stops;
    int first_stop, matches;
};

static void *travel(void *context)
{
    struct traveller *traveller = context;
    pthread_barrier_wait(traveller->start);
    gfxas *handle = gfxas_new();
    for (int step = 0; step < ROUNDS * TOUR_STOPS; step++) {
        const struct tour_stop *stop = &traveller->stops[(traveller->first_stop + step) % TOUR_STOPS];
        traveller->matches += tour_visit(handle, stop) == stop->status && tour_digest(handle) == stop->digest;
    }
    gfxas_free(handle);
    return NULL;
}

START_TEST(threads_agree)
{
    struct job job;
    struct tour_stop stops[TOUR_STOPS];
    job_init(&job);
    tour_plan(&job, stops);

    pthread_barrier_t start;
    struct traveller travellers[THREADS];
    pthread_barrier_init(&start, NULL, THREADS);
    for (int index = 0; index < THREADS; index++) {
        travellers[index] = (struct traveller){.start = &start, .stops = stops, .first_stop = index / 2 * 4};
        ck_assert_int_eq(pthread_create(&travellers[index].thread, NULL, travel, &travellers[index]), 0);
    }
    for (int index = 0; index < THREADS; index++) {
        pthread_join(travellers[index].thread, NULL);
        ck_assert_int_eq(travellers[index].matches, ROUNDS * TOUR_STOPS);
    }
    pthread_barrier_destroy(&start);
    arena_reset(&job.arena);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("library_threads");
    TCase *tests = tcase_create("threads");
    tcase_add_test(tests, threads_agree);
    suite_add_tcase(suite, tests);
    return suite;
}
