"""Forms to C: the enumerations of tables.h, and the arrays of tables.c that isa/form.h declares."""
import re
from typing import Iterable, Iterator

from forms import Encoding, Form, Forms
from layout import Slot
from model import HIDDEN, SIDE_BITS, SUFFIXES, TableError
from signature import signature

NOTICE = "/* Generated from isa/table by isa/generator. */\n"
FNV_OFFSET, FNV_PRIME = 2166136261, 16777619  # as in isa/lookup.c
# The bits in a set of them
ROOM = {"instruction sets": 32, "traits": 64, "flags": 32, "roles": 32, "counters": 8, "data_forms": 32}


def constant(prefix: str, name: str) -> str:
    return f"{prefix}_{re.sub('[^A-Z0-9_]', '_', name.upper())}"


def union(prefix: str, names: Iterable[str]) -> str:
    return "|".join(constant(prefix, name) for name in sorted(names)) or "0"


def enumeration(name: str, constants: Iterable[str]) -> str:
    return f"enum {name} {{\n" + "".join(f"    {member},\n" for member in constants) + "};\n"


def array(declaration: str, rows: Iterable[object]) -> str:
    return f"const {declaration}[] = {{\n" + "".join(f"{row},\n" for row in rows) + "};\n"


def dictionary(name: str, texts: list[str]) -> Iterator[str]:
    """Spellings with an open-addressed hash table over them. Entry 0 stands for none."""
    size = 1 << (2 * len(texts)).bit_length()
    table, offsets = [0] * size, [0]
    for index, text in enumerate(texts):
        offsets.append(offsets[-1] + len(text) + 1)
        value = FNV_OFFSET
        for byte in text.encode():
            value = (value ^ byte) * FNV_PRIME & 0xFFFFFFFF
        while table[value % size]:
            value += 1
        table[value % size] = index if text else 0
    yield f"static const char {name}_text[] =\n" + "\n".join(f'"{text}\\0"' for text in texts) + ";\n"
    yield "static " + array(f"uint32_t {name}_offsets", offsets)
    yield "static " + array(f"uint16_t {name}_table", table)
    yield f"const struct dictionary {name} = {{{name}_text, {name}_offsets, {name}_table, {size}, {len(texts)}}};\n"


