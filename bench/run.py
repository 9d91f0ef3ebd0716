#!/usr/bin/env python3
"""Measures the CPU time and peak memory of gfxas beside LLVM 22, and prints a Markdown table."""
import argparse
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

import inputs
from measure import Command, compare

TARGET = (f"-triple={inputs.TRIPLE}", f"-mcpu={inputs.PROCESSOR}", "--amdhsa-code-object-version=5")
COLUMNS = "| work | input | gfxas | LLVM | faster | gfxas memory | LLVM memory | gfxas rate |"


@dataclass(frozen=True)
class Race:
    """One piece of work, as each side does it."""
    source: Path
    ours: list[Command]
    theirs: list[Command]


def assemble(gfxas: Path, source: Path) -> Race:
    arguments: Command = (*TARGET, "-filetype=obj", source, "-o", source.with_suffix(".o"))
    return Race(source, [(gfxas, *arguments)], [("llvm-mc-22", *arguments)])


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
    "ten times the input": lambda gfxas, scratch: assemble(gfxas, inputs.compiler_output(scratch, 120)),
    "macro-heavy source": lambda gfxas, scratch: assemble(gfxas, inputs.macro_heavy(scratch)),
    "one small kernel, linked": lambda gfxas, scratch: assemble_and_link(gfxas, inputs.small_kernel(scratch)),
    "dis of compiler output": lambda gfxas, scratch: disassemble(gfxas, inputs.compiler_output(scratch, 12)),
}


def table_row(name: str, race: Race, rounds: int) -> str:
    ours, theirs = compare((race.ours, race.theirs), rounds)
    size = race.source.stat().st_size
    cells = (name, f"{size / 1e3:,.1f} kB", f"{ours.seconds * 1e3:,.1f} ms", f"{theirs.seconds * 1e3:,.1f} ms",
             f"{theirs.seconds / ours.seconds:.1f}x", f"{ours.mebibytes:.1f} MiB", f"{theirs.mebibytes:.1f} MiB",
             f"{size / 1e6 / ours.seconds:.3g} MB/s")
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gfxas", type=Path, help="the program to measure")
    parser.add_argument("--only", default="", metavar="TEXT", help="run only the rows whose name contains TEXT")
    parser.add_argument("--rounds", type=int, default=3, choices=range(1, 100), metavar="N", help="samples per figure")
    options = parser.parse_args()
    names = [name for name in ROWS if options.only in name]
    if not names:
        parser.error(f"no such row; the rows are: {'; '.join(ROWS)}")

    print(COLUMNS)
    print("| --- |" + " ---: |" * (COLUMNS.count("|") - 2), flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        for name in names:
            print(table_row(name, ROWS[name](options.gfxas.resolve(), Path(scratch)), options.rounds), flush=True)


if __name__ == "__main__":
    main()
