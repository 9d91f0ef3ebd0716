"""The gfxas module."""
import os
import pickle
import subprocess
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest

import gfxas

FILL = """
.kernel fill
.arg out, buffer
.arg value, u32
.insert_waits
    s_load_dwordx2 s[16:17], s[fill.arguments:fill.arguments+1], fill.out
    s_load_dword s18, s[fill.arguments:fill.arguments+1], fill.value
    v_lshl_add_u32 v0, s[fill.group_x], 2, v0
    v_add_u32 v1, s18, v0
    v_lshlrev_b32 v0, 2, v0
store:
    global_store_dword v0, v1, s[16:17]
    s_endpgm
.end_kernel
"""
CLOBBER = """s_and_saveexec_b64 s[4:5], vcc
s_cmp_eq_u32 s2, 0
  s_or_b64 exec, exec, s[4:5]
s_cselect_b32 s3, 1.0, 2.0
s_endpgm
"""


@pytest.mark.parametrize("link", [True, False])
def test_gives_the_programs_bytes(link):
    command = [os.environ["GFXAS"], "-mcpu=gfx90a", "-", "-o", "-"] + ["-c"] * (not link)
    assert gfxas.assemble(FILL, "gfx90a", link=link) == subprocess.check_output(command, input=FILL.encode())


def test_round_trip():
    binary = gfxas.assemble(FILL, "gfx942")
    listing = gfxas.disassemble(binary)
    assert "s_waitcnt lgkmcnt(0)" in listing
    assert gfxas.disassemble(gfxas.assemble(listing)) == listing
    assert gfxas.lint(bytearray(binary)) == gfxas.lint(FILL, "gfx942") == []


def test_links_sources_and_objects():
    helper = gfxas.assemble(".globl f\n.protected f\nf: s_nop 5\ns_endpgm", "gfx900", link=False)
    assert "s_nop 5" in gfxas.disassemble(gfxas.assemble([".data\n.quad f", helper], "gfx900"))


def test_symbols_and_includes(tmp_path):
    (tmp_path / "ü").mkdir()
    (tmp_path / "ü" / "outer.inc").write_text('.include "inner.inc"')
    (tmp_path / "ü" / "inner.inc").write_text("s_nop N + (BIG >> 63)")
    (tmp_path / "k.s").write_text('.include "ü/outer.inc"')
    symbols = {"N": 2, "BIG": 2**63}
    for binary in (gfxas.assemble('.include "outer.inc"', "gfx900", symbols=symbols, include_dirs=[tmp_path / "ü"]),
                   gfxas.assemble(tmp_path / "k.s", "gfx900", symbols=symbols)):
        assert "s_nop 3" in gfxas.disassemble(binary)
    with pytest.raises(gfxas.Error, match="no such file"):
        gfxas.assemble('.include "outer.inc"', "gfx900")


def test_findings():
    [found] = gfxas.lint(CLOBBER, "gfx900", name="k.s")
    assert (found.severity, found.file, found.line, found.column, found.end_column, found.rule) == \
        ("warning", "k.s", 3, 3, 11, "scc-clobbered")
    assert found.message in found.text and [note.line for note in found.notes] == [2, 4, 0]
    assert gfxas.lint(CLOBBER, "gfx900", allow=["scc-clobbered"]) == []


def test_errors():
    with pytest.raises(gfxas.Error, match="v_mov_b32") as caught:
        gfxas.assemble("s_nop 0\nv_mov_b33 v0, v1", "gfx900")
    [error] = pickle.loads(pickle.dumps(caught.value)).diagnostics
    assert (error.severity, error.line) == ("error", 2)
    for call in lambda: gfxas.lint("v_bad", "gfx900"), lambda: gfxas.disassemble(b"junk"), \
            lambda: gfxas.assemble("", "gfx1"), lambda: gfxas.assemble("", "gfx900", code_object_version=99):
        pytest.raises(gfxas.Error, call)


