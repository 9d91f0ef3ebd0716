"""Assemble, lint, disassemble and run AMD GPU kernels, in process.

An input is source text (str), the bytes of a source or a binary, or a pathlib.Path. A failure raises Error,
and warnings go through the warnings module. Each keyword means what its option means to the gfxas program.
"""
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Optional, Union

from ._diagnostics import AssemblyWarning, Diagnostic, Error
from ._job import Input, Job, PathName, c_string
from ._library import Option, library

__all__ = ["AssemblyWarning", "Diagnostic", "Error", "assemble", "disassemble", "lint", "run"]
__version__: str = library.gfxas_version().decode()


def assemble(source: Union[Input, Sequence[Input]], processor: Optional[str] = None, *,
             symbols: Optional[Mapping[str, int]] = None, include_dirs: Iterable[PathName] = (), link: bool = True,
             name: Optional[str] = None, features: Optional[str] = None, triple: Optional[str] = None,
             code_object_version: Optional[int] = None, lint: bool = False, insert_waits: bool = False,
             debug: bool = False, allow: Iterable[str] = (), permissive: bool = False, extra_warnings: bool = False,
             compat_llvm14: bool = False) -> bytes:
    """A loadable code object, or with link=False a relocatable one. A list of sources and objects is linked."""
    with Job(processor, features, triple) as job:
        job.set_source_options(symbols, include_dirs, allow)
        job.set_options({Option.CODE_OBJECT_VERSION: code_object_version, Option.LINT: lint, Option.LINE_TABLE: debug,
                         Option.INSERT_WAITS: insert_waits, Option.PERMISSIVE: permissive,
                         Option.EXTRA_WARNINGS: extra_warnings, Option.COMPAT_LLVM14: compat_llvm14})
        if isinstance(source, (str, bytes, bytearray, memoryview, os.PathLike)):
            job.add(source, name)
        else:
            for number, each in enumerate(source):
                job.add(each, None if isinstance(each, os.PathLike) else f"{name or '<input>'}[{number}]")
        return job.produce("link" if link else "assemble")


def lint(source_or_binary: Input, processor: Optional[str] = None, *, symbols: Optional[Mapping[str, int]] = None,
         include_dirs: Iterable[PathName] = (), name: Optional[str] = None, features: Optional[str] = None,
         triple: Optional[str] = None, insert_waits: bool = False, allow: Iterable[str] = (),
         extra_warnings: bool = False, compat_llvm14: bool = False) -> list[Diagnostic]:
    """The findings, and a note for each function that could not be checked. It is empty for clean code."""
    with Job(processor, features, triple) as job:
        job.set_source_options(symbols, include_dirs, allow)
        job.set_options({Option.INSERT_WAITS: insert_waits, Option.EXTRA_WARNINGS: extra_warnings,
                         Option.COMPAT_LLVM14: compat_llvm14})
        job.add(source_or_binary, name)
        return job.perform("lint")


def disassemble(binary: Input, processor: Optional[str] = None, *, index: Optional[int] = None,
                features: Optional[str] = None, name: Optional[str] = None) -> str:
    """Source that assembles to the same code object. The processor or the index picks one from a bundle."""
    with Job(processor, features, None) as job:
        job.set_options({Option.INDEX: index})
        job.add(binary, name)
        return job.produce("disassemble").decode(errors="surrogateescape")


def run(source_or_binary: Input, *arguments: object, kernel: Optional[str] = None,
        grid: Union[int, Sequence[int]] = 1, block: Union[int, Sequence[int], None] = None,
        processor: Optional[str] = None, lds: Optional[int] = None, stack: Optional[int] = None,
        max_instructions: Optional[int] = None, sanitize: bool = True, prints: Iterable[str] = (), trace: bool = False,
        symbols: Optional[Mapping[str, int]] = None, include_dirs: Iterable[PathName] = (), name: Optional[str] = None,
        features: Optional[str] = None, insert_waits: bool = False, allow: Iterable[str] = ()) -> str:
    """Runs a kernel on this CPU, and returns the text of the prints and the trace. The grid counts work-groups.

    NumPy arrays are buffers, changed in place if the kernel ends without a fault. NumPy scalars and bytes are values.
    """
    from . import _launch  # the other calls need no NumPy
    with Job(processor, features, None) as job:
        job.set_source_options(symbols, include_dirs, allow)
        job.set_options({Option.LDS: lds, Option.STACK: stack, Option.MAX_INSTRUCTIONS: max_instructions,
                         Option.NO_SANITIZE: not sanitize, Option.TRACE: trace, Option.INSERT_WAITS: insert_waits})
        job.add(source_or_binary, name)
        if kernel is not None:
            library.gfxas_set_kernel(job.handle, c_string(kernel))
        for each in [prints] if isinstance(prints, str) else prints:
            library.gfxas_add_print(job.handle, c_string(each))
        _launch.set_dimensions(job, "grid", grid)
        if block is not None:
            _launch.set_dimensions(job, "block", block)
        _launch.add_arguments(job, arguments)
        printed = job.produce("run").decode(errors="replace")
        _launch.update_arrays(job, arguments)
        return printed