class Emitter:
    def __init__(self, forms: Forms) -> None:
        self.forms, self.tables = forms, forms.tables
        self.encodings = list(forms.encodings)
        self.slot_lists = list(dict.fromkeys(encoding.slots for encoding in self.encodings))
        slots = [slot for slots in self.slot_lists for slot in slots]
        self.codecs = sorted({slot.codec for slot in slots})
        self.checks = sorted({check for encoding in self.encodings for check in encoding.checks})
        # Generations get no constant, so that C cannot ask for one.
        self.features = sorted(name for name in self.tables.features if not name.startswith("gfx"))
        named = (word for entries in self.tables.names.values() for word, _, _ in entries)
        self.words = sorted({*self.tables.declared["words"], *named, *(slot.word for slot in slots)})
        self.mnemonics = {name: index for index, name in enumerate(["", *forms.mnemonics])}
        self.opcodes = list(dict.fromkeys(row.name for row in self.tables.rows))
        self.form_numbers = {form: index for index, form in enumerate(forms.sets, 1)}
        counts = {kind: len(members) for kind, members in self.tables.declared.items()}
        for kind, count in (*counts.items(), ("instruction sets", len(forms.instruction_sets))):
            if count > ROOM.get(kind, 65535):
                raise TableError(f"there are {count} {kind}, more than their member in isa/form.h can hold")

    def word(self, word: str) -> str:
        """`LDS` beside `lds` becomes WORD_LDS_CAPITALS."""
        return constant("WORD", word) + "_CAPITALS" * (word != word.lower() and word.lower() in self.words)

    def header(self) -> Iterator[str]:
        tables = self.tables
        yield f"{NOTICE}#ifndef ISA_TABLES_H\n#define ISA_TABLES_H\n#include <stdint.h>\n"
        yield enumeration("", [f"PROCESSOR_COUNT = {len(tables.processors)}",
                               f"FORM_COUNT = {len(self.form_numbers) + 1}"])
        yield enumeration("word", ["WORD_NONE", "WORD_UNKNOWN", *map(self.word, self.words)])
        for name, prefix, members in (("feature", "FEATURE", ["none", *self.features]),
                                      ("value_type", "TYPE", ["none", *tables.types]),
                                      ("format", "FORMAT", list(tables.formats)),
                                      ("name_set", "NAMES", ["none", *tables.names]),
                                      ("action", "DOES", ["none", *tables.declared["actions"]]),
                                      ("counter", "COUNTER", tables.declared["counters"]),
                                      ("data_form", "DATA", tables.declared["data_forms"]),
                                      ("opcode", "OP", ["none", *self.opcodes])):
            yield enumeration(name, (constant(prefix, member) for member in [*members, "count"]))
        roles = [constant("ROLE", role) for role in tables.declared["roles"]]
        yield enumeration("row_role", [*roles, "ROW_ROLE_COUNT"])
        yield enumeration("hidden", (f"{constant('HIDDEN', name)} = 1 << {at}" for at, name in enumerate(HIDDEN)))
        for at, flag in enumerate(tables.declared["flags"]):
            yield f"#define {constant('SLOT', flag)} (UINT32_C(1) << {at})"
        for at, trait in enumerate(tables.declared["traits"]):
            yield f"#define {constant('TRAIT', trait)} (UINT64_C(1) << {at})"
        yield "#endif\n"

    def slot(self, slot: Slot) -> str:
        pieces = ",".join(f"{{{low},{width}}}" for low, width in slot.bits) or "{0,0}"
        fields = [f".bits={{{{{pieces}}}}}", f".word={self.word(slot.word)}", f".codec={self.codecs.index(slot.codec)}",
                  f".flags={union('SLOT', slot.flags)}", f".names={constant('NAMES', slot.names)}",
                  f".preset={slot.default}", f".parameter={slot.parameter}"]
        fields += [f".{name}_bit={bit}" for name, bit in zip(SIDE_BITS, slot.side_bits) if bit]
        if operand := slot.operand:
            fields += [f".type={constant('TYPE', operand.type)}", f".dwords={-(-operand.bits // 32)}",
                       f".reads={int('r' in operand.access)}", f".writes={int('w' in operand.access)}",
                       f".used={operand.used:#x}"]
        return f"{{{','.join(fields)}}}"

    def encoding(self, encoding: Encoding, first_slot: int, first_check: int) -> str:
        def hidden(access: str) -> str:
            return union("HIDDEN", {name for name, accesses in encoding.hidden if access in accesses})

        needed = [at + 1 for at, slot in enumerate(encoding.slots)
                  if "required" in slot.flags or slot.flags.isdisjoint(("modifier", "optional"))]
        preset = ",".join(f"{encoding.preset >> at & 0xFFFFFFFF:#x}" for at in (0, 32, 64))
        return (f"{{.traits={union('TRAIT', encoding.traits)},.fixed_mask={encoding.fixed_mask % 2**64:#x}u,"
                f".preset={{{preset}}},.first_slot={first_slot},.slot_count={len(encoding.slots)},"
                f".needed_slots={max(needed, default=0)},.first_check={first_check},.size={encoding.size},"
                f".format={constant('FORMAT', encoding.format)},.suffix={SUFFIXES.index(encoding.suffix)},"
                f".prints_suffix={int(encoding.prints_suffix)},.reads={hidden('r')},.writes={hidden('w')}}}")

    def encoding_arrays(self) -> Iterator[str]:
        first_slot, first_check = {}, {}
        slots: list[str] = []
        checks: list[str] = []
        for slot_list in self.slot_lists:
            first_slot[slot_list] = len(slots)
            slots += map(self.slot, slot_list)
        for check_list in dict.fromkeys(encoding.checks for encoding in self.encodings):
            first_check[check_list] = len(checks)
            checks += [*(f"check_{check}" for check in check_list), "NULL"]
        yield "".join(f"extern const struct codec codec_{codec};\n" for codec in self.codecs)
        yield "".join(f"check_function check_{check};\n" for check in self.checks)
        yield array("struct codec *const isa_codecs", [*(f"&codec_{codec}" for codec in self.codecs), "NULL"])
        yield array("check_pointer isa_checks", checks)
        yield array("struct slot isa_slots", slots)
        yield array("struct encoding isa_encodings",
                    (self.encoding(each, first_slot[each.slots], first_check[each.checks]) for each in self.encodings))

    def form(self, form: Form, sets: int) -> str:
        facts = dict(form.facts)

        def one(prefix: str, key: str) -> str:
            return constant(prefix, min(facts.get(key) or {"none"}))

        def several(prefix: str, key: str) -> str:
            return "|".join(f"1u<<{constant(prefix, name)}" for name in sorted(facts.get(key, ()))) or "0"

        return (f"{{{form.op_bits:#x}u,{sets:#x},{several('ROLE', 'role')},{form.encoding},"
                f"{constant('OP', form.opcode)},{self.mnemonics[form.spelling]},{one('DOES', 'does')},"
                f"{one('OP', 'twin')},{several('COUNTER', 'counter')},{several('COUNTER', 'awaits')},"
                f"{several('DATA', 'data')}}}")

    def candidate(self, form: Form, sets: int) -> str:
        encoding = self.encodings[form.encoding]
        needs_true16 = "true16" in encoding.traits and encoding.format != "VOPC_32"  # LLVM takes those in either mode
        return f"{{{sets:#x},{self.form_numbers[form]},{SUFFIXES.index(encoding.suffix)},{int(needs_true16)}}}"

    def form_arrays(self) -> Iterator[str]:
        forms = self.forms
        yield array("struct form isa_forms", ["{0}", *(self.form(form, sets) for form, sets in forms.sets.items())])
        starts = [0, 0]
        candidates: list[str] = []
        for choices in forms.mnemonics.values():
            ranked = sorted(choices, key=lambda form: (forms.ranks[form],
                                                       "true16" not in self.encodings[form.encoding].traits))
            candidates += (self.candidate(form, choices[form]) for form in ranked)
            starts.append(len(candidates))
        yield array("struct candidate isa_candidates", candidates)
        yield array("uint32_t isa_first_candidate", starts)
        yield array("uint16_t isa_opcode_mnemonics", [0, *(self.mnemonics.get(name, 0) for name in self.opcodes)])
        yield array("uint16_t isa_counterparts", self.counterparts())
        yield from dictionary("isa_mnemonics", list(self.mnemonics))

    def counterparts(self) -> Iterator[int]:
        for line in self.tables.counterparts:
            names = [word.strip("()") for word in line.words]
            if unknown := set(names) - set(self.mnemonics):
                raise line.error(f"no instruction is called {unknown.pop()}")
            yield from (*(self.mnemonics[name] for name in names), 0)
        yield 0

    def name_arrays(self) -> Iterator[str]:
        starts = [0, 0]
        entries: list[str] = []
        for names in self.tables.names.values():
            entries += (f"{{{self.forms.sets_where(condition):#x},{value},{self.word(word)}}}"
                        for word, value, condition in names)
            starts.append(len(entries))
        yield array("struct named_value isa_named_values", entries)
        yield array("uint16_t isa_first_named_value", starts)
        yield from dictionary("isa_words", ["", "", *self.words])

    def source(self) -> Iterator[str]:
        yield f'{NOTICE}#include "isa/codecs/codec.h"\n#include "isa/semantics/signature.h"\n'
        yield array("struct processor processors", (
            f'{{"{each.name}",{each.elf_machine:#x},{",".join(map(str, (*each.version, 0)[:4]))},'
            f"{self.forms.instruction_sets.index(self.forms.set_of[each.name])},{each.family},"
            f"{{0,{','.join(str(int(feature in each.features)) for feature in self.features)}}},"
            f"{','.join('.' + limit for limit in each.limits)}}}"
            for each in self.tables.processors))
        yield array("struct type_layout isa_types", ["{0}", *(
            f"{{{each.bits},{each.element_bits},{constant('NUMBER', each.number)}}}"
            for each in self.tables.types.values())])
        yield from self.encoding_arrays()
        yield from self.form_arrays()
        rows = {row.name: row for row in self.tables.rows}
        yield array("struct signature isa_signatures", ["{.part=0}", *(
            signature(rows[name]) if name.startswith(("s_", "v_")) else "{.part=0}" for name in self.opcodes)])
        yield from self.name_arrays()
