// What only some devices have. AMD's parts go by the compiler's target, since hipRTC aborts on a
// builtin that the target lacks.
#include "burn_chain.cuh"

#if defined(AW_CUDA)

constexpr bool HAS_PROVEN_NUMBERS = true;
constexpr float SINE_ERROR = 0x1p-20f;

inline float reciprocal(float x) { return __fdividef(1, x); }

inline uint32_t multiprocessor() {
    uint32_t number;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(number));
    return number;
}

#if __CUDA_ARCH__ >= 750
#define MMA BURN_MMA_FRAGMENTS

inline void multiply_halves(uint32_t a_upper, uint32_t a_lower, uint32_t b, float (&sums)[4]) {
    asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"
                 " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                 : "r"(a_upper), "r"(a_lower), "r"(b));
}

inline void multiply_bytes(uint32_t a, uint32_t b, int (&sums)[2]) {
    asm volatile("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+r"(sums[0]), "+r"(sums[1])
                 : "r"(a), "r"(b));
}
#endif

#elif defined(__AMDGCN__)

// No card has confirmed the numbering or measured the sine, so neither is held to much.
constexpr bool HAS_PROVEN_NUMBERS = false;
constexpr float SINE_ERROR = 0x1p-11f;

__device__ inline float reciprocal(float x) { return __builtin_amdgcn_rcpf(x); }

template <int Register, int Offset, int Bits> __device__ uint32_t hardware_field() {
    return __builtin_amdgcn_s_getreg((Bits - 1) << 11 | Offset << 6 | Register);
}

// From the top: the chiplet, 3 bits of shader engine, 1 of shader array, and 4 of CU. On RDNA those
// last count pairs of CUs, as the device's number of multiprocessors does.
__device__ inline uint32_t multiprocessor() {
    constexpr int GCN_PLACE = 4, CHIPLET = 20, RDNA_PLACE = 23; // HW_ID, XCC_ID, HW_ID1
#if defined(__GFX10__) || defined(__GFX11__) || defined(__gfx1200__) || defined(__gfx1201__)
    return hardware_field<RDNA_PLACE, 18, 3>() << 5 | hardware_field<RDNA_PLACE, 16, 1>() << 4 |
           hardware_field<RDNA_PLACE, 10, 4>();
#elif defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) || defined(__gfx950__)
    return hardware_field<CHIPLET, 0, 4>() << 8 | hardware_field<GCN_PLACE, 8, 7>();
#elif defined(__GFX8__) || defined(__GFX9__)
    return hardware_field<GCN_PLACE, 8, 8>();
#else
    return BURN_NOWHERE;
#endif
}

template <int Size> using ints = int __attribute__((ext_vector_type(Size)));

// Each takes four signed bytes of A and of B, and repeats them to fill its registers.
#if defined(__gfx908__) || defined(__gfx90a__)
#define UNIFORM_DEPTH 16
__device__ inline ints<4> multiply_vectors(int a, int b, ints<4> sums) {
    return __builtin_amdgcn_mfma_i32_16x16x16i8(a, b, sums, 0, 0, 0);
}
#elif defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) || defined(__gfx950__)
#define UNIFORM_DEPTH 32
__device__ inline ints<4> multiply_vectors(int a, int b, ints<4> sums) {
    return __builtin_amdgcn_mfma_i32_16x16x32_i8(aw_bits_as<int64_t>(ints<2>(a)),
                                                 aw_bits_as<int64_t>(ints<2>(b)), sums, 0, 0, 0);
}
#elif defined(__GFX11__) && AW_WARP_SIZE == 32
#define UNIFORM_DEPTH 16
__device__ inline ints<8> multiply_vectors(int a, int b, ints<8> sums) {
    return __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32(true, ints<4>(a), true, ints<4>(b), sums,
                                                      false);
}
#elif (defined(__gfx1200__) || defined(__gfx1201__)) && AW_WARP_SIZE == 32
#define UNIFORM_DEPTH 16
__device__ inline ints<8> multiply_vectors(int a, int b, ints<8> sums) {
    return __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32_gfx12(true, ints<2>(a), true, ints<2>(b),
                                                            sums, false);
}
#endif

#ifdef UNIFORM_DEPTH
#define MMA BURN_MMA_UNIFORM

template <int Size> __device__ void multiply_bytes(uint32_t a, uint32_t b, int (&sums)[Size]) {
    ints<Size> vector;
    for (int i = 0; i < Size; i++) vector[i] = sums[i];
    vector = multiply_vectors(a, b, vector);
    for (int i = 0; i < Size; i++) sums[i] = vector[i];
}
#endif

#else

constexpr bool HAS_PROVEN_NUMBERS = false;
constexpr float SINE_ERROR = 0x1p-20f;

inline float reciprocal(float x) { return 1 / x; }

// The system may move a thread to another core at any time.
inline uint32_t multiprocessor() { return BURN_NOWHERE; }

#endif
