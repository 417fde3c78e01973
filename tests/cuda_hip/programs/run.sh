#!/bin/sh
# Usage: run.sh BIN cuda|hip|toolkit
status=0
for program in "$1/compat-$2"-*; do
    echo "== ${program##*"/compat-$2-"}"
    "$program" || status=1
done
exit $status
