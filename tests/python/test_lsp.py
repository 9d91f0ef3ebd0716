"""gfxas lsp, message by message."""
import json
import os
import random
import subprocess

import pytest

TARGET = '.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"\n'


class Client:
    def __init__(self, folder, **settings):
        self.folder, self.published, self.last_id = folder, {}, 0
        self.server = subprocess.Popen([os.environ["GFXAS"], "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.ask("initialize", rootUri=folder.as_uri(), capabilities={}, initializationOptions=settings)

    def write(self, data):
        self.server.stdin.write(data)
        self.server.stdin.flush()

    def send(self, message):
        body = json.dumps(message).encode()
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def tell(self, method, **parameters):
        self.send({"jsonrpc": "2.0", "method": method, "params": parameters})

    def reply(self):
        while True:
            length = int(self.server.stdout.readline().split(b":")[1])
            self.server.stdout.readline()
            message = json.loads(self.server.stdout.read(length))
            if "id" in message:
                return message
            self.published[message["params"]["uri"]] = message["params"]["diagnostics"]

    def ask(self, method, **parameters):
        self.last_id += 1
        self.send({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": parameters})
        reply = self.reply()
        assert reply["id"] == self.last_id
        return reply["result"] if "result" in reply else reply["error"]["code"]

    def uri(self, name):
        return (self.folder / name).as_uri()

    def open(self, name, text):
        self.tell("textDocument/didOpen", textDocument={"uri": self.uri(name), "version": 1, "text": text})

    def change(self, name, *changes):
        self.tell("textDocument/didChange", textDocument={"uri": self.uri(name), "version": 2}, contentChanges=changes)

    def at(self, method, name, line=0, character=0, **more):
        return self.ask(f"textDocument/{method}", textDocument={"uri": self.uri(name)},
                        position={"line": line, "character": character}, **more)

    def hover(self, *place):
        return self.at("hover", *place)["contents"]["value"]

    def diagnostics(self, name):
        self.at("documentSymbol", name)
        return self.published[self.uri(name)]


@pytest.fixture
def start(tmp_path):
    clients = []
    folder = tmp_path / "a földer"
    folder.mkdir()
    yield lambda **settings: clients.append(Client(folder, **settings)) or clients[-1]
    for client in clients:
        assert client.ask("shutdown") is None
        client.tell("exit")
        assert client.server.wait(10) == 0


def span(line, start, end):
    return {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}


def places(locations):
    return [(each["uri"].rsplit("/")[-1], each["range"]["start"]["line"]) for each in locations]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_columns_count_utf16(start, newline):
    client = start()
    client.open("k.s", (TARGET + "/* é😀 */ v_mov_b33 v0, v1\n").replace("\n", newline))
    [found] = client.diagnostics("k.s")
    assert (found["range"], found["severity"]) == (span(1, 10, 19), 1)
    client.change("k.s", {"range": span(1, 18, 19), "text": "2"})
    assert client.diagnostics("k.s") == []


def test_a_finding_brings_its_notes(start):
    client = start(processor="gfx900")
    client.open("k.s", "s_and_saveexec_b64 s[4:5], vcc\ns_cmp_eq_u32 s2, 0\ns_or_b64 exec, exec, s[4:5]\n"
                       "s_cselect_b32 s3, 1.0, 2.0\ns_endpgm\n")
    [found] = client.diagnostics("k.s")
    assert (found["code"], found["range"], found["severity"]) == ("scc-clobbered", span(2, 0, 8), 2)
    assert places(each["location"] for each in found["relatedInformation"]) == [("k.s", 1), ("k.s", 3)]
    assert "\nmove the s_or_b64" in found["message"] and "checked" not in found["message"]


def test_hover(start):
    client = start()
    client.open("k.s", TARGET + ".set N, 6 * 7\n.macro twice r, by=1\nv_add_nc_u32 \\r, \\by, \\r\n"
                "v_add_nc_u32 \\r, \\by, \\r\n.endm\nv_mov_b32 v0, N\ns_or_saveexec_b32 s0, -1\ntwice v2\n"
                "s_mov_b32 exec_lo, s0\ns_branch done\ndone: s_endpgm\n")
    shown = client.hover("k.s", 6, 2)
    assert all(part in shown for part in ("[0xaa,0x02,0x00,0x7e]", "writes `v0` (vdst)", "exec: Exact"))
    assert "N = 42 // 0x2a" in client.hover("k.s", 6, 14)
    shown = client.hover("k.s", 8, 1)
    assert ".macro twice r, by=1" in shown and shown.count("v2, 1, v2") == 2 and "exec: WWM" in shown
    assert "[0x00,0x00,0xa0,0xbf]" in client.hover("k.s", 10, 0)
    assert "done: // .text + 0x18" in client.hover("k.s", 10, 10)
    assert client.at("hover", "k.s", 0, 2) is None and client.at("hover", "k.s", 99, 99) is None


def test_names_across_includes(start):
    client = start()
    (client.folder / "defs.inc").write_text(".set WIDTH, 4 // WIDTH\n.macro stop\ns_nop WIDTH\ns_endpgm\n.endm\n")
    client.open("k.s", TARGET + '.include "defs.inc"\nmain:\n.Lloop: s_nop WIDTH\n.ascii "WIDTH..."\nstop\n')
    assert client.at("definition", "k.s", 3, 15) == {"uri": client.uri("defs.inc"), "range": span(0, 5, 10)}
    assert client.at("definition", "k.s", 5, 4)["range"] == span(1, 7, 11)
    uses = [("k.s", 3), ("defs.inc", 2)]
    assert places(client.at("references", "k.s", 3, 15, context={"includeDeclaration": False})) == uses
    assert len(client.at("references", "k.s", 3, 15, context={"includeDeclaration": True})) == 3
    assert [each["name"] for each in client.at("documentSymbol", "k.s")] == ["main"]

    # The unsaved text of an included file counts, and it is judged where it is included.
    client.open("defs.inc", ".set WIDTH, 4\n.macro stop\ns_nop WIDTH\ns_end\n.endm\n")
    assert [each["range"] for each in client.diagnostics("defs.inc")] == [span(3, 0, 5)]
    assert [each["range"] for each in client.diagnostics("k.s")] == [span(5, 0, 4)]
    assert places(client.at("references", "defs.inc", 0, 6, context={"includeDeclaration": False})) == uses
    assert "0xbf" in client.hover("defs.inc", 2, 1)
    client.tell("textDocument/didClose", textDocument={"uri": client.uri("defs.inc")})
    assert all(each["severity"] != 1 for each in client.diagnostics("k.s"))


def test_completion_is_for_the_target(start):
    client = start(processor="gfx90a")
    client.open("a.s", ".set v_mine, 1\nv_mfma_f64_\nv_mov_b32 v0, v_m")
    client.open("b.s", TARGET + "v_mfma_\n")
    assert "v_mfma_f64_4x4x4f64" in [each["label"] for each in client.at("completion", "a.s", 1, 11)]
    assert [each["label"] for each in client.at("completion", "a.s", 2, 17)] == ["v_mine"]
    assert client.at("completion", "b.s", 1, 7) == []


def test_compile_commands(start):
    client = start(processor="gfx1100")
    build = client.folder / "build"
    (build / "made").mkdir(parents=True)
    (build / "made" / "sizes.inc").write_text(".set B, A + 1\n")
    (client.folder / "c.h").write_text("#define C 7\n")
    for name in "k.s", "p.S":
        (client.folder / name).write_text("")
    (build / "compile_commands.json").write_text(json.dumps([
        {"directory": str(build), "file": "../k.s",
         "command": "clang -x assembler -mcpu=gfx908 -I made '-Wa,-defsym,A=2' -c ../k.s -o k.o"},
        {"directory": str(build), "file": "../p.S",
         "arguments": ["gfxas", "-mcpu=gfx908", "--cpp=false", "-DD=1", "../p.S"]}]))
    client.open("k.s", '.include "sizes.inc"\nv_accvgpr_write_b32 a0, B\ns_endpgm\n')
    assert client.diagnostics("k.s") == [] and "B = 3" in client.hover("k.s", 1, 24)
    assert not (build / "k.o").exists()
    client.open("p.S", '#include "c.h"\ns_nop C + D\n  s_nope\n')
    assert [each["range"] for each in client.diagnostics("p.S")] == [span(2, 2, 8)]
    assert "s_nop 8" in client.hover("p.S", 1, 0)


def test_settings_may_change(start):
    client = start()
    client.open("k.s", "s_endpgm\n")
    assert "no processor" in client.diagnostics("k.s")[0]["message"]
    client.tell("workspace/didChangeConfiguration", settings={"gfxas": {"flags": ["-mcpu=gfx900"]}})
    assert client.diagnostics("k.s") == []


def test_nothing_ends_the_server(start):
    client = start()
    assert client.ask("no/such") == -32601 and client.ask("textDocument/hover") == -32602
    client.tell("$/unknown")
    client.tell("textDocument/didOpen", textDocument=3)
    client.change("never-opened.s", {"text": "x"})
    for broken, code in (b'Content-Length: 3\r\n\r\n{"a', -32700), (b"Content-Length: 2\r\n\r\n[]", -32600), \
            (b"Content-Length: -5\r\n\r\n", -32700), (b"junk\r\n\r\nxContent-Length: 1\r\n\r\n\xff", -32700):
        client.write(broken)
        assert client.reply()["error"]["code"] == code
    client.open("k.s", TARGET + '.include "/dev/stdin"\n.print "noise"\n\0s_nop')
    assert client.diagnostics("k.s")


def test_half_typed_sources(start):
    client, chance = start(), random.Random(1)
    with open(os.path.join(os.environ["SRCDIR"], "examples", "textured_ps_gfx1100.s")) as example:
        whole = example.read()
    client.open("k.s", whole)
    for _ in range(60):
        cut = chance.randrange(len(whole))
        client.change("k.s", {"text": whole[:cut] + whole[cut + chance.choice([1, 5, 30, len(whole)]):]})
        for method in "hover", "definition", "references", "completion":
            assert not isinstance(client.at(method, "k.s", chance.randrange(50), chance.randrange(30)), int)
    client.change("k.s", {"text": whole})
    assert client.diagnostics("k.s") == []
