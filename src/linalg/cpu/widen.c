#include "linalg/gemm.h"

#include "base/narrow_floats.h"

void widen_operands(aw_format format, const void *from, size_t count, void *to) {
    const uint16_t *pairs = from;
    const uint8_t *bytes = from;
    const int8_t *integers = from;
    float *floats = to;
    switch (format) {
    case AW_FORMAT_FP64: memcpy(to, from, count * sizeof(double)); break;
    case AW_FORMAT_FP32:
    case AW_FORMAT_TF32: memcpy(to, from, count * sizeof(float)); break;
    case AW_FORMAT_FP16:
        for (size_t i = 0; i < count; i++) floats[i] = half_value(pairs[i]);
        break;
    case AW_FORMAT_BF16:
        for (size_t i = 0; i < count; i++) floats[i] = float_of((uint32_t)pairs[i] << 16);
        break;
    case AW_FORMAT_FP8:
        for (size_t i = 0; i < count; i++) floats[i] = e4m3_value(bytes[i]);
        break;
    case AW_FORMAT_INT8:
        for (size_t i = 0; i < count; i++) floats[i] = integers[i];
        break;
    }
}
