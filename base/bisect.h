/* Binary search for a boundary, which bsearch cannot find. */
#ifndef BASE_BISECT_H
#define BASE_BISECT_H

#include <stdint.h>

/* Moves `low` up to the first index below `end` at which `is_before` is false, or else to `end`.
 * `is_before` is an expression in `index`, and is true for a prefix of the range. */
#define BISECT(low, end, index, is_before)                                                                   \
    do {                                                                                                     \
        for (uint32_t bisect_high = (end); (low) < bisect_high;) {                                           \
            const uint32_t index = (low) + (bisect_high - (low)) / 2;                                        \
            if (is_before)                                                                                   \
                (low) = index + 1;                                                                           \
            else                                                                                             \
                bisect_high = index;                                                                         \
        }                                                                                                    \
    } while (0)

#endif
