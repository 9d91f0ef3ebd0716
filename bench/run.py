#!/usr/bin/env python3
"""Measures the CPU time and peak memory of gfxas beside LLVM 22, and how they grow, as Markdown tables."""
import argparse
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

import divergent
import editor
import gemm
import generated
import inputs
import kernels
import managed
from measure import Command, compare

TARGET = (f"-triple={inputs.TRIPLE}", f"-mcpu={inputs.PROCESSOR}", "--amdhsa-code-object-version=5")
COLUMNS = "| work | input | gfxas | LLVM | faster | gfxas memory | LLVM memory | gfxas rate |"
EDITOR_COLUMNS = "| work | lines | median | slowest |"
EDITOR_ROW = "a change in the editor"
RUN_COLUMNS = "| work | native | sanitized | slower | with --no-sanitize | slower |"
RUN_ROWS = {f"run {name}, {processor}": (name, processor)
            for name in kernels.BODIES for processor in ("gfx942", "gfx1100")}
GROWTH_COLUMNS = "| work | size | time | against a tenth | memory | against a tenth |"


@dataclass(frozen=True)
class Race:
    """One piece of work, as each side does it."""
    source: Path
    ours: list[Command]
    theirs: list[Command]


def assemble(gfxas: Path, source: Path, *our_options: str) -> Race:
    arguments: Command = (*TARGET, "-filetype=obj", source, "-o", source.with_suffix(".o"))
    return Race(source, [(gfxas, *our_options, *arguments)], [("llvm-mc-22", *arguments)])


def assemble_and_link(gfxas: Path, source: Path) -> Race:
    output = source.with_suffix(".hsaco")
    link: Command = ("ld.lld-22", "-shared", source.with_suffix(".o"), "-o", output)
    return Race(source, [(gfxas, *TARGET, source, "-o", output)], [*assemble(gfxas, source).theirs, link])


def disassemble(gfxas: Path, source: Path) -> Race:
    binary = source.with_suffix(".hsaco")
    subprocess.run([gfxas, *TARGET, source, "-o", binary], check=True)
    return Race(binary, [(gfxas, "dis", binary)], [("llvm-objdump-22", "-d", binary)])


# Each row makes its race from the program and a scratch directory.
ROWS: dict[str, Callable[[Path, Path], Race]] = {
    "compiler output": lambda gfxas, scratch: assemble(gfxas, inputs.compiler_output(scratch, 12)),
    "compiler output, other registers in each copy":
        lambda gfxas, scratch: assemble(gfxas, inputs.varied_compiler_output(scratch, 12)),
    "ten times the input": lambda gfxas, scratch: assemble(gfxas, inputs.compiler_output(scratch, 120)),
    "a generated GEMM": lambda gfxas, scratch: assemble(gfxas, generated.named_gemm(scratch)),
    "a generated GEMM, as a kernel":
        lambda gfxas, scratch: assemble(gfxas, generated.as_kernel(generated.named_gemm(scratch)), "-w"),
    "macro-heavy source": lambda gfxas, scratch: assemble(gfxas, inputs.macro_heavy(scratch)),
    "instructions as words":
        lambda gfxas, scratch: assemble(gfxas, generated.words(inputs.compiler_output(scratch, 12), gfxas)),
    "the GEMM as words, as a kernel": lambda gfxas, scratch: assemble(
        gfxas, generated.as_kernel(generated.words(generated.named_gemm(scratch), gfxas)), "-w"),
    "no line repeated": lambda gfxas, scratch: assemble(gfxas, generated.distinct_lines(scratch), "-w", "-fpermissive"),
    "one small kernel, linked": lambda gfxas, scratch: assemble_and_link(gfxas, inputs.small_kernel(scratch)),
    "dis of compiler output": lambda gfxas, scratch: disassemble(gfxas, inputs.compiler_output(scratch, 12)),
    "compiler output, --lint": lambda gfxas, scratch: assemble(gfxas, inputs.compiler_output(scratch, 12), "--lint"),
    "macro-heavy source, --lint": lambda gfxas, scratch: assemble(gfxas, inputs.macro_heavy(scratch), "--lint"),
}


def table_row(name: str, race: Race, rounds: int) -> str:
    ours, theirs = compare((race.ours, race.theirs), rounds)
    size = race.source.stat().st_size
    cells = (name, f"{size / 1e3:,.1f} kB", f"{ours.seconds * 1e3:,.1f} ms", f"{theirs.seconds * 1e3:,.1f} ms",
             f"{theirs.seconds / ours.seconds:.1f}x", f"{ours.mebibytes:.1f} MiB", f"{theirs.mebibytes:.1f} MiB",
             f"{size / 1e6 / ours.seconds:.3g} MB/s")
    return f"| {' | '.join(cells)} |"


