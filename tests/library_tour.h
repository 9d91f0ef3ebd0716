/* Jobs of every kind through gfxas.h, sound and faulty, for tests that repeat them under hard conditions. */
#ifndef TESTS_LIBRARY_TOUR_H
#define TESTS_LIBRARY_TOUR_H

#include "base/buffer.h"
#include "base/job.h"
#include "include/gfxas.h"

enum { TOUR_STOPS = 12 };

struct tour_stop {
    gfxas_status (*job)(gfxas *handle);
    gfxas_status status;
    struct buffer inputs[2]; /* the second may be empty */
    uint32_t digest;         /* of the results on a fresh handle */
};

/* Fills TOUR_STOPS stops, with memory from `job`. */
void tour_plan(struct job *job, struct tour_stop *stops);

/* Neither of these asserts or allocates by itself. */
gfxas_status tour_visit(gfxas *handle, const struct tour_stop *stop);
uint32_t tour_digest(const gfxas *handle);

#endif
