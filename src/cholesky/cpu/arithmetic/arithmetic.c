#include "cholesky/cpu/arithmetic/arithmetic.h"

extern const arithmetic portable_float, portable_double, avx2_float, avx2_double, avx512_float,
    avx512_double;

instruction_set best_instruction_set(void) {
#ifdef HAS_WIDE_VECTORS
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return __builtin_cpu_supports("avx512f") ? ISA_AVX512 : ISA_AVX2;
#endif
    return ISA_PORTABLE;
}

const arithmetic *arithmetic_for(instruction_set set, scalar type) {
    static const arithmetic *const tables[][SCALAR_COUNT] = {
        [ISA_PORTABLE] = {&portable_float, &portable_double},
#ifdef HAS_WIDE_VECTORS
        [ISA_AVX2] = {&avx2_float, &avx2_double},
        [ISA_AVX512] = {&avx512_float, &avx512_double},
#endif
    };
    return tables[set][type];
}
