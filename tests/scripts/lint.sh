#!/bin/bash
# The lint command: its inputs, options, exit status and SARIF log.
# shellcheck source=tests/scripts/common.bash
. "$SRCDIR/tests/scripts/common.bash"

cat >bad.s <<'END'
.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
.macro choose
  s_cmp_eq_u32 s2, 0
  s_and_b64 exec, exec, vcc
  s_cselect_b32 s3, 1, 2
.endm
.type pick, @function
pick:
  v_cmp_lt_f32 vcc, 0, v0
.rept 1000
  choose
.endr
  s_endpgm
END
printf '.warning "of the assembler"\ns_endpgm\n' >clean.s
echo 'v_nonsense' >broken.s

exits 1 lint bad.s
contains stderr 'bad.s:4:3: warning: '
contains stderr "in macro 'choose'"
[ "$(tail -n 1 stderr)" = 'gfxas: note: 1 finding; 1 function checked, 0 not checked' ] || fail "$(cat stderr)"
exits 1 lint -Werror bad.s
contains stderr 'bad.s:4:3: error: '
exits 0 lint -Wno-scc-clobbered bad.s
exits 0 lint -w bad.s
exits 0 lint -mcpu=gfx900 -Werror clean.s
lacks stderr 'of the assembler'

# An input with errors does not hide the others' findings.
exits 2 lint -mcpu=gfx900 broken.s bad.s clean.s
contains stderr '1 finding; 2 functions checked'
exits 2 lint absent.s
exits 2 lint
exits 2 lint --stage=vertex bad.s
exits 2 lint --format=json bad.s

exits 0 -c bad.s
lacks stderr scc-clobbered
exits 0 --lint bad.s
contains stderr '[scc-clobbered]'
exits 1 --lint -Werror bad.s -o refused.hsaco
[ ! -e refused.hsaco ] || fail "an output was written after an error"
for binary in bad.o bad.hsaco; do
    exits 1 lint "$binary"
    contains stderr "$binary:pick+0x8: warning: "
done

printf 's_nop 0 // gfxas: stage(pixel)\ns_endpgm\n' >unsure.s
exits 0 lint -mcpu=gfx900 unsure.s
contains stderr '[not-checked]'
contains stderr '0 functions checked, 1 not checked'

# A deep nest stays within the budget, whichever end of its loops has the test, and a fault in it is found.
for test_first in 0 1; do
    awk -v test_first="$test_first" 'BEGIN {
        test = "v_cmp_lt_f32 vcc_lo, v0, v2\ns_or_b32 s4, vcc_lo, s4\ns_andn2_b32 exec_lo, exec_lo, s4\n"
        for (level = 0; level < 500; level++) {
            printf "s_mov_b32 s4, 0\n.Lhead%d:\n", level
            if (test_first) printf "%ss_cbranch_execz .Lout%d\n", test, level
            printf "v_writelane_b32 v%d, s4, %d\n", 32 + level / 32, level % 32
        }
        print "v_add_f32 v2, v2, v0\ns_or_saveexec_b32 s5, -1\nv_add_f32_dpp v8, v2, v2 row_shr:1"
        print "s_mov_b32 exec_lo, s5\nglobal_store_dword v1, v8, s[0:1]"
        while (level-- > 0) {
            printf "v_readlane_b32 s4, v%d, %d\n", 32 + level / 32, level % 32
            printf "%s .Lhead%d\n", test_first ? "s_branch" : test "s_cbranch_execnz", level
            printf ".Lout%d:\ns_or_b32 exec_lo, exec_lo, s4\n", level
        }
        print "s_endpgm"
    }' >nest.s
    exits 1 lint -mcpu=gfx1030 nest.s
    contains stderr '[wwm-undefined-lanes]'
    contains stderr '1 finding; 1 function checked, 0 not checked'
done

# So does one that keeps exec itself in the lanes, and a lane that two levels share is found.
for shared in -1 150; do
    awk -v shared="$shared" 'function home(level, before) {
        level -= level == shared
        return sprintf("v%d, %s%d", 32 + level / 32, before, level % 32)
    }
    BEGIN {
        for (level = 0; level < 300; level++)
            printf "s_mov_b32 s4, exec_lo\nv_writelane_b32 %s\n.Lhead%d:\n", home(level, "s4, "), level
        print "global_store_dword v1, v2, s[0:1]"
        while (level-- > 0) {
            printf "v_cmp_lt_f32 vcc_lo, v0, v2\ns_and_b32 exec_lo, exec_lo, vcc_lo\ns_cbranch_execnz .Lhead%d\n", level
            printf "v_readlane_b32 s4, %s\ns_mov_b32 exec_lo, s4\n", home(level, "")
        }
        print "global_store_dword v1, v2, s[0:1]\ns_endpgm"
    }' >saves.s
    exits $((shared > 0)) lint -mcpu=gfx1030 saves.s
    contains stderr '1 function checked, 0 not checked'
