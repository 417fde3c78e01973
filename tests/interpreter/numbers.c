#include "interpreter/numbers.h"

uint32_t half_bits(double x) {
    uint32_t sign = signbit(x) ? 0x8000 : 0;
    double magnitude = fabs(x);
    if (isnan(x)) return sign | 0x7e00;
    if (magnitude >= 65520) return sign | 0x7c00;
    int exponent = MAX((int)(double_bits(magnitude) >> 52) - 1023, -14);
    double units = rint(magnitude * as_double((uint64_t)(1023 + 10 - exponent) << 52));
    /* A normal number's leading one adds the last 1 to the exponent's field. */
    return sign | (((uint32_t)(exponent + 14) << 10) + (uint32_t)units);
}

#define ORDER_AS(name) \
    case name: return ORDER(name##_from(left_bits), name##_from(right_bits))

unsigned order_of(type of, uint64_t left_bits, uint64_t right_bits) {
    switch (of) {
        ORDER_AS(F16);
        ORDER_AS(I32);
        ORDER_AS(F32);
        ORDER_AS(I64);
        ORDER_AS(F64);
    default: return ORDER(left_bits, right_bits);
    }
}
