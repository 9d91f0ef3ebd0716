"""Table files to records: blocks, families and rows."""
import itertools
import re
from dataclasses import replace
from pathlib import Path
from typing import Iterable, Iterator

from model import (COLUMNS, FACTS, GENERATIONS, HIDDEN, Condition, Facts, Line, Operand, Processor, Row, Shape, Tables,
                   Type)

Block = tuple[Line, list[Line]]
MNEMONIC_BLOCKS = ("withdrawn", "aliases", "counterparts")


def read_line(tables: Tables, place: str, text: str) -> Line:
    content, _, condition = f"{text} ".partition(" if ")
    clauses = []
    for clause in condition.split():
        tags = clause.split("|")
        clauses.append((frozenset(tag for tag in tags if tag[0] != "!"),
                        frozenset(tag[1:] for tag in tags if tag[0] == "!")))
        tables.tested_tags.update((tag.lstrip("!"), place) for tag in tags)
    return Line(place, tuple(content.split()), Condition(tuple(clauses)))


def read_blocks(tables: Tables, path: Path) -> list[Block]:
    blocks: list[Block] = []
    for number, raw in enumerate(path.read_text().splitlines(), 1):
        text = raw.partition("#")[0].rstrip()
        if not text:
            continue
        line = read_line(tables, f"{path}:{number}", text)
        if text[0] == " ":
            blocks[-1][1].append(replace(line, condition=blocks[-1][0].condition & line.condition))
        else:
            blocks.append((line, []))
    return blocks


def members(tables: Tables, braces: str) -> list[str]:
    if span := re.fullmatch(r"(\d+)\.\.(\d+)", braces):
        return [str(n) for n in range(int(span[1]), int(span[2]) + 1)]
    return tables.lists.get(braces) or braces.split(",")


def family(tables: Tables, line: Line) -> Iterator[tuple[int, list[str]]]:
    """Each member of the product in the first word: its rank, and the line's words with `$1`, `$1b` filled in."""
    pieces = re.split(r"\{(.*?)\}", line.words[0])
    for rank, choice in enumerate(itertools.product(*(members(tables, braces) for braces in pieces[1::2]))):
        if "_" not in choice:
            parts = [member.split(":") for member in choice]
            name = "".join(text + part[0] for text, part in zip(pieces[::2], [*parts, [""]]))

            def fill(found: re.Match[str], parts: list[list[str]] = parts) -> str:
                member, index = parts[int(found[1]) - 1], " bcde".index(found[2] or " ")
                return str(member[index if index < len(member) else 0])

            yield rank, [re.sub(r"\$(\d)([bcde]?)", fill, word) for word in (name, *line.words[1:])]


def read_operands(tables: Tables, line: Line, fields: str, description: str) -> list[Operand]:
    found = re.fullmatch(r"(rw|r|w):([a-z0-9_]+?)(?:x(\d+))?(?:&(\w+))?((?:\+\w+)*)", description)
    if not found or found[2] not in tables.types:
        raise line.error(f"expected ACCESS:TYPE, found '{description}'")
    bits = tables.types[found[2]].bits * int(found[3] or 1)
    flags = frozenset(found[5].replace("+only_vector", "+no_scalar+no_constant").split("+")[1:])
    return [Operand(name, found[1], found[2], bits, flags, int(found[4] or "0", 0)) for name in fields.split(",")]


def read_shape(tables: Tables, line: Line, words: list[str], base: Shape = Shape()) -> Shape:
    operands = {operand.field: operand for operand in base.operands}
    hidden, tags = dict(base.hidden), set(base.tags)
    for word in filter(None, words):
        key, _, value = word.partition("=")
        if word[0] == "-":
            operands.pop(word[1:], None)
            hidden.pop(word[1:], None)
            tags.discard(word[1:])
        elif not value:
            tags.add(word)
        elif key in HIDDEN and value in ("r", "w", "rw"):
            hidden[key] = value
        elif key not in FACTS:
            operands.update((operand.field, operand) for operand in read_operands(tables, line, key, value))
    return Shape(tuple(operands.values()), frozenset(hidden.items()), frozenset(tags))


def read_facts(tables: Tables, line: Line, words: Iterable[str]) -> Facts:
    facts = {key: frozenset(filter(None, value.split("+")))
             for key, _, value in (word.partition("=") for word in words) if key in FACTS}
    for key, names in facts.items():
        if key != "twin" and (unknown := names.difference(tables.declared[FACTS[key]])):
            raise line.error(f"'{min(unknown)}' is not one of the {FACTS[key]}")
    return facts


def group_lines(tables: Tables, body: list[Line]) -> Iterator[Line]:
    for line in body:
        if line.words[0] != "include":
            yield line
            continue
        _, name, prefix = line.words
        for row in tables.shared_rows[name]:
            yield Line(row.place, tuple(word.replace("$0", prefix) for word in row.words),
                       row.condition & line.condition)