done
contains stderr 'exec is restored from lane 21 of v36, whose saved mask was overwritten'

# So does unoptimised code, with a new stack slot in each branch. The last slot is first written in its branch,
# and must not pass for written because earlier ones were.
cat >slots.s <<'END'
.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
.macro branch slot, is_set
  s_movk_i32 s6, 4 * \slot
  .if \is_set
    scratch_store_b32 off, v0, s6
  .endif
  v_cmp_lt_u32 vcc_lo, 7, v0
  s_and_saveexec_b32 s4, vcc_lo
  s_cbranch_execz 1f
  scratch_store_b32 off, v0, s6
1:
  s_or_b32 exec_lo, exec_lo, s4
  scratch_load_b32 v1, off, s6
  s_waitcnt vmcnt(0)
  global_store_b32 v0, v1, s[0:1]
.endm
main:
.set slot, 0
.rept 4000
  branch slot, 1
  .set slot, slot + 1
.endr
  branch slot, 0
  s_endpgm
END
exits 1 lint slots.s
contains stderr '[unwritten-lanes]'
contains stderr '1 finding; 1 function checked, 0 not checked'

# So does a long row of kills, each in a branch.
printf '%s\n' main: '.exec_begin ps' '.rept 4000' 'v_cmp_lt_f32 vcc_lo, v0, v2' 'p_if vcc_lo' \
    'v_cmp_lt_f32 vcc_lo, v1, v2' 'p_demote vcc_lo' p_endif .endr 'exp mrt0 v2, v3, v2, v3 done' s_endpgm \
    .exec_end >kills.s
exits 0 lint -mcpu=gfx1100 kills.s
contains stderr '1 function checked, 0 not checked'

cp bad.s 'a "b" 100%.s'
exits 2 lint -mcpu=gfx900 --format=sarif 'a "b" 100%.s' bad.o unsure.s broken.s
need python3
python3 - <<'END' || fail "the log is wrong: $(cat stdout)"
import json
run = json.load(open("stdout"))["runs"][0]
source, binary = run["results"][:2]
assert run["tool"]["driver"]["rules"][source["ruleIndex"]]["id"] == source["ruleId"] == "scc-clobbered"
assert source["locations"][0]["physicalLocation"] == {
    "artifactLocation": {"uri": "a%20%22b%22%20100%25.s"}, "region": {"startLine": 4}}
lines = [related["physicalLocation"]["region"]["startLine"] for related in source["relatedLocations"]]
assert lines[:2] == [11, 10] and 3 in lines[2:]
place = binary["locations"][0]["physicalLocation"]
assert place["artifactLocation"]["uri"] == "bad.o" and place["address"]["name"] == "pick+0x8"
invocation = run["invocations"][0]
assert not invocation["executionSuccessful"]
assert [each["level"] for each in invocation["toolExecutionNotifications"]] == ["note", "error"]
END

# The log of a binary has the faults of its descriptor and of its metadata too.
cat >kernel.s <<'END'
.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
.globl k
.p2align 8
.type k, @function
k:
  v_mov_b32 v9, 0
  s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 4
  .amdhsa_next_free_sgpr 8
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - {.name: k, .symbol: k.kd, .kernarg_segment_size: 0, .kernarg_segment_align: 4, .group_segment_fixed_size: 64,
     .private_segment_fixed_size: 0, .wavefront_size: 64, .sgpr_count: 16, .vgpr_count: 10,
     .max_flat_workgroup_size: 256}
.end_amdgpu_metadata
END
exits 0 -fpermissive -w kernel.s
exits 1 lint --format=sarif kernel.hsaco
python3 - <<'END' || fail "the log is wrong: $(cat stdout)"
import json
run = json.load(open("stdout"))["runs"][0]
assert {result["ruleId"] for result in run["results"]} == {"kernel-registers", "metadata-mismatch"}
for result in run["results"]:
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "kernel.hsaco"
END

# A URI has no empty, . or .. segment but at the start of a relative one.
mkdir -p deep/er
cd deep || exit
for pair in "$PWD/er/.././/../bad.s /bad.s" './er/../../deep/..//bad.s "../bad.s'; do
    exits 1 lint -mcpu=gfx900 --format=sarif "${pair% *}"
    contains stdout "${pair##* }\""
    lacks stdout deep
done