def test_arguments_are_not_cut_short():
    pytest.raises(OverflowError, gfxas.assemble, "", "gfx900", symbols={"N": 2**64})
    pytest.raises(TypeError, gfxas.assemble, "", "gfx900", symbols={"N": 1.5})
    pytest.raises(ValueError, gfxas.assemble, "", "gfx900\0junk")
    pytest.raises(TypeError, gfxas.assemble, "", "gfx900", include_dirs="inc")


def test_warnings():
    with pytest.warns(gfxas.AssemblyWarning, match="truncated-value") as caught:
        gfxas.assemble("s_nop 256", "gfx900")
    assert caught[0].filename == __file__ and caught[0].message.diagnostic.line == 1
    wraps = "buffer_load_dword v0, off, s[0:3], 0 offset:4100"
    pytest.raises(gfxas.Error, gfxas.assemble, wraps, "gfx900")
    with warnings.catch_warnings(record=True) as caught:
        assert gfxas.assemble(wraps, "gfx900", permissive=True) and len(caught) == 1


def test_threads(tmp_path):
    """The job can end only if another thread runs while it waits for its include."""
    os.mkfifo(tmp_path / "late.inc")
    writer = threading.Thread(target=(tmp_path / "late.inc").write_text, args=["s_nop 7"])
    writer.start()
    assert "s_nop 7" in gfxas.disassemble(gfxas.assemble('.include "late.inc"', "gfx900", include_dirs=[tmp_path]))
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: gfxas.assemble(FILL, "gfx90a"), range(40)))) == 1


def fill(out, value=numpy.uint32(10), **options):
    return gfxas.run(FILL, out, value, processor="gfx90a", **{"grid": 2, "block": 4, **options})


def test_run_changes_arrays_in_place():
    out = numpy.zeros(9, numpy.uint32)
    assert "v1: 14 15 16 17 -" in fill(out, prints=["store:v1/u32"])
    assert out.tolist() == [*range(10, 18), 0]
    gfxas.run(gfxas.assemble(FILL, "gfx942"), out, numpy.int32(0), kernel="fill", grid=(1, 1), block=[2])
    assert out.tolist()[:3] == [0, 1, 12]


def test_run_keeps_an_arrays_layout():
    rows, columns, strided = (numpy.zeros((2, width), "u4", order) for width, order in ((4, "C"), (4, "F"), (8, "C")))
    for out in rows, columns, strided[:, ::2]:
        fill(out)
    assert rows.tolist() == [[10, 11, 12, 13], [14, 15, 16, 17]]
    assert columns.tolist() == [[10, 12, 14, 16], [11, 13, 15, 17]]
    assert strided[0].tolist() == [10, 0, 11, 0, 12, 0, 13, 0]


def test_a_fault_changes_nothing():
    out = numpy.zeros(7, numpy.uint32)
    with pytest.raises(gfxas.Error, match="lanes 3") as caught:
        fill(out, prints=["store:v0"])
    assert caught.value.diagnostics[0].rule == "run-bounds" and "store: work-group 1" in caught.value.output
    assert not out.any()
    fill(out, sanitize=False)
    assert out[6] == 16


def test_run_refuses_what_it_would_have_to_guess():
    out = numpy.zeros(8, numpy.uint32)
    for value in 5, 1.0, [1], numpy.zeros(1, ">u4"), numpy.array([None]):
        pytest.raises(TypeError, fill, out, value)
    pytest.raises(gfxas.Error, fill, out, numpy.uint64(5))
    for grid in 0, 2**32, (1, 1, 1, 1):
        pytest.raises(ValueError, fill, out, grid=grid)
    with pytest.raises(ValueError, match="shares memory"):
        gfxas.run(FILL.replace(".insert", ".arg more, buffer\n.insert"), out, numpy.uint32(1), out[:2],
                  processor="gfx90a", block=4)
    out.flags.writeable = False
    pytest.raises(ValueError, fill, out)


def test_the_manuals_generator():
    with open(os.path.join(os.environ["SRCDIR"], "docs", "python.md")) as page:
        names = {}
        exec(page.read().split("```python\n")[1].split("```")[0], names)
    assert names["y"].any()
