"""Where one shape's operands and modifiers lie in one format, on one processor."""
import functools
import re
from dataclasses import dataclass, field, replace
from typing import Iterator

from model import COLUMNS, GENERATIONS, SIDE_BITS, Bits, Line, Operand, Shape, Tables, Tags
from read import read_facts, read_shape, split_differences


@dataclass(frozen=True)
class Slot:
    word: str
    codec: str
    bits: Bits
    side_bits: tuple[int, ...]
    flags: Tags
    names: str
    default: int
    parameter: int
    operand: Operand | None = None


@dataclass
class Layout:
    size: int = 0
    op: Bits = ()
    preset: int = 0  # the fixed and unused bits, and each modifier's default
    fixed_mask: int = 0
    slots: tuple[Slot, ...] = ()
    checks: tuple[str, ...] = ()
    hidden: set[tuple[str, str]] = field(default_factory=set)
    tags: Tags = frozenset()
    counters: Tags = frozenset()


def spread(bits: Bits, value: int) -> int:
    result = 0
    for low, width in bits:
        result |= (value & (1 << width) - 1) << low
        value >>= width
    return result


def read_bits(text: str) -> Bits:
    pieces = [] if text == "none" else [[int(end) for end in piece.split(":")] for piece in reversed(text.split(","))]
    return tuple((ends[-1], ends[0] - ends[-1] + 1) for ends in pieces)


@functools.cache
def split_columns(line: Line, words: tuple[str, ...], generation: str) -> tuple[str, tuple[str, ...]]:
    """This generation's column, and the words after the columns. A single column serves all."""
    differences, words = split_differences(words)
    count = next((at for at, word in enumerate(words) if not re.fullmatch(r"-|none|\+?\d.*", word)), len(words))
    if count not in (1, COLUMNS):
        raise line.error(f"expected one column, or {COLUMNS}")
    return differences.get(generation, words[GENERATIONS[generation] % count]), words[count:]


@functools.cache
def read_slot(line: Line, generation: str) -> Slot | None:
    kind, word, codec, *rest = line.words
    column, attributes = split_columns(line, tuple(rest), generation)
    if column == "-":
        return None
    values = dict(attribute.split("=") for attribute in attributes if "=" in attribute)
    if unknown := set(values) - {*SIDE_BITS, "names", "default", "with"}:
        raise line.error(f"unknown attribute '{unknown.pop()}'")
    flags = {attribute for attribute in attributes if "=" not in attribute} | {kind} - {"operand"}
    return Slot(word, codec, read_bits(column), tuple(int(values.get(name, 0)) for name in SIDE_BITS), frozenset(flags),
                values.get("names", "none"), int(values.get("default", "0"), 0), int(values.get("with", "0"), 0))


def shape_tags(tables: Tables, shape: Shape) -> set[str]:
    tags = set(shape.tags)
    for operand in shape.operands:
        facts = (operand.type, operand.bits, operand.access, tables.types[operand.type].number, *operand.flags)
        tags |= {operand.field, *(f"{operand.field}.{fact}" for fact in facts)}
    return tags


def derive(tables: Tables, tags: set[str]) -> Tags:
    for line in tables.derived_tags:
        if line.condition.holds(tags):
            tags.add(line.words[1])
    return frozenset(tags)


def format_lines(tables: Tables, name: str, tags: Tags) -> Iterator[Line]:
    for line in tables.formats[name]:
        if line.condition.holds(tags):
            yield from format_lines(tables, line.words[1], tags) if line.words[0] == "include" else [line]


def bind(tables: Tables, slot: Slot, operand: Operand, tags: Tags) -> Slot:
    """Floats take neg and abs, and the rest sext, where the format has the bits. Only true16 has halves."""
    is_float = tables.types[operand.type].number != "integer"
    as_float = "as_float" in operand.flags or is_float and "sdwa_sext" not in operand.flags
    plain = "plain" in operand.flags or "sdwa_sext" in operand.flags and "sdwa" not in tags
    takes = {"neg": as_float and not plain, "abs": as_float and not plain, "sext": not as_float and not plain,
             "high": operand.bits == 16 and "true16" in tags}
    side_bits = tuple(bit * takes.get(name, True) for name, bit in zip(SIDE_BITS, slot.side_bits))
    if "short_half" in slot.flags and not (operand.bits == 16 and "half_registers" in tags):
        slot = replace(slot, flags=slot.flags - {"short_half"})
    if "also_written" in slot.flags:
        operand = replace(operand, access="rw")
    return replace(slot, operand=operand, flags=slot.flags | operand.flags, side_bits=side_bits)


def lay_out(tables: Tables, name: str, shape: Shape, tags: Tags, generation: str) -> Layout:
    layout = Layout(hidden=set(shape.hidden), tags=tags)
    offered: dict[tuple[str, str], Slot] = {}  # the first line for a name wins
    for line in format_lines(tables, name, tags):
        kind = line.words[0]
        if kind in ("operand", "modifier"):
            if slot := read_slot(line, generation):
                offered.setdefault((kind, slot.word), slot)
        elif kind in ("size", "op", "fixed", "unused"):
            column, _, value = split_columns(line, line.words[1:], generation)[0].partition("=")
            if column != "-" and kind in ("fixed", "unused"):
                layout.preset |= spread(read_bits(column), int(value, 0))
                layout.fixed_mask |= spread(read_bits(column), -1 if kind == "fixed" else 0)
            elif column != "-" and kind == "op":
                layout.op = layout.op or read_bits(column)
            elif column != "-":
                layout.size = layout.size or int(column)
        elif kind == "check":
            layout.checks += line.words[1:]
        elif kind == "implies":
            implied = read_shape(tables, line, list(line.words[1:]))
            layout.hidden |= implied.hidden
            layout.tags |= implied.tags
            layout.counters |= read_facts(tables, line, line.words).get("counter", frozenset())
        else:
            raise line.error(f"unknown line '{kind}'")
    slots = [bind(tables, offered["operand", operand.field], operand, layout.tags) for operand in shape.operands]
    slots += [slot for (kind, _), slot in offered.items() if kind == "modifier"]
    layout.slots = tuple(slot for slot in slots if slot.codec != "absent")
    for slot in layout.slots:
        layout.preset |= spread(slot.bits, slot.default)
    return layout
