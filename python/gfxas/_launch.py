"""A kernel's arguments and dimensions."""
import ctypes
import operator
from collections.abc import Sequence
from typing import Any, Union

import numpy

from ._job import Job
from ._library import library

Dimensions = Union[int, Sequence[int]]


def set_dimensions(job: Job, what: str, dimensions: Dimensions) -> None:
    sizes = [operator.index(size) for size in (dimensions if isinstance(dimensions, Sequence) else [dimensions])]
    if not 1 <= len(sizes) <= 3 or not all(0 < size < 2**32 for size in sizes):
        raise ValueError(f"{what} takes one to three sizes from 1 to {2**32 - 1}, not {dimensions!r}")
    getattr(library, f"gfxas_set_{what}")(job.handle, *(*sizes, 1, 1)[:3])


def _is_array(argument: object) -> bool:
    return isinstance(argument, numpy.ndarray)


def _check_apart(index: int, array: Any, others: Sequence[Any]) -> None:
    """Each buffer is a copy, so a store through one would not show through the other."""
    for other, each in enumerate(others):
        if other != index and _is_array(each) and numpy.shares_memory(array, each):
            raise ValueError(f"the kernel changed argument {index}, which shares memory with argument {other}; "
                             "pass a copy")


def add_arguments(job: Job, arguments: Sequence[Any]) -> None:
    for index, argument in enumerate(arguments):
        kind = argument.dtype if isinstance(argument, (numpy.ndarray, numpy.generic)) else None
        if kind is None and not isinstance(argument, bytes):
            raise TypeError(f"argument {index} is of type {type(argument).__name__}, which has no fixed size; "
                            "pass a NumPy array, a NumPy scalar such as numpy.uint32(5), or bytes")
        if kind is not None and (kind.hasobject or not kind.isnative):
            raise TypeError(f"argument {index} holds {kind}, which a GPU cannot read")
        data = argument if kind is None else argument.tobytes("A")
        (library.gfxas_add_buffer if _is_array(argument) else library.gfxas_add_value)(job.handle, data, len(data))


def _written(job: Job, index: int) -> bytes:
    size = library.gfxas_buffer_size(job.handle, index)
    return ctypes.string_at(library.gfxas_buffer(job.handle, index), size) if size else b""


def update_arrays(job: Job, arguments: Sequence[Any]) -> None:
    changed = [(index, array, data) for index, array in enumerate(arguments)
               if _is_array(array) and (data := _written(job, index)) != array.tobytes("A")]
    for index, array, _ in changed:
        if not array.flags.writeable:
            raise ValueError(f"the kernel changed argument {index}, which is read-only")
        _check_apart(index, array, arguments)
    for _, array, data in changed:
        array[...] = numpy.frombuffer(data, array.dtype).reshape(array.shape, order="F" if array.flags.fnc else "C")
