"""Rows times encodings times processors: every way in which an instruction can be written and encoded."""
from collections import defaultdict
from dataclasses import dataclass
from typing import Iterator, NamedTuple

from layout import Layout, Slot, derive, lay_out, shape_tags, split_columns, spread
from model import GENERATIONS, Condition, Line, Row, TableError, Tables, Tags


class Encoding(NamedTuple):
    """A layout, less what differs between rows of one shape. Equal ones are shared."""
    format: str
    suffix: str
    prints_suffix: bool
    size: int
    preset: int
    fixed_mask: int
    slots: tuple[Slot, ...]
    checks: tuple[str, ...]
    hidden: frozenset[tuple[str, str]]
    traits: Tags


class Form(NamedTuple):
    opcode: str
    spelling: str
    encoding: int
    op_bits: int
    facts: tuple[tuple[str, Tags], ...]


@dataclass(frozen=True)
class Way:
    encoding: int
    layout: Layout
    op_offset: int
    rank: int  # the order in which the encoder tries them


class Forms:
    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.check_tags()
        tested = frozenset(tables.tested_tags) | frozenset(GENERATIONS)
        self.set_of = {processor.name: processor.features & tested for processor in tables.processors}
        self.instruction_sets = list(dict.fromkeys(self.set_of.values()))
        self.encodings: dict[Encoding, int] = {}
        self.sets: dict[Form, int] = defaultdict(int)  # a bit for each instruction set that has the form
        self.ranks: dict[Form, int] = {}
        self.mnemonics: dict[str, dict[Form, int]] = defaultdict(lambda: defaultdict(int))
        self.ways: dict[object, list[Way]] = {}
        for row in tables.rows:
            self.add_row(row)
        for line in tables.aliases:
            self.add_alias(line)
        for name in (word for line in tables.counterparts for word in line.words if word[0] == "("):
            self.mnemonics.setdefault(name.strip("()"), {})

    def check_tags(self) -> None:
        tables = self.tables
        known = {*tables.formats, *tables.encodings, *tables.declared["traits"], *tables.features, *GENERATIONS}
        known.update(line.words[1] for line in tables.derived_tags + tables.variants)
        known.update(*(shape_tags(tables, shape) for shape in {row.shape for row in tables.rows}))
        for tag, place in tables.tested_tags.items():
            if tag.partition(".")[0] not in known:
                raise TableError(f"{place}: nothing has the tag '{tag}'")

    def sets_where(self, condition: Condition) -> int:
        return sum(condition.holds(derive(self.tables, set(features))) << index
                   for index, features in enumerate(self.instruction_sets))

    def find_ways(self, row: Row, features: Tags, generation: str) -> Iterator[Way]:
        tables = self.tables
        own = shape_tags(tables, row.shape) | features | {row.encodings}
        only = [Line(row.line.place, (row.encodings, "+0"), Condition())]
        for rank, line in enumerate(tables.encodings.get(row.encodings, only)):
            name = line.words[0]
            plain = derive(tables, own | {name})
            offset, options = split_columns(line, line.words[1:], generation)
            if offset == "-" or not line.condition.holds(plain):
                continue
            variants = [derive(tables, own | {name, variant.words[1]})
                        for variant in tables.variants if variant.condition.holds(plain)]
            for tags in (*variants, plain):
                try:
                    layout = lay_out(tables, name, row.shape, tags, generation)
                except KeyError as missing:
                    raise row.line.error(f"format {name} on {generation} lacks {missing}") from None
                traits = layout.tags.intersection(tables.declared["traits"])
                suffix = next((option for option in options if option[0] == "_"), "")
                encoding = Encoding(name, suffix or "_e32", bool(suffix) and "unprinted" not in options, layout.size,
                                    layout.preset, layout.fixed_mask | spread(layout.op, -1), layout.slots,
                                    layout.checks, frozenset(layout.hidden), traits)
                yield Way(self.encodings.setdefault(encoding, len(self.encodings)), layout, int(offset, 0), rank)

    def add_row(self, row: Row) -> None:
        withdrawals = [line.condition for line in self.tables.withdrawn if line.words[0] == row.name]
        for index, features in enumerate(self.instruction_sets):
            generation = next(name for name in GENERATIONS if name in features)
            number = row.numbers.get(generation)
            if number is None or not row.line.condition.holds(features) or any(w.holds(features) for w in withdrawals):
                continue
            key = (row.encodings, row.shape, index)
            if (ways := self.ways.get(key)) is None:
                ways = self.ways[key] = list(self.find_ways(row, features, generation))
            for way in ways:
                if number + way.op_offset >> sum(width for _, width in way.layout.op):
                    raise row.line.error(f"opcode {number:#x} does not fit its field")
                spellings = row.spellings[generation]
                form = Form(row.name, spellings[0], way.encoding, spread(way.layout.op, number + way.op_offset),
                            tuple({"counter": way.layout.counters, **row.facts}.items()))
                self.sets[form] |= 1 << index
                self.ranks.setdefault(form, way.rank)
                self.mnemonics[row.name].setdefault(form, 0)  # isa_build finds every form under the row's name
                for spelling in spellings:
                    self.mnemonics[spelling][form] |= 1 << index

    def add_alias(self, line: Line) -> None:
        alias, original, *formats = line.words
        if original not in self.mnemonics:
            raise line.error(f"no instruction is called {original}")
        allowed, encodings = self.sets_where(line.condition), list(self.encodings)
        for form, sets in list(self.mnemonics[original].items()):
            if sets & allowed and (not formats or encodings[form.encoding].format in formats):
                self.mnemonics[alias][form] |= sets & allowed
