"""Single large functions for the linter. They are correct, and save, narrow and restore exec as compilers do."""
from typing import Callable, Iterable

# Every saved mask of a nest lives in a lane of a VGPR from this one on, because there are too few SGPRs.
FIRST_SPILL_VGPR = 32
SPILL_VGPRS = 4
WAVE_SIZE = 32

Loop = Callable[[str, int], tuple[list[str], list[str]]]

ARITHMETIC = ["v_mul_f32 v2, v2, v3", "v_add_f32 v3, v2, v0", "v_fmac_f32 v2, v3, v1", "v_max_f32 v3, v3, v1"]
STORE = ["global_store_b32 v4, v2, s[0:1]"]
SAMPLE = ["image_sample v[2:3], v[2:3], s[0:7], s[8:11] dmask:0x3 dim:SQ_RSRC_IMG_2D", "s_waitcnt vmcnt(0)"]
EXACT_STORE = ["s_and_saveexec_b32 s22, s20", *STORE, "s_mov_b32 exec_lo, s22"]
SCAN = ["s_or_saveexec_b32 s23, -1", "v_cndmask_b32 v8, 0, v2, s23", "v_add_f32_dpp v8, v8, v8 row_shr:1",
        "s_mov_b32 exec_lo, s23", "v_mov_b32 v3, v8"]


def if_else(name: str, first: list[str], second: list[str]) -> list[str]:
    """Four blocks."""
    return ["v_cmp_lt_f32 vcc_lo, v0, v2", "s_and_saveexec_b32 s24, vcc_lo", "s_xor_b32 s24, exec_lo, s24",
            f"s_cbranch_execz .Lelse{name}", *first, f".Lelse{name}:", "s_and_not1_saveexec_b32 s24, s24",
            f"s_cbranch_execz .Lend{name}", *second, f".Lend{name}:", "s_or_b32 exec_lo, exec_lo, s24"]


def masked(body: list[str]) -> list[str]:
    return ["v_cmp_lt_f32 vcc_lo, v0, v2", "s_and_saveexec_b32 s24, vcc_lo", *body, "s_or_b32 exec_lo, exec_lo, s24"]


def spill_lane(index: int) -> tuple[str, int]:
    return f"v{FIRST_SPILL_VGPR + index // WAVE_SIZE}", index % WAVE_SIZE


def whole_wave(line: str) -> list[str]:
    return ["s_or_saveexec_b32 s26, -1", line, "s_mov_b32 exec_lo, s26"]


def put_in_lane(index: int) -> list[str]:
    home, lane = spill_lane(index)
    return [f"v_writelane_b32 {home}, s25, {lane}"]


def take_from_lane(index: int) -> list[str]:
    home, lane = spill_lane(index)
    return [f"v_readlane_b32 s25, {home}, {lane}"]


def put_on_stack(index: int) -> list[str]:
    """By way of a lane, as `llc -O0` does."""
    slot, lane = divmod(index, WAVE_SIZE)
    home = f"v{FIRST_SPILL_VGPR + slot % SPILL_VGPRS}"
    return [f"v_writelane_b32 {home}, s25, {lane}",
            *whole_wave(f"scratch_store_b32 off, {home}, off offset:{4 * slot}")]


def take_from_stack(index: int) -> list[str]:
    slot, lane = divmod(index, WAVE_SIZE)
    home = f"v{FIRST_SPILL_VGPR + slot % SPILL_VGPRS}"
    return [*whole_wave(f"scratch_load_b32 {home}, off, off offset:{4 * slot}"), "s_waitcnt vmcnt(0)",
            f"v_readlane_b32 s25, {home}, {lane}"]


def break_loop(label: str, put: list[str], take: list[str]) -> tuple[list[str], list[str]]:
    """The head and the tail of a divergent loop with a break mask."""
    return (["s_mov_b32 s25, 0", f"{label}:", *put, *ARITHMETIC],
            [*take, "v_cmp_lt_f32 vcc_lo, v0, v2", "s_or_b32 s25, vcc_lo, s25", "s_and_not1_b32 exec_lo, exec_lo, s25",
             f"s_cbranch_execnz {label}", "s_or_b32 exec_lo, exec_lo, s25"])


def loop_in_lanes(label: str, level: int) -> tuple[list[str], list[str]]:
    return break_loop(label, put_in_lane(level), take_from_lane(level))


