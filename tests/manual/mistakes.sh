#!/bin/sh
# Usage: ANYWARP=COMMAND [FC=GFORTRAN] mistakes.sh
# Gives the manual's checks pages that are wrong.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Usage: complains COMPLAINT SCRIPT ARGUMENT...
complains() {
    complaint=$1 script=$2
    shift 2
    if sh "$here/$script" "$@" >said 2>&1; then echo "no complaint: $complaint" && exit 1; fi
    grep -F "$complaint" said || { cat said && exit 1; }
}

# Usage: fence LANGUAGE LINE...
fence() {
    printf '```'
    printf '%s\n' "$@" '```'
}

# Usage: refuses PAGE LANGUAGE CODE COMPLAINT
refuses() {
    fence "$2" "$3" >"$1"
    complains "$4" snippets.sh "$1"
}

refuses kernels.md c 'aw_stream_wait(device);' 'kernels.md:2:'
refuses new.md c 'aw_stream_wait(stream);' 'new.md:2:'
refuses new.md cpp 'int *p = 1.0;' 'new.md:2:'
refuses new.md cuda '__global__ void k(int *x) { *x = threadIdx.w; }' 'new.md:2:'
refuses bundles.md cmake 'anywarp_embed_bundle(my_program b sum.cu KERNELS sum)' 'needs KERNELS and TARGETS'
[ -z "${FC:-}" ] || refuses fortran.md fortran 'call aw_copy(strem)' 'fortran.md:2:'
refuses new.md rust 'fn main() {}' 'no way to compile rust'
refuses new.md '' 'int x;' 'no way to compile unlabelled'

fence console '$ echo x = 1 2' 'x = ... 3' >new.md
complains 'new.md is wrong' tutorial.sh new.md
fence console '$ false' >new.md
complains 'it failed' tutorial.sh new.md
fence c 'int x;' >new.md
printf '%s\n' '/* A comment. */' 'int y;' >new.c
complains 'does not show new.c' tutorial.sh new.md new.c

mkdir -p tree/docs tree/examples tree/src
echo '[a](gone.md) [b](docs/README.md#gone) `src/gone.c`' >tree/README.md
fence sh '# gone' >tree/docs/README.md
touch tree/docs/unlisted.md
echo '/* docs/moved.md */' >tree/src/a.c
for complaint in 'no gone.md' 'no heading for docs/README.md#gone' 'no src/gone.c' \
    'src/a.c: there is no docs/moved.md' 'does not list unlisted.md'; do
    complains "$complaint" links.sh tree
done
