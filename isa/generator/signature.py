"""What a row's name and tags say of the numbers that it computes with. isa/semantics/signature.h has the C."""
import re

from model import Row

TYPE = r"(?:[biu]\d+|iu\d|[bx]?f(?:16|32|64)|(?:fp|bf)[468])"
FLOATS = {"f16": "HALF", "bf16": "BFLOAT", "f32": "SINGLE", "xf32": "SINGLE", "f64": "DOUBLE"}
TAGS = ("reversed", "mixed", "any_float", "scaled")


def number(name: str) -> str:
    bits = name.lstrip("bfipux")
    if "f" in name:
        return f"{{{bits},.is_float=1,.format=FLOAT_{FLOATS.get(name, name.upper())}}}"
    return f"{{{bits},.is_signed={int(name[0] == 'i')}}}"


def signature(row: Row) -> str:
    """`v_cvt_f32_i32` names the result and the sources, `v_add_f32` both at once, and a third type is src1's."""
    tags = row.shape.tags
    name = next((tag for tag in tags if tag.startswith("as_")), row.name)
    types = re.findall(rf"(?:(?<=_)|(?<=\d)){TYPE}(?=_|$|{TYPE})", name) or ["b32"]
    result, left, right = (types + types[-1:] * 2)[:3]
    fields = [f".result={number(result)},.left={number(left)},.right={number(right)}"]
    fields += [f".is_{tag}=1" for tag in TAGS if tag in tags]
    fields += [f".part={tag[5:]}" for tag in tags if tag.startswith("part_")]
    if shape := re.search(r"(\d+)x\d+x(\d+)", row.name):
        fields.append(f".size={shape[1]},.depth={shape[2]},.is_truncated={int(left == 'xf32')}")
    return f"{{{','.join(fields)}}}"
