"""How long `gfxas lsp` takes to answer a change to a large kernel, as the editor sees it."""
import json
import statistics
import subprocess
import time
from pathlib import Path
from typing import IO, Any

URI = "file:///unsaved/gemm.s"
LINES = 10_000


def kernel(lines: int) -> str:
    """An unrolled product, with loads in flight and a divergent store in each step."""
    text = ['.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"', ".set v_sum, 16", ".kernel product", ".arg data, buffer",
            "s_nop 0", "s_load_dwordx2 s[16:17], s[product.arguments:product.arguments+1], product.data",
            "v_lshlrev_b32 v1, 4, v0", *(f"v_mov_b32 v[v_sum+{n}], 0" for n in range(64)), "s_waitcnt lgkmcnt(0)"]
    step = 0
    while len(text) < lines:
        step += 1
        text += [f"global_load_dwordx4 v[4:7], v1, s[16:17] offset:{step % 256 * 16}",
                 f"global_load_dwordx4 v[8:11], v1, s[16:17] offset:-{step % 256 * 16}", "s_waitcnt vmcnt(0)",
                 *(f"v_fmac_f32 v[v_sum+{(step * 16 + n) % 64}], v{4 + n % 4}, v{8 + n // 4}" for n in range(16)),
                 f"v_cmp_gt_u32 vcc, {step}, v0", "s_and_saveexec_b64 s[18:19], vcc",
                 f"global_store_dword v1, v[v_sum+{step % 64}], s[16:17]", "s_mov_b64 exec, s[18:19]"]
    return "\n".join([*text, "s_endpgm", ".end_kernel", ""])


def send(stream: IO[bytes], method: str, parameters: object, **more: int) -> None:
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": parameters, **more}).encode()
    stream.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    length = int(stream.readline().split(b":")[1])
    stream.readline()
    return json.loads(stream.read(length))


def answer_seconds(gfxas: Path, changes: int) -> list[float]:
    times = []
    with subprocess.Popen([gfxas, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        send(server.stdin, "initialize", {"capabilities": {}}, id=1)
        receive(server.stdout)
        send(server.stdin, "textDocument/didOpen", {"textDocument": {"uri": URI, "version": 0, "text": kernel(LINES)}})
        receive(server.stdout)
        for version in range(1, changes + 1):
            digit = {"start": {"line": 4, "character": 6}, "end": {"line": 4, "character": 7}}
            start = time.perf_counter()
            send(server.stdin, "textDocument/didChange",
                 {"textDocument": {"uri": URI, "version": version},
                  "contentChanges": [{"range": digit, "text": str(version % 8)}]})
            found = receive(server.stdout)["params"]["diagnostics"]
            times.append(time.perf_counter() - start)
            if found:  # stopping early would be fast too
                raise SystemExit(f"the editor's kernel is not checked in full and found correct: {found[0]}")
    return times


def row(name: str, gfxas: Path, rounds: int) -> str:
    times = answer_seconds(gfxas, 10 * rounds)
    return f"| {name} | {LINES:,} | {statistics.median(times) * 1e3:.1f} ms | {max(times) * 1e3:.1f} ms |"
