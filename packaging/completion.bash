# shellcheck shell=bash
# Completion for breakeven and breakeven-cli. Commands, flags and names are asked of the program, so they stay current.

# The first words of the lines that `list` prints under a heading.
_breakeven_listed() { "$1" list 2>/dev/null | sed -n "/^$2/,/^\$/s/^  *\([a-z0-9]*\) .*/\1/p"; }

_breakeven_words() {
    local program=$1 word=$2 previous=$3 command=()
    [[ $program != *-cli ]] || ((COMP_CWORD == 1)) || command=("${COMP_WORDS[1]}")
    case $word in -*)
        "$program" "${command[@]}" --help 2>/dev/null | grep -oE -- '--[a-z-]+'
        return
        ;;
    esac
    case $previous in
    "$program") [[ $program != *-cli ]] || "$program" --help | sed -n '/^Subcommands/,$s/^  \([a-z]*\) .*/\1/p' ;;
    run | check | new) "$program" list 2>/dev/null | sed -n 's/^\([a-z]*\): .*/\1/p' ;;
    lesson) "$program" lesson 2>/dev/null | awk 'NR > 1 { print $2 }' ;;
    --implementation) _breakeven_listed "$program" Implementations ;;
    --transfer) _breakeven_listed "$program" Transfer ;;
    --view) "$program" --help | sed -n 's/^ *--view VIEW//p' | sed 's/(.*)//; s/ or / /; s/,//g' ;;
    --precision) echo f32 f64 tf32 f16 bf16 c64 c128 ;;
    --transpose) echo N T C NN NT TN TT NC CN TC CT CC ;;
    --device) echo cpu gpu ;;
    esac
}

_breakeven() {
    # In a list such as f32,f64 only the last name is completed.
    local last=${2##*,}
    mapfile -t COMPREPLY < <(compgen -P "${2%"$last"}" -W "$(_breakeven_words "$@")" -- "$last")
    [[ $3 != run ]] || mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2" | grep -E '\.(cu|cpp|py)$')
}

complete -o default -F _breakeven breakeven breakeven-cli
