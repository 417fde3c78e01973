// CUDA's vector types, with its sizes and alignments.
#define AW_VECTORS_(name, T)                                           \
    struct name##3 {                                                   \
        T x, y, z;                                                     \
    };                                                                 \
    struct name##1 {                                                   \
        T x;                                                           \
    };                                                                 \
    struct alignas(2 * sizeof(T)) name##2 {                            \
        T x, y;                                                        \
    };                                                                 \
    struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 {       \
        T x, y, z, w;                                                  \
    };                                                                 \
    inline name##1 make_##name##1(T x) { return {x}; }                 \
    inline name##2 make_##name##2(T x, T y) { return {x, y}; }         \
    inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
    inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

AW_VECTORS_(char, signed char)
AW_VECTORS_(uchar, unsigned char)
AW_VECTORS_(short, short)
AW_VECTORS_(ushort, unsigned short)
AW_VECTORS_(int, int)
AW_VECTORS_(uint, unsigned)
AW_VECTORS_(long, long)
AW_VECTORS_(ulong, unsigned long)
AW_VECTORS_(longlong, long long)
AW_VECTORS_(ulonglong, unsigned long long)
AW_VECTORS_(float, float)
AW_VECTORS_(double, double)

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
};
