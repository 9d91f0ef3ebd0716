"""The sources that are measured. Each is made from a fixed seed, so runs can be compared."""
import functools
import random
import re
import subprocess
from pathlib import Path

TRIPLE = "amdgcn-amd-amdhsa"
PROCESSOR = "gfx1100"

STATEMENTS = (
    "f{a} = f{b} * f{c} + {n}.25f;",
    "f{a} = f{b} / (f{c} + in[i{a} & 1023]);",
    "f{a} = __builtin_sqrtf(f{b}) - (float)i{c};",
    "f{a} = (float)((double)f{b} * {n}.1 + (double)f{c});",
    "f{a} += f{b} < f{c} ? f{b} : -f{a};",
    "i{a} = (i{b} << 3) ^ (i{c} * {n}u) ^ (unsigned)f{a};",
    "i{a} += (unsigned)((unsigned long)i{b} * i{c} >> 29);",
    "if (f{a} > f{b}) {{ out[i{c}] = f{a}; f{b} += in[{n}]; }}",
    "for (unsigned k = 0; k < (i{b} & 7); k++) f{a} += in[k + {n}] * f{c};",
)

MACRO_HEAVY = """\
.set accumulator, 32
.set tile_a, 8
.set tile_b, 16
.macro multiply_add row, column
  .set sum, accumulator + \\row * 8 + \\column
  v_fmac_f32 v[sum], v[tile_a + \\row], v[tile_b + \\column]
.endm
.macro load_tile first:req, step, stride=32
  ds_load_b128 v[\\first:\\first + 3], v0 offset:(\\step % 512) * \\stride
.endm
.set step, 0
.rept 2500
  .irp row, 0, 1, 2, 3, 4, 5, 6, 7
    .irpc column, 01234567
      multiply_add \\row, \\column
    .endr
    .if \\row == 3
      load_tile tile_a, step, stride=64
    .elseif \\row == 7
      load_tile tile_b, step
      s_waitcnt lgkmcnt(0)
    .endif
  .endr
  .set step, step + 1
.endr
s_endpgm
"""


def compile_to_assembly(source: str, language: str) -> str:
    command = ["clang-22", "-x", language, f"--target={TRIPLE}", f"-mcpu={PROCESSOR}", "-nogpulib", "-O2",
               "-mcode-object-version=5", "-S", "-o", "-", "-"]
    return subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout


def random_function(name: str, choices: random.Random) -> str:
    """C with a mix of arithmetic, memory accesses and divergent control flow."""
    lines = ["typedef __attribute__((address_space(1))) float global_float;",
             f"float {name}(global_float *in, global_float *out, float f0, float f1, unsigned i0, unsigned i1) {{",
             "float f2 = in[0], f3 = in[1]; unsigned i2 = i0 + 1, i3 = i1 + 2;"]
    for _ in range(40):
        a, b, c = choices.sample(range(4), 3)
        lines.append(choices.choice(STATEMENTS).format(a=a, b=b, c=c, n=choices.randrange(1000)))
    return "\n".join([*lines, "return f0 + f1 + f2 + f3 + (float)(i0 ^ i1 ^ i2 ^ i3); }"])


@functools.cache
def compiled_functions() -> str:
    """Without the parts that a file may have only once."""
    choices = random.Random(1)
    text = compile_to_assembly("\n".join(random_function(f"work{n}", choices) for n in range(40)), "c")
    return re.sub(r"^\s*\.set amdgpu\..*\n", "", text[:text.index("\t.amdgpu_metadata")], flags=re.M)


def write(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def renamed_copy(n: int) -> str:
    return re.sub(r"(\bwork|\.LBB|\.Lfunc_end)(?=\d)", rf"\g<1>{n}_", compiled_functions())


def compiler_output(directory: Path, copies: int) -> Path:
    """Compiling is slow, so one module is repeated under new names."""
    return write(directory / f"compiled-{copies}.s", "".join(map(renamed_copy, range(copies))))


def varied_compiler_output(directory: Path, copies: int) -> Path:
    """Each copy has other VGPRs, so that it repeats no more lines than another module would."""
    def moved(n: int) -> str:
        def move(operand: re.Match[str]) -> str:
            return re.sub(r"\d+", lambda number: str(int(number[0]) + 8 * n), operand[0])
        return re.sub(r"\bv(\d+\b|\[\d+:\d+)", move, renamed_copy(n))
    return write(directory / "varied.s", "".join(map(moved, range(copies))))


def macro_heavy(directory: Path) -> Path:
    """An unrolled matrix product, as generators write them."""
    return write(directory / "macros.s", MACRO_HEAVY)


def small_kernel(directory: Path) -> Path:
    source = """kernel void saxpy(global float *y, global const float *x, float a, uint n) {
        uint i = __builtin_amdgcn_workgroup_id_x() * 256 + __builtin_amdgcn_workitem_id_x();
        if (i < n) y[i] += a * x[i];
    }"""
    return write(directory / "kernel.s", compile_to_assembly(source, "cl"))
