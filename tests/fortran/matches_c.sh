#!/bin/sh
# Usage: matches_c.sh SOURCE GFORTRAN
# Compares the module's interfaces, structs and constants with the C headers. gfortran prints a
# c_ptr alike whether it has VALUE or not: the tests that call each function cover that.
set -eu
export LC_ALL=C
source=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Each module repeats what it uses, with remarks about kinds.
"$2" -fsyntax-only -fc-prototypes "$source/bindings/fortran/anywarp.F90" |
    sed 's| */\*[^*]*\*/ *| |g; s/ *\([,;)]\)/\1/g; s/_Bool/bool/g' >printed
awk '$2 ~ /^[*]?aw_/ && !seen[$2]++' printed >prototypes
awk '/^typedef struct/ { is_new = !seen[$3]++ } is_new { print } /^}/ { is_new = 0 }' \
    printed >structs
sed -n 's/.*parameter :: \(AW_.*\) = \(.*\)/\1 \2/p' \
    "$source/bindings/fortran/constants.inc" >constants

declarations() {
    for name; do cat "$source/include/anywarp/$name.h"; done | grep -v '^#' | tr -s '\n' ' '
}
functions() { declarations "$@" | grep -o 'AW_API [^;]*;'; }
names_only() { sed 's/(void)/()/; s/ (/(/; s/[A-Za-z][A-Za-z0-9_ *]*[ *]//g; s/[ ;]//g' | sort; }
nothing() { if grep .; then exit 1; fi; }

echo "Each function has the header's arguments, by name and in order"
names_only <prototypes >bound
functions base device memory stream graph kernel blas lapack batched sparse cholesky |
    names_only >declared
comm -23 bound declared | nothing

echo "No routine of linear algebra or of graphs is left out, nor any constant but the log's"
functions blas lapack batched sparse cholesky graph | names_only | comm -13 bound - | nothing
cut -d ' ' -f 1 constants | sort >named
declarations base device memory stream kernel blas sparse cholesky | grep -o 'AW_[A-Z0-9_]* = ' |
    cut -d ' ' -f 1 | grep -v 'AW_LOG_\|_$' | sort -u | diff named -

echo "Types, layouts and values agree"
{
    echo '#include "same_abi.hpp"'
    cat structs
    awk '/^typedef/ { type = substr($3, 3); print "SAME_STRUCT(" type ")" }
         /^ / { gsub(/[*;]|\[.*/, "", $NF); print "SAME_FIELD(" type ", " $NF ")" }' structs
    sed 's/\(aw_[a-z0-9_]*\) (\(.*\)/f_\1(\2 SAME_FUNCTION(\1)/' prototypes
    sed 's/\(.*\) \(.*\)/static_assert(\1 == \2);/' constants
} >compare.cpp
c++ -std=c++17 -fsyntax-only -I"$source/include" -I"$source/tests/fortran" compare.cpp
