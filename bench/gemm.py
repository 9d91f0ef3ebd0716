"""An unrolled GEMM without its waits. It prefetches through LDS, and keeps dozens of loads in flight."""
from typing import Iterator

SIZE = 100_000
PREFETCHED, STAGED, SUMS = 128, 16, 192  # the first VGPR of each


def step(number: int) -> Iterator[str]:
    """Loads a tile for the next step, multiplies the one in LDS, and stores the last step's in the other buffer."""
    now, other = number % 2, 1 - number % 2
    for part in range(8):
        first = PREFETCHED + 32 * now + 4 * part
        yield f"global_load_b128 v[{first}:{first + 3}], v0, s[0:1] offset:{16 * part}"
    yield "s_add_u32 s0, s0, 128"
    for part in range(16):
        yield f"ds_load_b128 v[{STAGED + 4 * part}:{STAGED + 4 * part + 3}], v1 offset:{8192 * now + 512 * part}"
    for a in range(4):
        for b in range(4, 8):
            left, right, total = STAGED + 8 * a, STAGED + 8 * b, SUMS + 8 * ((4 * a + b) % 8)
            sums = f"v[{total}:{total + 7}]"
            yield f"v_wmma_f32_16x16x16_f16 {sums}, v[{left}:{left + 7}], v[{right}:{right + 7}], {sums}"
    for part in range(8):
        first = PREFETCHED + 32 * other + 4 * part
        yield f"ds_store_b128 v1, v[{first}:{first + 3}] offset:{8192 * other + 512 * part}"
    yield from ("s_barrier", f"s_cmp_eq_u32 s4, {number}", f"s_cbranch_scc0 .Lstep{number}", "s_add_u32 s0, s0, s5",
                f".Lstep{number}:")


def unrolled(size: int) -> str:
    lines = [line for number in range(size // sum(":" != line[-1] for line in step(0))) for line in step(number)]
    stores = [f"global_store_b128 v0, v[{first}:{first + 3}], s[2:3]" for first in range(SUMS, SUMS + 64, 4)]
    return "\n".join([".type main,@function", "main:", *lines, *stores, "s_endpgm", ""])