class GaveUp(Exception):
    """The linter did not check a function in full."""


def lint_command(gfxas: Path, source: Path) -> Command:
    """Giving up would be fast too, so the function must be analysed in full, and be found correct."""
    command: Command = (gfxas, "lint", f"-mcpu={inputs.PROCESSOR}", source)
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if "[not-checked]" in done.stdout:
        raise GaveUp
    if done.returncode or "1 function checked" not in done.stdout:
        raise SystemExit(f"{source.name} is not found correct:\n{done.stdout[:2000]}")
    return command


def assemble_command(gfxas: Path, source: Path) -> Command:
    return (gfxas, *TARGET, "-filetype=obj", source, "-o", source.with_suffix(".o"))


def insert_command(gfxas: Path, source: Path) -> Command:
    return (*assemble_command(gfxas, source), "--insert-waits")


def lint_waits_command(gfxas: Path, source: Path) -> Command:
    """Lints what inserting the waits gives."""
    listing = source.with_suffix(".waits.s")
    subprocess.run([gfxas, *TARGET, "--insert-waits", "-S", source, "-o", listing], check=True)
    return lint_command(gfxas, listing)


GROWTH_ROWS: dict[str, tuple[Callable[[Path, Path], Command], int, Callable[[int], str]]] = {
    **{f"lint of {name}": (lint_command, *shape) for name, shape in divergent.SHAPES.items()},
    **{f"managed {name}": (assemble_command, *shape) for name, shape in managed.SHAPES.items()},
    "lint of an unrolled GEMM": (lint_waits_command, gemm.SIZE, gemm.unrolled),
    "inserting waits in an unrolled GEMM": (insert_command, gemm.SIZE, gemm.unrolled)}


def growth_row(name: str, gfxas: Path, scratch: Path, rounds: int) -> str:
    command, size, generate = GROWTH_ROWS[name]
    sources = [inputs.write(scratch / f"{name} {n}.s", generate(n)) for n in (size // 10, size)]
    try:
        small, large = compare([[command(gfxas, source)] for source in sources], rounds)
    except GaveUp:
        return f"| {name} | {size:,} | not checked | | | |"
    cells = (name, f"{size:,}", f"{large.seconds * 1e3:,.1f} ms", f"{large.seconds / small.seconds:.1f}x",
             f"{large.mebibytes:.1f} MiB", f"{large.mebibytes / small.mebibytes:.1f}x")
    return f"| {' | '.join(cells)} |"


def run_row(name: str, gfxas: Path, scratch: Path, rounds: int) -> str:
    native, *simulated = compare([[command] for command in kernels.commands(*RUN_ROWS[name], gfxas, scratch)], rounds)
    cells = (name, f"{native.seconds * 1e3:,.0f} ms",
             *(f"{cost.seconds * 1e3:,.0f} ms | {cost.seconds / native.seconds:.1f}x" for cost in simulated))
    return f"| {' | '.join(cells)} |"


def print_table(columns: str, names: list[str], row: Callable[[str], str]) -> None:
    if not names:
        return
    print(columns)
    print("| --- |" + " ---: |" * (columns.count("|") - 2), flush=True)
    for name in names:
        print(row(name), flush=True)
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gfxas", type=Path, help="the program to measure")
    parser.add_argument("--only", action="append", metavar="TEXT",
                        help="run only the rows whose name contains TEXT; may be repeated")
    parser.add_argument("--rounds", type=int, default=7, choices=range(1, 100), metavar="N", help="samples per figure")
    options = parser.parse_args()
    every_name = [*ROWS, *GROWTH_ROWS, *RUN_ROWS, EDITOR_ROW]
    for text in options.only or ():
        if not any(text in name for name in every_name):
            parser.error(f"no row's name contains '{text}'; the rows are: {'; '.join(every_name)}")
    names = [name for name in every_name if any(text in name for text in options.only or [""])]

    gfxas = options.gfxas.resolve()
    with tempfile.TemporaryDirectory() as directory:
        scratch = Path(directory)
        print_table(COLUMNS, [name for name in names if name in ROWS],
                    lambda name: table_row(name, ROWS[name](gfxas, scratch), options.rounds))
        print_table(GROWTH_COLUMNS, [name for name in names if name in GROWTH_ROWS],
                    lambda name: growth_row(name, gfxas, scratch, options.rounds))
        print_table(RUN_COLUMNS, [name for name in names if name in RUN_ROWS],
                    lambda name: run_row(name, gfxas, scratch, options.rounds))
        print_table(EDITOR_COLUMNS, [name for name in names if name == EDITOR_ROW],
                    lambda name: editor.row(name, gfxas, options.rounds))


if __name__ == "__main__":
    main()
