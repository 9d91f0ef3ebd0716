"""Single large managed functions, whose exec handling gfxas writes."""
from typing import Callable, Iterable

from divergent import ARITHMETIC, SAMPLE, STORE, repeated

COMPARE = "v_cmp_lt_f32 vcc_lo, v0, v2"
SCAN = ["p_set_inactive %sum, v2, 0", "v_add_f32_dpp %sum, %sum, %sum row_shr:1", "p_wwm v3, %sum"]
DELAYED = ["s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_2)", *ARITHMETIC]


def if_else(first: list[str], second: list[str]) -> list[str]:
    return [COMPARE, "p_if vcc_lo", *first, "p_else", *second, "p_endif"]


def loop(body: list[str]) -> list[str]:
    return ["p_loop", *body, COMPARE, "p_break vcc_lo", "p_endloop"]


def function(stage: str, lines: Iterable[str], *last: str) -> str:
    return "\n".join([".type main,@function", "main:", f".exec_begin {stage}", ".wwm_vgpr sum", *lines, *last,
                      ".exec_end", ""])


def kernel(size: int) -> str:
    """One loop round all of it, which needs long branches at full size."""
    return function("kernel", loop(repeated(if_else(DELAYED + SCAN, loop(ARITHMETIC + STORE)), size)), "s_endpgm")


def pixel_shader(size: int) -> str:
    unit = if_else(ARITHMETIC + SAMPLE + STORE, [COMPARE, "p_demote vcc_lo", *ARITHMETIC])
    return function("ps", repeated(unit, size), "exp mrt0 v2, v3, v2, v3 done", "s_endpgm")


def callable_function(size: int) -> str:
    return function("func", repeated(if_else(ARITHMETIC + SCAN, STORE), size), "s_setpc_b64 s[30:31]")


# Each shape has its full size in instructions, and makes a function of a given size.
SHAPES: dict[str, tuple[int, Callable[[int], str]]] = {
    "kernel": (100_000, kernel),
    "pixel shader": (100_000, pixel_shader),
    "callable function": (100_000, callable_function),
}
