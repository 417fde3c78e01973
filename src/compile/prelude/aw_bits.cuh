// CUDA's integer intrinsics, in forms that compilers turn into single instructions.
AW_INLINE_ int __popc(unsigned x) { return __builtin_popcount(x); }
AW_INLINE_ int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
AW_INLINE_ int __clz(int x) { return x ? __builtin_clz(x) : 32; }
AW_INLINE_ int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
AW_INLINE_ int __ffs(int x) { return __builtin_ffs(x); }
AW_INLINE_ int __ffsll(long long x) { return __builtin_ffsll(x); }

#ifdef __clang__
AW_INLINE_ unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }
AW_INLINE_ unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
#else
AW_INLINE_ unsigned long long __brevll(unsigned long long x) {
    x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
    x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
    return __builtin_bswap64((x & 0x0f0f0f0f0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0f));
}

AW_INLINE_ unsigned __brev(unsigned x) { return __brevll(x) >> 32; }
#endif

// The position of the `count`th set bit, counting up from `base`, or down if `count` is negative.
AW_INLINE_ unsigned __fns(unsigned mask, unsigned base, int count) {
    if (count == 0) return mask >> base & 1 ? base : ~0u;
    for (int step = count > 0 ? 1 : -1; base < 32; base += step)
        if (mask >> base & 1 && (count -= step) == 0) return base;
    return ~0u;
}

AW_INLINE_ unsigned long long aw_join_words(unsigned low, unsigned high) {
    return (unsigned long long)high << 32 | low;
}

AW_INLINE_ unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return shift & 31 ? high << (shift & 31) | low >> (32 - (shift & 31)) : high;
}

AW_INLINE_ unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
    return shift & 31 ? high << (32 - (shift & 31)) | low >> (shift & 31) : low;
}

AW_INLINE_ unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
    return shift < 32 ? __funnelshift_l(low, high, shift) : low;
}

AW_INLINE_ unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
    return shift < 32 ? __funnelshift_r(low, high, shift) : high;
}

AW_INLINE_ unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
#ifdef AW_CC
    if (AW_IS_NVIDIA_) return __nvvm_prmt(low, high, selector & 0x7777);
#endif
    unsigned result = 0;
    for (int i = 0; i < 4; i++)
        result |= (aw_join_words(low, high) >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
    return result;
}

AW_INLINE_ int __mulhi(int a, int b) { return (long long)a * b >> 32; }
AW_INLINE_ unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
AW_INLINE_ long long __mul64hi(long long a, long long b) { return (__int128)a * b >> 64; }

AW_INLINE_ unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
    return (unsigned __int128)a * b >> 64;
}

AW_INLINE_ unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }

AW_INLINE_ int __mul24(int a, int b) {
    return (unsigned)((int)((unsigned)a << 8) >> 8) * (unsigned)((int)((unsigned)b << 8) >> 8);
}

// Means that cannot overflow, rounded down or up.
AW_INLINE_ int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
AW_INLINE_ int __rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
AW_INLINE_ unsigned __uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
AW_INLINE_ unsigned __urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }

AW_INLINE_ unsigned __usad(unsigned a, unsigned b, unsigned sum) {
    return (a > b ? a - b : b - a) + sum;
}

AW_INLINE_ unsigned __sad(int a, int b, unsigned sum) {
    return (a > b ? (unsigned)a - b : (unsigned)b - a) + sum;
}
