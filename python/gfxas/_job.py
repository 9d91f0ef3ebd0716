"""One use of a libgfxas handle. Each call has its own, so threads share nothing."""
import ctypes
import dataclasses
import operator
import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Optional, Union

from ._diagnostics import AssemblyWarning, Diagnostic, Error, Severity
from ._library import IncludeCallback, NativeDiagnostic, Option, Status, library

PathName = Union[str, "os.PathLike[str]"]
# A str is always source text. A file is given as a pathlib.Path.
Input = Union[str, bytes, bytearray, memoryview, "os.PathLike[str]"]

_SEVERITIES: tuple[Severity, ...] = ("note", "warning", "error")


def c_string(text: str) -> bytes:
    if "\0" in text:
        raise ValueError(f"{text!r} has a zero character")
    return os.fsencode(text)


def _c_integer(what: str, value: int) -> int:
    """ctypes would drop the high bits in silence."""
    if not -2**63 <= operator.index(value) < 2**64:
        raise OverflowError(f"{what} is {value}, which does not fit in 64 bits")
    return operator.index(value)


def _convert(native: NativeDiagnostic) -> Diagnostic:
    rule, message, text = (each.decode(errors="replace") for each in (native.rule, native.message, native.text))
    return Diagnostic(_SEVERITIES[native.severity], os.fsdecode(native.file), native.line, native.column,
                      native.end_column, native.offset, rule, message, text)


class Job:
    """A setter that fails makes the job fail, so only the job's status is checked."""

    def __init__(self, processor: Optional[str], features: Optional[str], triple: Optional[str]) -> None:
        self.handle = library.gfxas_new()
        self._directories: list[str] = []
        self._reason = ctypes.create_string_buffer(1)
        self._interruption: Optional[BaseException] = None
        self._target = {"processor": processor, "features": features, "triple": triple}

    def __enter__(self) -> "Job":
        return self

    def __exit__(self, *exception: object) -> None:
        library.gfxas_free(self.handle)

    def set_options(self, options: Mapping[Option, Optional[int]]) -> None:
        for option, value in options.items():
            if value is not None:
                library.gfxas_set_option(self.handle, option, _c_integer(option.name.lower(), value))

    def set_source_options(self, symbols: Optional[Mapping[str, int]], include_dirs: Iterable[PathName],
                           allow: Iterable[str]) -> None:
        if isinstance(include_dirs, (str, os.PathLike)) or isinstance(allow, str):
            raise TypeError("include_dirs and allow each take a list, even of one")
        for name, value in (symbols or {}).items():
            library.gfxas_set_symbol(self.handle, c_string(name), _c_integer(name, value))
        for rule in allow:
            library.gfxas_set_warning(self.handle, c_string(rule), 0)
        self._directories = [os.fspath(directory) for directory in include_dirs]

    def add(self, source: Input, name: Optional[str]) -> None:
        if isinstance(source, str):
            data = source.encode(errors="surrogateescape")
        elif isinstance(source, os.PathLike):
            data, name = Path(source).read_bytes(), name or os.fspath(source)
        else:
            data = bytes(memoryview(source))
        library.gfxas_add_input(self.handle, c_string(name or "<input>"), data, len(data))

    def _supply(self, name: str, includer: str) -> Optional[str]:
        """Searches as the gfxas program does. Returns why it failed."""
        for directory in ("", *self._directories, os.path.dirname(includer)):
            path = os.path.join(directory, name)
            try:
                data = Path(path).read_bytes()
            except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
                continue
            except OSError as error:
                return error.strerror
            library.gfxas_supply_include(self.handle, c_string(path), data, len(data))
            return None
        return "no such file in the current directory, in include_dirs or beside the including file"

    def _include(self, context: object, handle: object, name: bytes, includer: bytes) -> Optional[int]:
        try:
            reason = self._supply(os.fsdecode(name), os.fsdecode(includer))
        except BaseException as interruption:  # none may pass through the library
            self._interruption, reason = interruption, "interrupted"
        if reason is None:
            return None
        self._reason = ctypes.create_string_buffer(reason.encode())
        return ctypes.addressof(self._reason)

    def _diagnostics(self, count: int) -> list[Diagnostic]:
        found: list[Diagnostic] = []
        for index in range(count):
            each = _convert(library.gfxas_diagnostic_at(self.handle, index).contents)
            if found and each.severity == "note" and not each.rule:
                found[-1] = dataclasses.replace(found[-1], text=found[-1].text + each.text,
                                                notes=(*found[-1].notes, each))
            else:
                found.append(each)
        return found

    def _output(self) -> bytes:
        size = library.gfxas_output_size(self.handle)
        return ctypes.string_at(library.gfxas_output(self.handle), size) if size else b""

    def perform(self, kind: str) -> list[Diagnostic]:
        for setting, value in self._target.items():
            if value is not None:
                getattr(library, f"gfxas_set_{setting}")(self.handle, c_string(value))
        callback = IncludeCallback(self._include)
        library.gfxas_set_include_callback(self.handle, callback, None)
        status = getattr(library, f"gfxas_{kind}")(self.handle)
        if self._interruption:
            raise self._interruption
        if status == Status.OUT_OF_MEMORY:
            raise MemoryError
        count = library.gfxas_diagnostic_count(self.handle)
        if status != Status.OK and not (status == Status.FINDINGS and kind == "lint"):
            raise Error(self._diagnostics(count), self._output().decode(errors="replace"))
        return self._diagnostics(count - (kind == "lint"))  # the linter ends with a summary

    def produce(self, kind: str) -> bytes:
        for diagnostic in self.perform(kind):
            warnings.warn(AssemblyWarning(diagnostic), stacklevel=3)
        return self._output()
