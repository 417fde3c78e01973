// HIP's older bfloat16, which converts to float by itself but from float only when told.
#pragma once
#pragma GCC system_header

#include <ostream>

#include "../cuda_bf16.h"

struct hip_bfloat16 {
    enum truncate_t { truncate };
    unsigned short data;

    hip_bfloat16() = default;
    AW_PORTABLE_ explicit hip_bfloat16(float x) : data(aw_bfloat16_format::narrow(x)) {}
    AW_PORTABLE_ explicit hip_bfloat16(float x, truncate_t) : data(__float2bfloat16_rz(x).__x) {}
    AW_PORTABLE_ hip_bfloat16 &operator=(float x) { return *this = hip_bfloat16(x); }
    AW_PORTABLE_ operator float() const { return aw_bfloat16_format::widen(data); }

    static AW_PORTABLE_ hip_bfloat16 round_to_bfloat16(float x) { return hip_bfloat16(x); }
    static AW_PORTABLE_ hip_bfloat16 round_to_bfloat16(float x, truncate_t) {
        return hip_bfloat16(x, truncate);
    }
};

// Comparisons, and arithmetic with other types, go by way of float.
#define AW_OLD_BFLOAT16_(symbol)                                                     \
    AW_PORTABLE_ hip_bfloat16 operator symbol(hip_bfloat16 a, hip_bfloat16 b) {      \
        return hip_bfloat16((float)a symbol(float) b);                               \
    }                                                                                \
    AW_PORTABLE_ hip_bfloat16 &operator symbol##=(hip_bfloat16 &a, hip_bfloat16 b) { \
        return a = a symbol b;                                                       \
    }

AW_OLD_BFLOAT16_(+)
AW_OLD_BFLOAT16_(-)
AW_OLD_BFLOAT16_(*)
AW_OLD_BFLOAT16_(/)
AW_PORTABLE_ hip_bfloat16 operator+(hip_bfloat16 a) { return a; }
AW_PORTABLE_ hip_bfloat16 operator-(hip_bfloat16 a) {
    a.data ^= 0x8000;
    return a;
}
AW_PORTABLE_ hip_bfloat16 &operator++(hip_bfloat16 &a) { return a += hip_bfloat16(1); }
AW_PORTABLE_ hip_bfloat16 &operator--(hip_bfloat16 &a) { return a -= hip_bfloat16(1); }
inline std::ostream &operator<<(std::ostream &to, hip_bfloat16 a) { return to << (float)a; }
