/* How DPP and `ds_swizzle_b32` write down which lane each lane reads. */
#ifndef ISA_CODECS_LANE_PATTERNS_H
#define ISA_CODECS_LANE_PATTERNS_H

enum { QUAD_LANES = 4, QUAD_BITS = 2, QUAD_FIELD = 0xff, DPP8_LANES = 8, DPP8_BITS = 3, ROW_LANES = 16 };

/* The top bits of a swizzle's offset choose the mode. Below QUAD_MODE, a lane reads from
 * `(lane & keep | set) ^ flip`. */
enum { QUAD_MODE = 0x8000, ROTATE_MODE = 0xc000, FFT_MODE = 0xe000 };
enum { LANE_BITS = 5, LANES = 1 << LANE_BITS, LAST_LANE = LANES - 1, DIRECTION_SHIFT = 10 };

#endif
