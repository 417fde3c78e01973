/* What each atomic instruction leaves in memory. */
#include "interpreter/memory.h"
#include "interpreter/numbers.h"

static uint64_t sum(type of, uint64_t a, uint64_t b) {
    if (of == F32) return F32_bits(F32_from(a) + F32_from(b));
    if (of == F64) return F64_bits(F64_from(a) + F64_from(b));
    return a + b;
}

static uint64_t sum_of_halves(uint64_t a, uint64_t b) {
    return F16_bits(F16_from(a) + F16_from(b)) | F16_bits(F16_from(a >> 16) + F16_from(b >> 16))
                                                     << 16;
}

static uint32_t sum_of_bfloats(uint32_t a, uint32_t b) {
    return bfloat_bits(as_bfloat(a) + as_bfloat(b)) |
           bfloat_bits(as_bfloat(a >> 16) + as_bfloat(b >> 16)) << 16;
}

#define ATOMICS(X)                                                 \
    X(add, sum(of, old, given))                                    \
    X(pk_add, sum_of_halves(old, given))                           \
    X(pk_add_bf16, sum_of_bfloats((uint32_t)old, (uint32_t)given)) \
    X(sub, old - given)                                            \
    X(sub_clamp, old - MIN(old, given))                            \
    X(cond_sub, old >= given ? old - given : old)                  \
    X(min, order_of(of, given, old) == LESS ? given : old)         \
    X(max, order_of(of, given, old) == GREATER ? given : old)      \
    X(and, (old & given))                                          \
    X(or, old | given)                                             \
    X(xor, old ^ given)                                            \
    X(swap, given)                                                 \
    X(cmpswap, old == expected ? given : old)                      \
    X(inc, old >= given ? 0 : old + 1)                             \
    X(dec, old == 0 || old > given ? given : old - 1)

#define DEFINE(name, result)                                                          \
    static uint64_t apply_##name(type of UNUSED, uint64_t old UNUSED, uint64_t given, \
                                 uint64_t expected UNUSED) {                          \
        return result;                                                                \
    }
ATOMICS(DEFINE)

#define ENTRY(name, result) {#name, apply_##name},
static const atomic_operation atomics[] = {ATOMICS(ENTRY)};

const atomic_operation *find_atomic(const char *name) { return FIND(atomics, name); }
