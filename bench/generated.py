"""Sources as generators write them. Each is made from a fixed seed."""
import random
import re
import subprocess
from pathlib import Path

import inputs

REGISTERS = {"vSum": 0, "vTileA": 128, "vTileB": 160, "vFetched": 192, "vAddress": 224, "sBuffer": 8, "sStride": 16}
LINES = 200_000


def named_gemm(directory: Path) -> Path:
    """Unrolled in the text, with a name and a sum for each register, and a comment on each line."""
    choices = random.Random(1)

    def some(name: str, size: int, count: int) -> str:
        first = f"{name}+{size * choices.randrange(count)}"
        return f"{name[0]}[{first}]" if size == 1 else f"{name[0]}[{first}:{first}+{size - 1}]"

    def statement(number: int) -> str:
        sums = some("vSum", 8, 16)
        return choices.choice((
            *[f"v_wmma_f32_16x16x16_f16 {sums}, {some('vTileA', 8, 4)}, {some('vTileB', 8, 4)}, {sums}"] * 3,
            f"ds_load_b128 {some('vTileA', 4, 16)}, v[vAddress] offset:{16 * choices.randrange(4096)}",
            f"ds_store_b64 v[vAddress+1], {some('vFetched', 2, 16)} offset:{8 * choices.randrange(8192)}",
            f"buffer_load_b128 {some('vFetched', 4, 8)}, {some('vAddress', 1, 16)}, s[sBuffer:sBuffer+3], 0 offen",
            f"v_fmac_f32 {some('vSum', 1, 128)}, {some('sStride', 1, 4)}, {some('vFetched', 1, 32)}",
            f"s_add_u32 s[sBuffer], s[sBuffer], {some('sStride', 1, 4)}",
            f"s_waitcnt vmcnt({choices.randrange(16)})")).ljust(60) + f" // step {number}\n"

    names = "".join(f".set {name}, {first}\n" for name, first in REGISTERS.items())
    return inputs.write(directory / "gemm.s", names + "".join(map(statement, range(LINES))))


def as_kernel(source: Path) -> Path:
    """A kernel's checks need a record of each line. Its descriptor comes first, as Tensile's does."""
    head = """.rodata
.p2align 6
.amdhsa_kernel gemm
  .amdhsa_next_free_vgpr 256
  .amdhsa_next_free_sgpr 96
  .amdhsa_wavefront_size32 1
.end_amdhsa_kernel
.text
.globl gemm
.p2align 8
.type gemm, @function
gemm:
"""
    return inputs.write(source.with_name("kernel.s"), head + source.read_text() + "s_endpgm\n")


def words(source: Path, gfxas: Path) -> Path:
    """Its machine code, frozen as one `.long` for each line."""
    command = [str(gfxas), f"-mcpu={inputs.PROCESSOR}", "-show-encoding", str(source)]
    listing = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    encodings = re.findall(r"encoding: \[([0-9a-fx,]*)\]", listing)
    code = bytes(int(byte, 16) for encoding in encodings for byte in encoding.split(","))
    lines = (f".long 0x{int.from_bytes(code[at:at + 4], 'little'):08x}\n" for at in range(0, len(code), 4))
    return inputs.write(source.with_name("words.s"), "".join(lines))


def distinct_lines(directory: Path) -> Path:
    """The compiler's instructions, each moved to other VGPRs until no line is like another."""
    found = sorted(set(re.findall(r"^\t(?:v|global)_.*\n", inputs.compiled_functions(), flags=re.M)))
    choices = random.Random(1)
    lines: dict[str, None] = {}

    def moved(register: re.Match[str]) -> str:
        step = 4 * choices.randrange(48)  # which keeps the banks of dual instructions
        return re.sub(r"\d+", lambda number: str(int(number[0]) + step), register[0])

    while len(lines) < LINES:
        lines[re.sub(r"\bv(\d+\b(?!\.)|\[\d+:\d+\])", moved, choices.choice(found))] = None
    return inputs.write(directory / "distinct.s", "".join(lines))
