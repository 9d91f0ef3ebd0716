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

# A URI has no empty, . or .. segment but at the start of a relative one.
mkdir -p deep/er
cd deep || exit
for pair in "$PWD/er/.././/../bad.s /bad.s" './er/../../deep/..//bad.s "../bad.s'; do
    exits 1 lint -mcpu=gfx900 --format=sarif "${pair% *}"
    contains stdout "${pair##* }\""
    lacks stdout deep
done
