#!/bin/sh
# Usage: exports.sh OBJDUMP NM SOURCE_DIR BUILD_DIR
# The libraries show the checked-in names alone, and nothing needs a DLL but Windows's own.
set -eu
objdump=$1 nm=$2 source=$3 build=$4

# Usage: same_names WHAT LIST, with the names found on standard input.
same_names() {
    sort >"$build/names-found"
    sort "$2" | diff - "$build/names-found" || { echo "$1 differs from $2" && exit 1; }
}

check_library() {
    "$objdump" -p "$build/bin/lib$1.dll" | sed -n '/Name Pointer\] Table/,/^$/s/^\t\[.*\] //p' |
        same_names "lib$1.dll" "$2"
    "$nm" --extern-only --defined-only "$build/lib/lib$1.a" | awk 'NF == 3 { print $3 }' |
        same_names "lib$1.a" "$2"
}

check_library anywarp "$source/src/exports.txt"
check_library anywarp-simple-gpu "$source/compat/simple_gpu/exports.txt"

for file in anywarp.exe gpu_burn.exe libanywarp.dll; do
    needs=$("$objdump" -p "$build/bin/$file" | sed -n 's/.*DLL Name: //p' | sort -f | xargs)
    [ "$needs" = "ADVAPI32.dll KERNEL32.dll msvcrt.dll" ] || { echo "$file needs $needs" && exit 1; }
done
