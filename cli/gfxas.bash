# Completion of gfxas for bash. The commands, options and processors come from the program itself.
# shellcheck shell=bash

_gfxas_commands() {
    "$1" --help | sed -n '/^Other commands/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

# Those of `gfxas [COMMAND]`. One whose value follows `=` ends in that.
_gfxas_options() {
    "$@" --help | sed -n 's/^  \(-\)/\1/p' | sed 's/  .*//; s/, /\n/g' | sed 's/[[ ].*//; s/=.*/=/' | sort -u
}

# _gfxas_values OPTION PROGRAM [COMMAND]. Prints nothing where a file is meant.
_gfxas_values() {
    case "$1 ${3-}" in
    *mcpu\ * | *offload-arch\ *) "$2" --print-supported-cpus ;;
    *format\ lint) echo text sarif ;;
    *format\ info) echo text json ;;
    *stage\ *) echo kernel ps func ;;
    *filetype\ *) echo obj asm null ;;
    *triple\ * | *target\ *) echo amdgcn-amd-{amdhsa,amdpal,mesa3d} ;;
    *code-object-version\ *) echo 4 5 6 ;;
    -x\ *) echo assembler assembler-with-cpp ;;
    esac
}

_gfxas() {
    local call=("${COMP_WORDS[0]}") word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} choices=
    if ((COMP_CWORD > 1)) && _gfxas_commands "${call[0]}" | grep -qxF -- "${COMP_WORDS[1]}"; then
        call+=("${COMP_WORDS[1]}")
    fi
    if [ "$word" = = ]; then
        word=
    elif [ "$option" = = ]; then
        option=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    if [[ $word = -* ]]; then
        choices=$(_gfxas_options "${call[@]}")
    elif [[ $option = -* ]]; then
        choices=$(_gfxas_values "$option" "${call[@]}")
    elif ((COMP_CWORD == 1)); then
        choices=$(_gfxas_commands "${call[0]}")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
    if [[ ${COMPREPLY[*]} = *= ]]; then
        compopt -o nospace
    elif ((COMP_CWORD == 1 && ${#COMPREPLY[@]})) && [[ $word != -* ]]; then
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
        compopt -o filenames
    fi
}

complete -o default -F _gfxas gfxas
