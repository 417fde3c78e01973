#!/bin/sh
# Usage: ANYWARP=COMMAND [FC=GFORTRAN] mistakes.sh
# Gives snippets.sh pages that are wrong.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Usage: refuses PAGE LANGUAGE CODE COMPLAINT
refuses() {
    printf '%s\n' "~~~$2" "$3" '~~~' | tr '~' '`' >"$1"
    if sh "$here/snippets.sh" "$1" >said 2>&1; then echo "accepted: $3" && exit 1; fi
    grep -F "$4" said || { cat said && exit 1; }
}

refuses kernels.md c 'aw_stream_wait(device);' 'kernels.md:2:'
refuses new.md c 'aw_stream_wait(stream);' 'new.md:2:'
refuses new.md cpp 'int *p = 1.0;' 'new.md:2:'
refuses new.md cuda '__global__ void k(int *x) { *x = threadIdx.w; }' 'new.md:2:'
refuses bundles.md cmake 'anywarp_embed_bundle(my_program b sum.cu KERNELS sum)' 'needs KERNELS and TARGETS'
[ -z "${FC:-}" ] || refuses fortran.md fortran 'call aw_copy(strem)' 'fortran.md:2:'
refuses new.md rust 'fn main() {}' 'no way to compile rust'
refuses new.md '' 'int x;' 'no way to compile unlabelled'
