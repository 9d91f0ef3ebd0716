"""Kernels in C for `gfxas run`, each compiled for a GPU and, as scalar code, for this machine."""
import subprocess
from pathlib import Path

from measure import Command

GROUP, GROUPS, WORDS = 128, 256, 65536

# Each is the body of `float work(float *table, unsigned id)`.
BODIES = {
    "integer arithmetic": """
        unsigned x = id, y = 1;
        for (int i = 0; i < 2000; i++) x ^= x << 13, y += x, x ^= y >> 17, x = x * 5 + y;
        return x;""",
    "divergent float loop": """
        float x = 0.3f, rate = 3.6f + id * 1e-5f, sum = 0;
        for (int i = 0; i < 4000 && sum < id % 2048; i++) x = rate * x * (1 - x), sum += x;
        return sum;""",
    "scattered loads": """
        float sum = 0;
        for (unsigned i = 0, at = id; i < 2000; i++) at = at * 5 + 7, sum += table[at % WORDS];
        return sum;""",
    "LDS loads": """
        SHARED float row[GROUP];
        float sum = 0;
        row[id % GROUP] = table[id];
        BARRIER();
        for (unsigned i = 0; i < 2000; i++) sum += row[(id + i) % GROUP];
        return sum;""",
}

DEVICE = """
#define SHARED static __attribute__((loader_uninitialized, address_space(3)))
#define BARRIER() __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"), __builtin_amdgcn_s_barrier()
#define GLOBAL __attribute__((address_space(1)))
static float work(GLOBAL float *table, unsigned id) { BODY }
__attribute__((amdgpu_kernel)) void run(GLOBAL float *table, GLOBAL float *out) {
    unsigned id = __builtin_amdgcn_workgroup_id_x() * GROUP + __builtin_amdgcn_workitem_id_x();
    out[id] = work(table, id);
}
"""

HOST = """
#define SHARED static
#define BARRIER()
float table[WORDS], out[WORDS];
static float work(float *table, unsigned id) { BODY }
int main(void) {
    for (unsigned id = 0; id < GROUP * GROUPS; id++) out[id] = work(table, id);
}
"""


def compile_c(text: str, output: Path, *options: str) -> Path:
    defines = (f"-DGROUP={GROUP}", f"-DGROUPS={GROUPS}", f"-DWORDS={WORDS}")
    subprocess.run(["clang-22", "-O2", "-w", *defines, *options, "-xc", "-", "-o", output], input=text, text=True,
                   check=True)
    return output


def commands(name: str, processor: str, gfxas: Path, scratch: Path) -> list[Command]:
    """Native, sanitized, and with the sanitizer off."""
    native = compile_c(HOST.replace("BODY", BODIES[name]), scratch / "native", "-march=native", "-fno-vectorize",
                       "-fno-slp-vectorize")
    source = compile_c(DEVICE.replace("BODY", BODIES[name]), scratch / "kernel.s", "--target=amdgcn-amd-amdhsa",
                       f"-mcpu={processor}", "-nogpulib", "-S")
    run: Command = (gfxas, "run", source, f"--grid={GROUPS}", f"--block={GROUP}", f"f32x{WORDS}", f"f32x{WORDS}")
    return [(native,), run, (*run, "--no-sanitize")]
