#!/bin/sh
# Usage: ANYWARP=COMMAND [FC=GFORTRAN] [NVCC=NVCC] snippets.sh PAGE...
# Compiles the fenced code of Markdown pages. A page's snippets in one language are joined, in their
# order. They are a whole file, or replace the line @SNIPPETS@ in context/PAGE.LANGUAGE.in.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
source=$here/../..
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Usage: extract PAGE FOLDER. Writes a file for each language.
extract() {
    awk -v folder="$2" '
        /^ *(```|~~~)/ {
            if (file) { file = ""; next }
            language = $0
            gsub(/[ `~]/, "", language)
            file = folder "/" (language ? language : "unlabelled")
            if (language != "cmake") printf "#line %d \"%s\"\n", FNR + 1, FILENAME >file
            next
        }
        file { print >file }' "$1"
}

# Usage: compile LANGUAGE FILE, in an empty folder.
compile() {
    checks="-fsyntax-only -Wall -Wextra -Wno-unused -Werror"
    # shellcheck disable=SC2046,SC2086 # lists of options
    case $1 in
    c) cc -x c -std=c11 -Wpedantic $checks -I"$source/include" "$2" ;;
    cpp) c++ -x c++ -std=c++20 $checks -Wno-missing-field-initializers -I"$source/include" "$2" ;;
    cuda)
        "$ANYWARP" compile "$2" -I"$source/include" --target cpu -o bundle \
            $(sed -n 's/.*__global__ void \([A-Za-z0-9_]*\)(.*/--kernel \1/p' "$2")
        ;;
    cu) # a whole program for NVIDIA's compiler, where cuda is a kernel for ours
        [ -n "${NVCC:-}" ] || { echo "skipped: there is no nvcc" && return; }
        CPATH='' "$NVCC" -x cu -c "$2" -o object
        ;;
    fortran)
        [ -n "${FC:-}" ] || { echo "skipped: there is no gfortran 12 or later" && return; }
        "$FC" -x f95-cpp-input -ffree-form -std=f2018 -fimplicit-none $checks \
            "$source/bindings/fortran/anywarp.F90" "$2"
        ;;
    cmake) cp "$2" CMakeLists.txt && cmake -S . -B build -DANYWARP_SOURCE="$source" >/dev/null ;;
    *) echo "There is no way to compile $1 code. Label commands sh, and output text." && false ;;
    esac
}

status=0
for page; do
    found=$(mktemp -d "$work/XXXXXX")
    extract "$page" "$found"
    rm -f "$found/sh" "$found/text" "$found/console" # tutorial.sh runs the last
    for snippets in "$found"/*; do
        [ -e "$snippets" ] || continue
        language=${snippets##*/}
        echo "$page: $language"
        folder=$(mktemp -d "$work/XXXXXX") context=$here/context/$(basename "$page" .md).$language.in
        if [ -e "$context" ]; then
            sed -e "/@SNIPPETS@/{r $snippets" -e 'd;}' "$context"
        else
            cat "$snippets"
        fi >"$folder/whole"
        (cd "$folder" && compile "$language" whole) || status=1
    done
done
exit $status
