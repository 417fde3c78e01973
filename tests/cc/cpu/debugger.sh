#!/bin/sh
# debugger.sh GDB PROGRAM SOURCE: gdb stops in a kernel, for one thread, and shows its variables.
set -eu
line_of() { grep -n "// $1\$" "$source" | cut -d: -f1; }
source=$3
out=$("$1" -nx -batch -ex 'set breakpoint pending on' \
    -ex "break faulty.cu:$(line_of global) if threadIdx.x == 3" -ex run \
    -ex 'print threadIdx' -ex 'print square' -ex 'print mirrored' -ex 'print tile' \
    -ex 'print beyond.z' -ex 'print blockDim.x' \
    -ex "tbreak faulty.cu:$(line_of 'in a function')" -ex continue -ex 'print doubled' "$2" 2>&1) || true
echo "$out"
for wanted in '1 = {x = 3, y = 0, z = 0}' '2 = 9' '3 = 36' \
    '4 = {0, 1, 4, 9, 16, 25, 36, 49, 64, 81}' '5 = 0' '6 = 10' '7 = 72'; do
    echo "$out" | grep -qxF "\$$wanted" || { echo "missing: \$$wanted"; exit 1; }
done
