"""gfxas.h for ctypes, which lets other threads run during each call."""
import ctypes
import enum
from ctypes import POINTER, c_char_p, c_int, c_int64, c_size_t, c_uint32, c_void_p
from pathlib import Path


class Status(enum.IntEnum):
    OK = 0
    FINDINGS = 1
    OUT_OF_MEMORY = 4


class Option(enum.IntEnum):
    LINT = 2
    LINE_TABLE = 3
    COMPAT_LLVM14 = 4
    CODE_OBJECT_VERSION = 5
    INDEX = 7
    PERMISSIVE = 8
    EXTRA_WARNINGS = 9
    INSERT_WAITS = 10
    NO_SANITIZE = 11
    TRACE = 12
    LDS = 13
    STACK = 14
    MAX_INSTRUCTIONS = 15


class NativeDiagnostic(ctypes.Structure):
    _fields_ = [("severity", c_int), ("line", c_uint32), ("column", c_uint32), ("offset", c_uint32),
                ("file", c_char_p), ("rule", c_char_p), ("message", c_char_p), ("text", c_char_p),
                ("end_column", c_uint32)]


IncludeCallback = ctypes.CFUNCTYPE(c_void_p, c_void_p, c_void_p, c_char_p, c_char_p)

library = ctypes.CDLL(str(Path(__file__).with_name("libgfxas.so.0")))


def _declare(name: str, result: object, *arguments: object) -> None:
    function = getattr(library, f"gfxas_{name}")
    function.restype, function.argtypes = result, arguments


_declare("version", c_char_p)
_declare("new", c_void_p)
_declare("free", None, c_void_p)
for _name in "processor", "features", "triple", "kernel":
    _declare(f"set_{_name}", c_int, c_void_p, c_char_p)
_declare("set_symbol", c_int, c_void_p, c_char_p, c_int64)
_declare("set_warning", c_int, c_void_p, c_char_p, c_int)
_declare("set_option", c_int, c_void_p, c_int, c_int64)
_declare("set_include_callback", c_int, c_void_p, IncludeCallback, c_void_p)
for _name in "add_input", "supply_include":
    _declare(_name, c_int, c_void_p, c_char_p, c_char_p, c_size_t)
for _name in "assemble", "link", "lint", "disassemble", "run":
    _declare(_name, c_int, c_void_p)
for _name in "grid", "block":
    _declare(f"set_{_name}", c_int, c_void_p, c_uint32, c_uint32, c_uint32)
for _name in "value", "buffer":
    _declare(f"add_{_name}", c_int, c_void_p, c_char_p, c_size_t)
_declare("add_print", c_int, c_void_p, c_char_p)
_declare("buffer", c_void_p, c_void_p, c_size_t)
_declare("buffer_size", c_size_t, c_void_p, c_size_t)
_declare("output", c_void_p, c_void_p)
_declare("output_size", c_size_t, c_void_p)
_declare("diagnostic_count", c_size_t, c_void_p)
_declare("diagnostic_at", POINTER(NativeDiagnostic), c_void_p, c_size_t)
