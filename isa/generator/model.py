"""What the table files say, as plain records. isa/table/README.md describes the language."""
from dataclasses import dataclass, field

GENERATIONS = {"gfx8": 0, "gfx9": 0, "gfx10": 1, "gfx11": 2, "gfx12": 2}  # and the column that each reads
COLUMNS = 3
HIDDEN = ("exec", "vcc", "scc", "m0", "memory")
# What the passes ask of an instruction, and where its values are declared. None of it bears on the encoding.
FACTS = {"does": "actions", "role": "roles", "counter": "counters", "awaits": "counters", "twin": "rows",
         "data": "data_forms"}
SUFFIXES = ("", "_e32", "_e64", "_sdwa", "_dpp", "_e64_dpp")
SIDE_BITS = ("neg", "abs", "sext", "high", "agpr", "scalar")  # single bits that belong to an operand

Tags = frozenset[str]
Bits = tuple[tuple[int, int], ...]  # lowest bit and width of each piece; the value's low piece comes first
Facts = dict[str, Tags]  # for keys of FACTS, the names that were given


class TableError(Exception):
    pass


@dataclass(frozen=True)
class Condition:
    """Every clause must hold; a clause holds if one of its tags is present or one of its `!tags` is absent."""
    clauses: tuple[tuple[Tags, Tags], ...] = ()

    def holds(self, tags: Tags | set[str]) -> bool:
        for present, absent in self.clauses:
            if present.isdisjoint(tags) and absent <= tags:
                return False
        return True

    def __and__(self, other: "Condition") -> "Condition":
        return Condition(self.clauses + other.clauses)


@dataclass(frozen=True)
class Line:
    place: str
    words: tuple[str, ...]
    condition: Condition

    def error(self, message: str) -> TableError:
        return TableError(f"{self.place}: {message}")


@dataclass(frozen=True)
class Processor:
    name: str
    elf_machine: int
    version: tuple[int, ...]
    family: int  # the index of the first processor under its heading
    features: Tags
    limits: tuple[str, ...] = ()  # each as NAME=NUMBER


@dataclass(frozen=True)
class Type:
    bits: int
    number: str  # how a constant is read: integer, float or bfloat
    element_bits: int


@dataclass(frozen=True)
class Operand:
    field: str
    access: str
    type: str
    bits: int
    flags: Tags
    used: int  # the bits of a number that the instruction looks at; 0 for all


@dataclass(frozen=True)
class Shape:
    """All that a row says apart from its name and numbers. Many rows share one."""
    operands: tuple[Operand, ...] = ()
    hidden: frozenset[tuple[str, str]] = frozenset()
    tags: Tags = frozenset()


@dataclass(frozen=True)
class Row:
    line: Line
    name: str
    encodings: str
    shape: Shape
    facts: Facts
    numbers: dict[str, int]  # for each generation that has it
    spellings: dict[str, tuple[str, ...]]  # likewise: the printed name, and then others that work


@dataclass
class Tables:
    processors: list[Processor] = field(default_factory=list)
    features: set[str] = field(default_factory=set)
    types: dict[str, Type] = field(default_factory=dict)
    shared_rows: dict[str, list[Line]] = field(default_factory=dict)
    lists: dict[str, list[str]] = field(default_factory=dict)
    declared: dict[str, list[str]] = field(default_factory=dict)  # traits, flags, actions, roles, counters and words
    derived_tags: list[Line] = field(default_factory=list)
    variants: list[Line] = field(default_factory=list)
    withdrawn: list[Line] = field(default_factory=list)
    aliases: list[Line] = field(default_factory=list)
    counterparts: list[Line] = field(default_factory=list)
    names: dict[str, list[tuple[str, int, Condition]]] = field(default_factory=dict)
    formats: dict[str, list[Line]] = field(default_factory=dict)
    encodings: dict[str, list[Line]] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)
    tested_tags: dict[str, str] = field(default_factory=dict)  # each tag that a condition names, and where
