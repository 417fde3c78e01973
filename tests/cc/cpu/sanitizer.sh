#!/bin/sh
# sanitizer.sh PROGRAM SOURCE: each stray access is reported at its line, and a right run passes.
set -eu
"$1"
for row in static:static dynamic:dynamic global:global pooled:global variable:variable; do
    line=$(grep -n "// ${row#*:}\$" "$2" | cut -d: -f1)
    if out=$("$1" "${row%:*}" 2>&1); then echo "$row went unnoticed"; exit 1; fi
    echo "$out" | grep -q "#0 .*faulty.cu:$line" || { echo "$row is not at line $line: $out"; exit 1; }
done
