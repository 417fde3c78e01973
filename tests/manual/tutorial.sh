#!/bin/sh
# Usage: ANYWARP=COMMAND tutorial.sh PAGE [PROGRAM.c]
# Runs the `$ ` lines of a page's console blocks, and compares what they print with the rest of each
# block, where ... matches anything. The page's C code must add up to the program, if one is given.
set -eu
page=$1
bin=$(dirname "$ANYWARP")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if [ $# -gt 1 ]; then
    tail -n +2 "$2" | grep . >"$work/program" # without its opening comment
    awk '/^```/ { inside = $0 == "```c"; next } inside && NF' "$page" | diff "$work/program" - ||
        { echo "$page does not show $2" && exit 1; }
fi

awk -v work="$work" '
    /^```/ { block = $0 == "```console" ? sprintf("%s/%04d", work, FNR) : ""; next }
    !block { next }
    sub(/^\$ /, "") { print >(block ".commands"); printf "" >(block ".expected"); next }
    { print >(block ".expected") }' "$page"

mkdir -p "$work/home/build"
ln -s "$bin" "$work/home/build/bin"
cd "$work/home"
for commands in "$work"/*.commands; do
    cat "$commands"
    printed=$(PATH=$bin:$PATH sh "$commands" 2>&1) || { echo "$printed" "(it failed)" && exit 1; }
    pattern=$(sed 's/[][*?\\]/\\&/g; s/\.\.\./*/g' "${commands%.*}.expected")
    # shellcheck disable=SC2254 # a pattern
    case $printed in
    $pattern) ;;
    *) printf '%s\n' "$page is wrong. That printed:" "$printed" && exit 1 ;;
    esac
done