def loop_on_stack(label: str, level: int) -> tuple[list[str], list[str]]:
    return break_loop(label, put_on_stack(level), take_from_stack(level))


def loop_saving_exec(label: str, level: int) -> tuple[list[str], list[str]]:
    return (["s_mov_b32 s25, exec_lo", *put_in_lane(level), f"{label}:", *ARITHMETIC],
            ["v_cmp_lt_f32 vcc_lo, v0, v2", "s_and_b32 exec_lo, exec_lo, vcc_lo", f"s_cbranch_execnz {label}",
             *take_from_lane(level), "s_mov_b32 exec_lo, s25"])


def loop_nest(name: str, depth: int, body: list[str], loop: Loop) -> list[str]:
    loops = [loop(f".Lloop{name}_{level}", level) for level in range(depth)]
    return [*(line for head, _ in loops for line in head), *body, *(line for _, tail in loops[::-1] for line in tail)]


def unoptimised_branch(index: int) -> list[str]:
    """Its mask has a lane of its own, and its result a stack slot."""
    return ["s_mov_b32 s25, exec_lo", *put_on_stack(index),
            f"s_movk_i32 s27, {4096 + 4 * index}", "scratch_store_b32 off, v2, s27",
            "v_cmp_lt_f32 vcc_lo, v0, v2", "s_and_b32 exec_lo, exec_lo, vcc_lo", f"s_cbranch_execz .Lend{index}",
            *ARITHMETIC, "scratch_store_b32 off, v2, s27", f".Lend{index}:", *take_from_stack(index),
            "s_or_b32 exec_lo, exec_lo, s25", "scratch_load_b32 v2, off, s27", "s_waitcnt vmcnt(0)", *STORE]


def unoptimised(instructions: int) -> list[str]:
    return [line for index in range(instructions // len(unoptimised_branch(0))) for line in unoptimised_branch(index)]


def function(lines: Iterable[str]) -> str:
    return "\n".join([".type main,@function", "main:", *lines, "s_endpgm", ""])


def pixel_shader(lines: Iterable[str]) -> str:
    return function(["s_mov_b32 s20, exec_lo", "s_wqm_b32 exec_lo, exec_lo", *lines, *SAMPLE,
                     "s_and_b32 exec_lo, exec_lo, s20", "exp mrt0 v2, v3, v2, v3 done"])


def repeated(unit: list[str], instructions: int) -> list[str]:
    return unit * (instructions // len(unit))


def branches(blocks: int, first: list[str], second: list[str]) -> list[str]:
    return [line for n in range(blocks // 4) for line in if_else(str(n), first, second)]


def nests(depth: int, body: list[str], loop: Loop = loop_in_lanes) -> list[str]:
    """Several, so that the small size takes long enough to measure."""
    return [line for n in range(10) for line in loop_nest(str(n), depth, body, loop)]


# Each shape has its full size, and makes a function of a given size.
SHAPES: dict[str, tuple[int, Callable[[int], str]]] = {
    "instructions": (100_000, lambda size: function(repeated(masked(ARITHMETIC * 3 + STORE), size))),
    "instructions with WQM": (100_000, lambda size: pixel_shader(repeated(masked(ARITHMETIC + EXACT_STORE) + SAMPLE,
                                                                          size))),
    "instructions with WWM": (100_000, lambda size: function(repeated(masked(ARITHMETIC + SCAN + STORE), size))),
    "unoptimised instructions": (100_000, lambda size: function(unoptimised(size))),
    "blocks": (10_000, lambda size: function(branches(size, ARITHMETIC, STORE))),
    "blocks with WQM": (10_000, lambda size: pixel_shader(branches(size, ARITHMETIC + SAMPLE, EXACT_STORE))),
    "blocks with WWM": (10_000, lambda size: function(branches(size, ARITHMETIC + SCAN, STORE))),
    "nested loops": (100, lambda size: function(nests(size, STORE))),
    "nested loops with WQM": (100, lambda size: pixel_shader(nests(size, SAMPLE + EXACT_STORE))),
    "nested loops with WWM": (100, lambda size: function(nests(size, SCAN + STORE))),
    "nested loops that save exec": (100, lambda size: function(nests(size, STORE, loop_saving_exec))),
    "nested loops that spill": (100, lambda size: function(nests(size, SCAN + STORE, loop_on_stack))),
}
