// CUDA's atomics, with HIP's further types. As on a GPU, they order nothing else.
//
// Clang gives these built-ins no scope for NVIDIA, and anywarp-lower reads that as the device's. It
// serves for the block too. The system's scope takes PTX, and means no more than that on the CPU.

template <class T, class Update> AW_INLINE_ T aw_atomically(T *at, Update update) {
    T old, desired;
    __atomic_load(at, &old, __ATOMIC_RELAXED);
    do desired = update(old);
    while (
        !__atomic_compare_exchange(at, &old, &desired, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    return old;
}

template <class T> AW_INLINE_ T aw_exchange_atomically(T *at, T value) {
    T old;
    __atomic_exchange(at, &value, &old, __ATOMIC_RELAXED);
    return old;
}

template <class T> AW_INLINE_ T aw_compare_and_swap(T *at, T expected, T value) {
    __atomic_compare_exchange(at, &expected, &value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return expected;
}

#define AW_BY_LOOP_(desired) aw_atomically(at, [=](decltype(value) old) { return desired; })
#define AW_BY_BUILTIN_(operation) __atomic_fetch_##operation(at, value, __ATOMIC_RELAXED)

// g++ has fewer built-ins.
#ifdef __CUDA__
#define AW_BY_CLANG_(operation, desired) \
    __scoped_atomic_fetch_##operation(at, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)
#else
#define AW_BY_CLANG_(operation, desired) AW_BY_LOOP_(desired)
#endif

#ifdef AW_CC
#define AW_IN_SYSTEM_(result, instruction, operands, ...)                                      \
    decltype(value) old;                                                                       \
    asm volatile("atom.sys." instruction " %0, [%1], " operands ";" : __VA_ARGS__ : "memory"); \
    return old;
#else
#define AW_IN_SYSTEM_(result, ...) return result;
#endif

// `r` is the letter of T's registers in PTX.
#define AW_ATOMIC_(T, r, name, instruction, result)                              \
    AW_YIELDING_ T name(T *at, T value) { return result; }                       \
    AW_YIELDING_ T name##_block(T *at, T value) { return result; }               \
    AW_YIELDING_ T name##_system(T *at, T value) {                               \
        AW_IN_SYSTEM_(result, instruction, "%2", "=" r(old) : "l"(at), r(value)) \
    }

#define AW_COMPARE_AND_SWAP_(T, r, bits)                                                           \
    AW_YIELDING_ T atomicCAS(T *at, T expected, T value) {                                         \
        return aw_compare_and_swap(at, expected, value);                                           \
    }                                                                                              \
    AW_YIELDING_ T atomicCAS_block(T *at, T expected, T value) {                                   \
        return aw_compare_and_swap(at, expected, value);                                           \
    }                                                                                              \
    AW_YIELDING_ T atomicCAS_system(T *at, T expected, T value) {                                  \
        AW_IN_SYSTEM_(aw_compare_and_swap(at, expected, value), "cas.b" bits, "%2, %3", "=" r(old) \
                      : "l"(at), r(expected), r(value))                                            \
    }

#define AW_NUMBER_ATOMICS_(T, r, bits, sum_type, sum)                                \
    AW_ATOMIC_(T, r, atomicAdd, "add." sum_type bits, sum)                           \
    AW_ATOMIC_(T, r, atomicExch, "exch.b" bits, aw_exchange_atomically(at, value))   \
    AW_COMPARE_AND_SWAP_(T, r, bits)                                                 \
    AW_YIELDING_ T atomicSub(T *at, T value) { return atomicAdd(at, -value); }       \
    AW_YIELDING_ T atomicSub_block(T *at, T value) { return atomicAdd(at, -value); } \
    AW_YIELDING_ T atomicSub_system(T *at, T value) { return atomicAdd_system(at, -value); }

#define AW_INTEGER_ATOMICS_(T, r, sign, bits)                                                   \
    AW_NUMBER_ATOMICS_(T, r, bits, "u", AW_BY_BUILTIN_(add))                                    \
    AW_ATOMIC_(T, r, atomicAnd, "and.b" bits, AW_BY_BUILTIN_(and))                              \
    AW_ATOMIC_(T, r, atomicOr, "or.b" bits, AW_BY_BUILTIN_(or))                                 \
    AW_ATOMIC_(T, r, atomicXor, "xor.b" bits, AW_BY_BUILTIN_(xor))                              \
    AW_ATOMIC_(T, r, atomicMin, "min." sign bits, AW_BY_CLANG_(min, value < old ? value : old)) \
    AW_ATOMIC_(T, r, atomicMax, "max." sign bits, AW_BY_CLANG_(max, value > old ? value : old))

AW_INTEGER_ATOMICS_(int, "r", "s", "32")
AW_INTEGER_ATOMICS_(unsigned, "r", "u", "32")
AW_INTEGER_ATOMICS_(long long, "l", "s", "64")
AW_INTEGER_ATOMICS_(unsigned long long, "l", "u", "64")
AW_INTEGER_ATOMICS_(unsigned long, "l", "u", "64")
AW_NUMBER_ATOMICS_(float, "f", "32", "f", AW_BY_CLANG_(add, old + value))
AW_NUMBER_ATOMICS_(double, "d", "64", "f", AW_BY_CLANG_(add, old + value))
AW_COMPARE_AND_SWAP_(unsigned short, "h", "16")
AW_ATOMIC_(unsigned, "r", atomicInc, "inc.u32", AW_BY_CLANG_(uinc, old >= value ? 0 : old + 1))
AW_ATOMIC_(unsigned, "r", atomicDec, "dec.u32",
           AW_BY_CLANG_(udec, old == 0 || old > value ? value : old - 1))

#define AW_FLOAT_ORDER_(T)                                                                      \
    AW_YIELDING_ T atomicMin(T *at, T value) { return AW_BY_LOOP_(value < old ? value : old); } \
    AW_YIELDING_ T atomicMax(T *at, T value) { return AW_BY_LOOP_(value > old ? value : old); }

AW_FLOAT_ORDER_(float)
AW_FLOAT_ORDER_(double)
