#!/bin/sh
# Usage: compare.sh PROGRAM COUNT
# Fails unless ANYWARP_DEVICE gives the CPU's results for all COUNT kernels.
set -eu
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
ANYWARP_DEVICE=cpu "$1" >"$work/cpu"
"$1" >"$work/device"
diff "$work/cpu" "$work/device"
test "$(grep -c '^kernel ' "$work/cpu")" = "$2"
