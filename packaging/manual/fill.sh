#!/usr/bin/env bash
# fill.sh PROGRAM TEXT PAGE: makes a man page, with the program's own --help in place of the line @OPTIONS@.
set -euo pipefail
program=$1 text=$2 page=$3

# Each indented line of the help is a term and its meaning, which may be on the next line. A full stop at
# the start of a line would be a macro.
as_entries() {
    sed -nE '/^Subcommands/q; s/-/\\-/g; s/ REQUIRED//; s/  \./  \\\&./; /^  /p' |
        sed -E 's/^  (\S+( \S+){0,2})( {2,}|$)/.TP\n.B \1\n/; s/^ +//' | sed '/^$/d'
}

options() {
    local command meaning
    "$program" --help | as_entries
    "$program" --help | sed -n '/^Subcommands/,$s/^  //p' | while read -r command meaning; do
        printf '.SS %s\n%s.\n' "$command" "$meaning"
        "$program" "$command" --help | grep -v -- --help | as_entries
    done
}

options | sed -e '/^@OPTIONS@$/{r /dev/stdin' -e 'd}' "$text" >"$page"