def split_differences(words: Iterable[str]) -> tuple[dict[str, str], tuple[str, ...]]:
    """What the words such as `gfx12=0x1a` say for each generation, and the other words."""
    differences, others = {}, []
    for word in words:
        generation, _, value = word.partition("=")
        if generation in GENERATIONS:
            differences[generation] = value
        else:
            others.append(word)
    return differences, tuple(others)


def read_opcode(line: Line, name: str, texts: Iterable[str]) -> tuple[str, tuple[str, ...]]:
    """The number and the spellings that a column, and then a difference from it, come to."""
    number, spellings = "-", [name]
    for text in texts:
        found = re.fullmatch(r"(-|0x[0-9a-f]+|\d+)?(?:/(!?)(\w+))?", text)
        if not found:
            raise line.error(f"expected an opcode number or '-', found '{text}'")
        number = found[1] or number
        if found[3]:
            spellings = [found[3]] if found[2] else [found[3], *spellings]
    return number, tuple(spellings)


def read_group(tables: Tables, head: Line, body: list[Line]) -> None:
    for line in group_lines(tables, body):
        # The heading's attributes go through the family too, so that they can say `$1`.
        columns = 1 + COLUMNS
        whole = replace(line, words=line.words[:columns] + head.words[2:] + line.words[columns:])
        for rank, (name, *words) in family(tables, whole):
            differences, attributes = split_differences(words[COLUMNS:])
            row = Row(line, name, head.words[1], read_shape(tables, line, list(attributes)),
                      read_facts(tables, line, attributes), {}, {})
            for generation, column in GENERATIONS.items():
                number, spellings = read_opcode(line, name, (words[column], differences.get(generation, "")))
                if number != "-":
                    row.numbers[generation], row.spellings[generation] = int(number, 0) + rank, spellings
            tables.rows.append(row)


def read_processors(tables: Tables, head: Line, body: list[Line]) -> None:
    family_number = len(tables.processors)
    for name, machine, version, *own in (line.words for line in body):
        features = frozenset([*head.words[1:], *own])
        tables.features |= features
        tables.processors.append(
            Processor(name, int(machine, 0), tuple(map(int, version.split("."))), family_number, features))


def read_feature(tables: Tables, line: Line) -> None:
    name, *owners = line.words
    if unknown := set(owners) - tables.features - set(GENERATIONS):
        raise line.error(f"'{unknown.pop()}' is neither a generation nor a feature from above")
    tables.features.add(name)
    tables.processors = [each if each.features.isdisjoint(owners) else replace(each, features=each.features | {name})
                         for each in tables.processors]


def with_limits(processor: Processor, head: Line, body: list[Line]) -> Processor:
    rows = [head] + [line for line in body if line.words[0] in processor.features]
    limits = {word.partition("=")[0]: word for line in rows for word in line.words[1:]}
    return replace(processor, limits=tuple(limits.values()))


def read_definition(tables: Tables, head: Line, body: list[Line]) -> None:
    keyword, *words = head.words
    all_words = words + [word for line in body for word in line.words]
    if keyword == "processors":
        read_processors(tables, head, body)
    elif keyword == "features":
        for line in body:
            read_feature(tables, line)
    elif keyword == "limits":
        for line in body:
            if line.words[0] not in tables.features:
                raise line.error(f"no processor above has the feature '{line.words[0]}'")
        tables.processors = [with_limits(processor, head, body) for processor in tables.processors]
    elif keyword == "types":
        for name, bits, number, element_bits in (line.words for line in body):
            tables.types[name] = Type(int(bits), number, int(element_bits))
    elif keyword == "rows":
        tables.shared_rows[words[0]] = body
    elif keyword == "list":
        tables.lists[all_words[0]] = all_words[1:]
    elif keyword in ("traits", "flags", "actions", "roles", "counters", "data_forms", "words"):
        known = tables.declared.setdefault(keyword, [])
        known += [word for word in dict.fromkeys(all_words) if word not in known]
    elif keyword in ("tag", "variant"):
        (tables.derived_tags if keyword == "tag" else tables.variants).append(head)
    elif keyword in ("format", "encodings"):
        (tables.formats if keyword == "format" else tables.encodings)[words[0]] = body
    elif keyword not in ("group", "names", *MNEMONIC_BLOCKS):
        raise head.error(f"unknown block '{keyword}'")


def read_families(tables: Tables, head: Line, body: list[Line]) -> None:
    if head.words[0] == "group":
        read_group(tables, head, body)
    elif head.words[0] == "names":
        tables.names.setdefault(head.words[1], []).extend(
            (name, int(value, 0) + rank, line.condition)
            for line in body for rank, (name, value) in family(tables, line))
    elif head.words[0] in MNEMONIC_BLOCKS:
        getattr(tables, head.words[0]).extend(
            replace(line, words=tuple(words)) for line in body for _, words in family(tables, line))


def read_tables(paths: list[Path]) -> Tables:
    tables = Tables()
    blocks = [block for path in paths for block in read_blocks(tables, path)]
    for step in (read_definition, read_families):
        for head, body in blocks:
            step(tables, head, body)
    return tables
