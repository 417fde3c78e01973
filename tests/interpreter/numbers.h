/* How values of each type lie in registers. */
#ifndef TESTS_INTERPRETER_NUMBERS_H
#define TESTS_INTERPRETER_NUMBERS_H

#include "interpreter/machine.h"

#include <math.h>

#define REINTERPRET(from, to, value) \
    ((union {                        \
         from given;                 \
         to wanted;                  \
     }){value}                       \
         .wanted)

static inline float as_float(uint32_t bits) { return REINTERPRET(uint32_t, float, bits); }
static inline double as_double(uint64_t bits) { return REINTERPRET(uint64_t, double, bits); }
static inline uint32_t float_bits(float x) { return REINTERPRET(float, uint32_t, x); }
static inline uint64_t double_bits(double x) { return REINTERPRET(double, uint64_t, x); }

/* Of the low 16 bits. */
static inline float as_half(uint32_t bits) {
    uint32_t exponent = bits >> 10 & 31, fraction = bits & 1023;
    float magnitude = exponent == 0    ? (float)fraction * 0x1p-24f
                      : exponent == 31 ? as_float(0xffu << 23 | fraction << 13)
                                       : as_float((exponent + 127 - 15) << 23 | fraction << 13);
    return bits & 0x8000 ? -magnitude : magnitude;
}

/* Rounds to the nearest, and ties to even. */
uint32_t half_bits(double x);

static inline float as_bfloat(uint32_t bits) { return as_float(bits << 16); }

static inline uint32_t bfloat_bits(float x) {
    uint32_t bits = float_bits(x);
    return isnan(x) ? bits >> 16 | 0x40 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

static inline bool is_wide(type of) { return of >= U64; }
static inline bool is_narrow(type of) { return of >= U16 && of <= F16; }
static inline bool is_real(type of) { return of == F16 || of == F32 || of == F64; }

static inline int64_t sign_extend(uint64_t value, unsigned bits) {
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

/* The C type that the tables compute in, and the ways from and to a register's `bits`. Halves are
 * computed as doubles, so that a result is rounded once. */
#define DEFINE_TYPE(name, c_type, from_bits, to_bits)                       \
    typedef c_type name##_value;                                            \
    static inline c_type name##_from(uint64_t bits) { return (from_bits); } \
    static inline uint64_t name##_bits(c_type x) { return (to_bits); }

DEFINE_TYPE(NONE, uint32_t, (uint32_t)bits, x)
DEFINE_TYPE(U16, uint32_t, (uint16_t)bits, (uint16_t)x)
DEFINE_TYPE(I16, int32_t, (int16_t)bits, (uint16_t)x)
DEFINE_TYPE(H16, uint32_t, (uint16_t)bits, (uint16_t)x)
DEFINE_TYPE(F16, double, as_half((uint32_t)bits), half_bits(x))
DEFINE_TYPE(U32, uint32_t, (uint32_t)bits, x)
DEFINE_TYPE(I32, int32_t, (int32_t)bits, (uint32_t)x)
DEFINE_TYPE(F32, float, as_float((uint32_t)bits), float_bits(x))
DEFINE_TYPE(MASK, uint32_t, (uint32_t)bits, x)
DEFINE_TYPE(CARRIED, uint64_t, bits, x)
DEFINE_TYPE(U64, uint64_t, bits, x)
DEFINE_TYPE(I64, int64_t, (int64_t)bits, (uint64_t)x)
DEFINE_TYPE(F64, double, as_double(bits), double_bits(x))

/* The outcomes of a comparison. A relation is a set of them. */
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };
#define ORDER(a, b) ((a) < (b) ? LESS : (a) == (b) ? EQUAL : (a) > (b) ? GREATER : UNORDERED)

unsigned order_of(type of, uint64_t left_bits, uint64_t right_bits);

#endif
