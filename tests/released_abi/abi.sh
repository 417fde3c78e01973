#!/bin/sh
# Usage: abi.sh check|record RECORD LIBRARY HEADER...
# Fails if the library would break a program that was built for the record. If not, `record` brings
# the record up to date, or starts one.
set -eu
export LC_ALL=C
here=$(dirname "$0") action=$1 record=$2 library=$3
shift 3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The debugging information of this file has every public type, and that of every export.
printf '#include "%s"\n' "$@" >"$work/probe.c"
nm --dynamic --defined-only "$library" | awk '{print "__typeof__(" $3 ") *export_" $3 ";"}' >>"$work/probe.c"
"${CC:-cc}" -c -gdwarf-4 -fno-eliminate-unused-debug-types -o "$work/probe.o" "$work/probe.c"
readelf --wide --debug-dump=rawline,info "$work/probe.o" >"$work/dwarf"
{
    readelf --dynamic "$library" | sed -n 's/.*(SONAME).*\[\(.*\)\]/soname \1/p'
    awk '$1 == "#define" && $2 !~ /^AW_VERSION_/ && $3 ~ /^-?[0-9]/ {print "define", $2, "=", $3}' "$@"
    awk -v headers="$(printf '%s/' "$@")" -f "$here/describe.awk" "$work/dwarf"
} >"$work/now"

if [ "$action" = check ] || [ -e "$record" ]; then awk -f "$here/compare.awk" "$record" "$work/now"; fi
if [ "$action" = record ]; then
    cp "$work/now" "$record"
elif ! diff "$record" "$work/now"; then
    echo "That is compatible. To protect it from now on, build the target record_abi."
fi
