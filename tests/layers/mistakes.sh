#!/bin/sh
# Usage: mistakes.sh CHECK
# Gives the check of layers a small tree with each kind of mistake in turn.
set -eu
check=$1
tree=$(mktemp -d "$PWD/tree.XXXXXX")
trap 'rm -rf "$tree"' EXIT
cd "$tree"
mkdir -p include compat examples
for header in src/base/status.h src/runtime/runtime.h src/backend/backend.h src/backend/cpu/queue.h \
    tools/burn/judge.h tools/report/plot.h tools/record/format.h; do
    mkdir -p "$(dirname "$header")" && : >"$header"
done

# Usage: try FILE HEADER
try() {
    mkdir -p "$(dirname "$1")"
    echo "#include $2" >"$1"
    if sh "$check" . 2>said; then outcome=allowed; else outcome=$(cat said); fi
    rm "$1"
}

allows() {
    try "$@"
    [ "$outcome" = allowed ] || { echo "refused: $outcome" && exit 1; }
}

refuses() {
    try "$@"
    case $outcome in "$1:"*) ;; *) echo "$1 with $2: $outcome" && exit 1 ;; esac
}

allows src/runtime/a.c '"backend/backend.h"'
allows src/backend/cpu/a.c '"queue.h"'
allows tools/burn/a.c '"record/format.h"'
allows src/base/a.c '<stdio.h>'

refuses src/base/a.c '"runtime/runtime.h"'
refuses src/base/a.c '<runtime/runtime.h>'
refuses src/base/os/a.c '"../../runtime/runtime.h"'
refuses src/compile/a.cuh '"backend/backend.h"'
refuses src/runtime/a.c '"backend/cpu/queue.h"'
refuses src/backend/a.c '"cpu/queue.h"'
refuses src/backend/gpu/a.c '"backend/cpu/queue.h"'
refuses src/linalg/cpu/a.c '"backend/cpu/queue.h"'
refuses src/cholesky/cpu/a.c '"backend/cpu/queue.h"'
refuses compat/a.c '"base/status.h"'
refuses tools/burn/a.c '"report/plot.h"'
refuses tools/report/a.c '"burn/judge.h"'
refuses tools/solve/a.c '"runtime/runtime.h"'
refuses src/unlisted/a.c '<stdio.h>'
