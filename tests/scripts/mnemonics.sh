#!/bin/bash
# Only isa/ knows an instruction by its name. The rest asks for an action, a trait or a role, and names an opcode
# only to build that instruction, so that a new row needs no new C.
cd "$SRCDIR" || exit
by_opcode='isa_opcode\(|isa_forms\[.*\]\.(opcode|mnemonic)|([=!]= |case )OP_(?!NONE)|\bOP_(?!NONE)\w+ [=!]='
by_text='isa_find_mnemonic|(cmp|strstr)\(.*(isa_(opcode_)?name\(|"(s|v|p|ds|buffer|flat|image)_)'
if grep -rnP --include='*.[chly]' --exclude-dir={isa,tests,'*build*'} "$by_opcode|$by_text" .; then
    exit 1
fi
grep -rqP "$by_opcode" isa
