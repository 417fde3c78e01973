#!/bin/sh
# Usage: check.sh SOURCE BUILD LIBDIR [GFORTRAN]
# Installs the build, moves the installed tree, and uses it in each way that a program can.
set -eu
export LC_ALL=C
source=$1 build=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
prefix=$work/moved lib=$work/moved/$3

cmake --install "$build" --prefix "$work/first" >/dev/null
mv first moved

echo "Both libraries export the listed names, and the headers declare the same"
sort "$source/src/exports.txt" >listed
nm -D --defined-only "$lib/libanywarp.so" | awk '{print $3}' | sort | diff listed -
nm -g --defined-only "$lib/libanywarp.a" | awk 'NF == 3 {print $3}' | sort | diff listed -
cat "$prefix"/include/anywarp/*.h | grep -v '^#' | tr '\n' ' ' | grep -o 'AW_API [^(]*(' |
    sed 's/.*[ *]\([a-z0-9_]*\)($/\1/' | sort | diff listed -

echo "So do the gpu_* libraries and their header"
sort "$source/compat/simple_gpu/exports.txt" >listed
nm -D --defined-only "$lib/libanywarp-simple-gpu.so" | awk '{print $3}' | sort | diff listed -
nm -g --defined-only "$lib/libanywarp-simple-gpu.a" | awk 'NF == 3 {print $3}' | sort | diff listed -
sed -n 's/^[a-z]* \(gpu_[a-z_]*\)(.*/\1/p' "$prefix/include/anywarp-simple-gpu/simple_gpu.h" |
    sort | diff listed -

echo "Each shared library has a record of its ABI"
for file in "$lib"/*.so; do ls "$source/tests/released_abi/$(basename "$file" .so).abi"; done

echo "The commands and the library need only the C library"
for file in "$prefix"/bin/anywarp "$prefix"/bin/gpu_burn "$prefix"/bin/gpu-burn "$lib/libanywarp.so"; do
    readelf -d "$file" | grep NEEDED >needed
    # Before glibc 2.34, threads and dlopen were files of their own.
    if grep -Ev '\[(libc|libm|libdl|libpthread|ld-linux[^.]*)\.so' needed; then exit 1; fi
done
[ -x "$prefix/bin/anywarp-conformance" ]

echo "gpu_burn works under each name when copied alone, and the scripts for fleets are there"
for name in gpu_burn gpu-burn; do
    mkdir "only $name"
    cp -P "$prefix/bin/$name" "only $name"
    (cd "only $name" && ANYWARP_DEVICE=cpu "./$name" -m 16 0) | grep 'GPU 0: OK$'
done
diff -r "$source/deploy" "$prefix/share/anywarp"
[ -x "$prefix/share/anywarp/slurm/health-check" ]

echo "Each header stands alone, in C and in C++"
for header in "$prefix"/include/anywarp*/*.h; do
    for compiler in "cc -x c -std=c11" "c++ -x c++ -std=c++11"; do
        echo "#include <${header#"$prefix"/include/}>" |
            $compiler -Wall -Wextra -Wpedantic -Werror -fsyntax-only -I"$prefix/include" -
    done
done

echo "The toolkit has moved with the rest, and a Makefile can link with it"
toolkit=$("$prefix/bin/anywarp" cc --print-toolkit)
[ "$toolkit" = "$(cd "$prefix" && pwd -P)/lib/anywarp/toolkit" ]
find "$toolkit" -xtype l ! -path '*/cccl/*' | diff - /dev/null
cc "$source/tests/cuda_hip/programs/solver.c" -o solver -I"$toolkit/include" -L"$toolkit/lib64" \
    -lcusolver -lcudart
./solver >/dev/null

echo "pkg-config"
export PKG_CONFIG_PATH="$lib/pkgconfig"
[ "anywarp $(pkg-config --modversion anywarp)" = "$("$prefix/bin/anywarp" --version)" ]
cc "$source/examples/square.c" -o square $(pkg-config --cflags --libs anywarp)
./square
cc "$source/tests/install/user/dot.c" -o dot $(pkg-config --cflags --libs anywarp-simple-gpu)
./dot
cc "$source/tests/cuda_hip/programs/solver.c" -o solver $(pkg-config --cflags --libs anywarp-compat)
./solver >/dev/null

for language in C CXX; do
    echo "find_package, from a project in $language"
    cmake -S "$source/tests/install/user" -B $language -DLANGUAGE=$language \
        -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
    cmake --build $language
    $language/with_anywarp
    $language/with_anywarp_static
    if readelf -d $language/with_anywarp_static | grep libanywarp; then exit 1; fi
done
C/with_simple_gpu
C/with_simple_gpu_static
C/with_compat >/dev/null
C/with_compat_static >/dev/null

if [ -n "${4:-}" ]; then
    echo "The Fortran module, through pkg-config and through find_package"
    "$4" "$(pkg-config --variable=fortran_source anywarp)" "$source/examples/fortran/fit.f90" \
        -o fit $(pkg-config --libs anywarp)
    ./fit
    FC=$4 cmake -S "$source/examples/fortran" -B Fortran -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
    cmake --build Fortran
    Fortran/fit
fi

for generator in "Unix Makefiles" Ninja; do
    [ "$generator" != Ninja ] || command -v ninja >/dev/null || continue
    echo "An embedded bundle, built with $generator, runs with no compiler and follows its header"
    rm -rf "an example" bundled
    cp -R "$source/examples/bundle" "an example"
    cmake -S "an example" -B bundled -G "$generator" -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
    run_alone() { env PATH=/nowhere ANYWARP_CACHE_DIR=/nowhere ANYWARP_DEVICE=cpu bundled/polynomial; }
    cmake --build bundled
    run_alone
    cmake --build bundled >again
    if grep "Compiling the bundle" again; then exit 1; fi
    sed -i 's/sum \* x/sum * -x/' "an example/horner.cuh"
    cmake --build bundled
    run_alone | grep ', 9999 wrong'
done
