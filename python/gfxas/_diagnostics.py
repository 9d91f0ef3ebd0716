"""What gfxas has to say about an input."""
from dataclasses import dataclass
from typing import Literal

Severity = Literal["note", "warning", "error"]


@dataclass(frozen=True)
class Diagnostic:
    severity: Severity
    file: str  # in machine code, FILE:FUNCTION
    line: int  # from 1; 0 if the place is not in source text
    column: int  # in bytes
    end_column: int
    offset: int  # in machine code, from the start of the function
    rule: str  # empty if it has no name
    message: str
    text: str  # all that the gfxas program prints for it, with its notes
    notes: tuple["Diagnostic", ...] = ()

    def __str__(self) -> str:
        return self.text.rstrip("\n")


class Error(Exception):
    """A job failed."""

    def __init__(self, diagnostics: list[Diagnostic], output: str = "") -> None:
        super().__init__(diagnostics, output)
        self.diagnostics = diagnostics
        self.output = output  # what a run printed and traced before its fault

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class AssemblyWarning(UserWarning):
    """A job succeeded, but its input is probably not what was meant."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic
