/* NumPy's .npy files. */
#ifndef LIB_NPY_H
#define LIB_NPY_H

#include "base/job.h"
#include "sim/numbers.h"

enum { MAX_ARRAY_DIMENSIONS = 64 };

struct array {
    uint8_t *bytes; /* little-endian */
    size_t size;
    const struct number_type *type; /* u8 for elements that have none, such as complex numbers */

    /* As the file describes them. */
    char kind;
    uint32_t element_size;
    bool is_big_endian;
    unsigned dimensions;
    uint64_t shape[MAX_ARRAY_DIMENSIONS];
};

/* Of one dimension, over these bytes. */
struct array plain_array(const struct number_type *type, uint8_t *bytes, size_t size);

bool is_npy(const void *data, size_t size);
/* The array's bytes are a copy. Reports what is wrong with the file. */
bool npy_read(struct job *job, const char *path, const void *data, size_t size, struct array *array);
/* In format 1.0. */
void npy_write(const struct array *array, struct buffer *out);

#endif
