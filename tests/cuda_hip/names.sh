#!/usr/bin/env bash
# Usage: names.sh SOURCE BUILD
# The list, against what the library exports, what the tests call, and the vendors' own headers.
set -euo pipefail
export LC_ALL=C
source=$1 build=$2
generated=$build/compat/cuda_hip ours=$build/compat/cuda_hip/include
# shellcheck source=tests/fleet/skip.sh
. "$source/tests/fleet/skip.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

echo "Both libraries export what the list declares, and nothing under a vendor's name"
sort "$generated/exports.txt" >listed
nm -D --defined-only "$build/lib/libanywarp-compat.so" | awk '{print $3}' | sort | diff listed -
nm -g --defined-only "$build/lib/libanywarp-compat.a" | awk 'NF == 3 {print $3}' | sort | diff listed -
if grep -v ^aw_ listed; then exit 1; fi

echo "A test calls each of them"
find "$build/tests/cuda_hip" -name '*.o' -exec nm -u {} + | awk '{print $2}' | sort -u >called
comm -23 listed called | diff /dev/null -

echo "The builds against NVIDIA's toolkit call nothing of ours"
if find "$build/bin" -name 'compat-toolkit-*' -exec nm -u {} + | grep ' aw_'; then exit 1; fi

echo "A function that we lack is a compile error"
compiles() { "$@" -fsyntax-only -I"$ours" - 2>/dev/null; }
for case in cuda_runtime.h:cudaGetLastError:cudaIpcCloseMemHandle hip/hip_runtime.h:hipGetLastError:cudaGetLastError \
    cuda.h:cuCtxSynchronize:cuLinkDestroy; do
    IFS=: read -r header present absent <<<"$case"
    for language in c c++; do
        compiles cc -x $language <<<"#include <$header>"$'\n'"int f(void) { return $present(); }"
        if compiles cc -x $language <<<"#include <$header>"$'\n'"int f(void) { return $absent(); }"; then exit 1; fi
    done
done

cuda=/usr/local/cuda/include
[[ -e $cuda/cublasLt.h ]] || cuda=${ANYWARP_TEST_HEADERS:-}/cuda
[[ -e $cuda/cusolverDn.h ]] || skip "there are no headers of CUDA's"
printf '#include <%s>\n' stdio.h cuda.h cuda_runtime.h nvrtc.h cublas_v2.h cusolverDn.h cusolverSp.h cusparse.h >all.h

echo "Each constant has CUDA's value"
{
    echo '#include "all.h"'
    echo 'int main(void) {'
    cat "$ours"/parts/*.h | grep -oE '\baw_(cu|CU|NV)\w+ = |^#define aw_(cu|CU)\w+ [(0-9]' |
        grep -oP 'aw_\K\w+' | grep -vE '_VER(SION|_|$)|^NVML' |
        grep -vx cudaDevAttrCooperativeMultiDeviceLaunch | # which CUDA 13 dropped
        sed 's/.*/printf("& %lld\\n", (long long)&);/'
    echo '}'
} >constants.c
(($(wc -l <constants.c) > 300))
cc -w -I"$ours" constants.c -o our_constants
cc -w -I"$cuda" constants.c -o their_constants
diff <(./our_constants) <(./their_constants)

# C refuses a second declaration of another type. Those left out changed between CUDA's releases,
# or are in a package of their own.
echo "Each function has CUDA's type"
{
    echo '#include "all.h"'
    # NVIDIA gives many of its tags no typedef.
    cat "$cuda"/{driver,texture}_types.h |
        sed -nE 's/^(struct|enum|union) +(__device_builtin__ +)?(cuda\w+) *\{?\s*$/typedef \1 \3 \3;/p'
    cc -E -P -I"$ours" all.h | tr '\n;' ' \n' | grep -vw return |
        sed -nE 's/aw_//g; s/^.*\} *//; s/^ *((const char \*|\w+ )((cu|nvrtc)\w+)\(.*\))$/typeof(\3) *has_\3; \1;/p' |
        grep -vE 'has_(cudaGraph(Instantiate|AddDependencies)|cuCtxCreate|cu(da)?Profiler\w+|cu(da)?Mem(Advise|PrefetchAsync));'
} >functions.c
(($(wc -l <functions.c) > 250))
cc -w -fsyntax-only -I"$cuda" functions.c

hip=${ANYWARP_TEST_HEADERS:-}/hip-7.1
[[ -e $hip/hip/hip_runtime_api.h ]] || skip "there are no headers of HIP 7's"
echo "HIP's runtime has each of its names, and takes the programs in its spelling"
grep -ohP '^#define \K(hip|HIP|make_hip)\w+' "$ours"/parts/{types,complex,runtime,driver,hip}_hip.h |
    grep -v hipNoteResult | sort -u >our_names
grep -rohE '\b(hip|HIP|make_hip)\w+' "$hip/hip" /usr/include/hip | sort -u | comm -23 our_names - | diff /dev/null -
cc -w -Werror=implicit-function-declaration -fsyntax-only -D__HIP_PLATFORM_AMD__ -I"$hip" \
    "$build"/tests/cuda_hip/programs/{devices,memory,streams,graphs}.c

echo "The numbers by which AMD's driver is asked are HIP's"
cc -fsyntax-only -D__HIP_PLATFORM_AMD__ -I"$hip" -I"$source/compat/cuda_hip" -x c - <<'END'
#include "hip_numbers.h"
#include <hip/hip_runtime_api.h>
#define SAME(ours, name, number) _Static_assert(hipDeviceAttribute##name == number, #name);
HIP_NUMBERS(SAME)
END
