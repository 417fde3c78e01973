// The maths that anywarp supplies to kernels. maths.h has the host's side of `round_all`.
#define WAYS(name, ...)                                                                 \
    *out++ = bits_of(name##_rn(__VA_ARGS__)), *out++ = bits_of(name##_rz(__VA_ARGS__)), \
    *out++ = bits_of(name##_ru(__VA_ARGS__)), *out++ = bits_of(name##_rd(__VA_ARGS__))

typedef unsigned long long bits;
__device__ bits bits_of(double x) { return x != x ? ~0ull : __double_as_longlong(x); }
__device__ bits bits_of(float x) { return x != x ? ~0ull : __float_as_uint(x); }
template <class Integer> __device__ bits bits_of(Integer x) { return x; }

struct operands {
    double x, y, z;
    float a, b, c;
    long long n;
};

__global__ void round_all(const operands *all, bits *out, int results) {
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    operands in = all[thread];
    out += thread * results;
    WAYS(__fadd, in.a, in.b), WAYS(__fsub, in.a, in.b), WAYS(__fmul, in.a, in.b);
    WAYS(__fdiv, in.a, in.b), WAYS(__frcp, in.a), WAYS(__fsqrt, in.a);
    WAYS(__fmaf, in.a, in.b, in.c);
    WAYS(__dadd, in.x, in.y), WAYS(__dsub, in.x, in.y), WAYS(__dmul, in.x, in.y);
    WAYS(__ddiv, in.x, in.y), WAYS(__drcp, in.x), WAYS(__dsqrt, in.x);
    WAYS(__fma, in.x, in.y, in.z);
    WAYS(__double2float, in.x), WAYS(__int2float, (int)in.n), WAYS(__uint2float, (unsigned)in.n);
    WAYS(__ll2float, in.n), WAYS(__ull2float, in.n), WAYS(__ll2double, in.n);
    WAYS(__ull2double, in.n);
    WAYS(__float2int, in.a), WAYS(__float2uint, in.a), WAYS(__float2ll, in.a);
    WAYS(__float2ull, in.a), WAYS(__double2int, in.x), WAYS(__double2uint, in.x);
    WAYS(__double2ll, in.x), WAYS(__double2ull, in.x);
}

#define HOLDS(...) \
    if (!(__VA_ARGS__) && !*failed_line) *failed_line = __LINE__
#define GIVES(call, wanted, tolerance) HOLDS(fabs((call) / (wanted)-1) < (tolerance))
#define BOTH_GIVE(name, wanted, ...)               \
    {                                              \
        double x = half;                           \
        GIVES(name(__VA_ARGS__), wanted, 1e-14);   \
    }                                              \
    {                                              \
        float x = half;                            \
        GIVES(name##f(__VA_ARGS__), wanted, 2e-6); \
    }

// Each name that C lacks or that is seldom used, at a value from mpmath. `half` is 0.5.
__global__ void rare_functions(int *failed_line, double half) {
    BOTH_GIVE(rcbrt, 1.2599210498948732, x);
    BOTH_GIVE(rsqrt, 1.4142135623730951, x);
    BOTH_GIVE(sinpi, 0.3826834323650898, x / 4);
    BOTH_GIVE(cospi, 0.9238795325112867, x / 4);
    BOTH_GIVE(erfcx, 0.6156903441929259, x);
    BOTH_GIVE(erfinv, 0.4769362762044699, x);
    BOTH_GIVE(erfcinv, 2.465754958722755, x / 1024);
    BOTH_GIVE(normcdf, 0.3085375387259869, -x);
    BOTH_GIVE(normcdfinv, -1.150349380376008, x / 4);
    BOTH_GIVE(j0, 0.9384698072408129, x);
    BOTH_GIVE(j1, 0.2422684576748739, x);
    BOTH_GIVE(jn, 0.03060402345868264, 2, x);
    BOTH_GIVE(y0, -0.44451873350670656, x);
    BOTH_GIVE(y1, -1.471472392670243, x);
    BOTH_GIVE(yn, -5.441370837174266, 2, x);
    BOTH_GIVE(cyl_bessel_i0, 1.0634833707413236, x);
    BOTH_GIVE(cyl_bessel_i1, 2670.9883037012546, 20 * x);
    BOTH_GIVE(rhypot, 0.2, 6 * x, 4);
    BOTH_GIVE(norm3d, 3.0, 2 * x, 2, 2);
    BOTH_GIVE(rnorm3d, 0.3333333333333333, 2 * x, 2, 2);
    BOTH_GIVE(norm4d, 5.0, 2 * x, 2, 2, 4);
    BOTH_GIVE(rnorm4d, 0.2, 2 * x, 2, 2, 4);
    float x = half, sine, cosine, sides[] = {6 * x, 8 * x};
    int quotient;
    sincospi(x, &sine, &cosine);
    HOLDS(sine == 1 && cosine == 0 && isnan(nan("")) && isnan(nanf("")));
    HOLDS(remquof(14 * x, 3, &quotient) == 1 && quotient == 2 && scalblnf(x, 3) == 4);
    GIVES(normf(2, sides) * rnormf(2, sides) * normf(2, sides), 5, 1e-6);
    static_assert(sizeof(rsqrt(x)) == 4 && sizeof(erfinv(x)) == 4 && sizeof(jn(1, x)) == 4, "");
    static_assert(sizeof(min(x, half)) == 8 && sizeof(max(1ll, 2ull)) == 8, "");
    int minus_one = -2 * x;
    HOLDS(max(minus_one, 1u) == ~0u && min(1u, minus_one) == 1 && min(x, 0.25) == 0.25);
    HOLDS(llmin(minus_one, 1) == -1 && ullmax(minus_one, 1) == ~0ull && umin(minus_one, 1) == 1);
    HOLDS(__saturatef(x * NAN) == 0 && __frsqrt_rn(x / 2) == 2 && fdividef(1, x) == 2);
    // These two are never fused, so the square loses its last bit.
    float close = 1 + x * 0x1p-12f;
    HOLDS(__fadd_rn(__fmul_rn(close, close), -(1 + 0x1p-12f)) == 0);
}
