// CUDA's and HIP's warp operations, for values of any type, at 32 or 64 lanes.

// Some versions of HIP have their own, which refuse 32-bit masks, so there ours go by other names.
#ifdef AW_HIP
#define __shfl_sync aw_shfl_sync
#define __shfl_up_sync aw_shfl_up_sync
#define __shfl_down_sync aw_shfl_down_sync
#define __shfl_xor_sync aw_shfl_xor_sync
#define __ballot aw_ballot
#define __ballot_sync aw_ballot_sync
#define __any_sync aw_any_sync
#define __all_sync aw_all_sync
#define __uni_sync aw_uni_sync
#define __match_any_sync aw_match_any_sync
#define __match_all_sync aw_match_all_sync
#define __reduce_add_sync aw_reduce_add_sync
#define __reduce_min_sync aw_reduce_min_sync
#define __reduce_max_sync aw_reduce_max_sync
#define __reduce_and_sync aw_reduce_and_sync
#define __reduce_or_sync aw_reduce_or_sync
#define __reduce_xor_sync aw_reduce_xor_sync
#define __activemask aw_activemask
#define __syncwarp aw_syncwarp
#endif

#ifdef AW_CC
#define AW_LANES_(mask, place) (mask)
#define AW_SHUFFLE_WORD_(mode, clamp, source) \
    aw_if_present(lanes, source,              \
                  __nvvm_shfl_sync_##mode##_i32(lanes, word, offset, (32 - width) << 8 | clamp))

// From a lane outside the mask, NVIDIA reads whatever is in a register. Programs count on a 0.
AW_INLINE_ unsigned aw_if_present(unsigned lanes, unsigned source, unsigned word) {
    return !AW_IS_NVIDIA_ || lanes == ~0u || lanes >> source & 1 ? word : 0;
}
#else
#define AW_LANES_(mask, place) aw_lanes(mask, place)
#define AW_SHUFFLE_WORD_(mode, clamp, source) aw_read_lane(lanes, word, source)
#endif

// A HIP program that was written for 64 lanes would get wrong sums, so it is stopped.
#ifdef AW_CC_HIP
#define AW_NEED_32_LANES_(condition)                                                             \
    if (!(condition))                                                                            \
    __assert_fail("a shuffle stays within 32 lanes, which is all that a warp has: use warpSize " \
                  "and not 64",                                                                  \
                  "the kernel", 0, __func__)
#else
#define AW_NEED_32_LANES_(condition)
#endif

// `width` splits the warp into groups. `source` is the lane to read, from `lane` and `offset`.
#define AW_SHUFFLE_(name, Offset, mode, clamp, is_in_reach, source)                       \
    template <class T>                                                                    \
    AW_INLINE_ T name(aw_lanes lanes, T value, Offset offset, int width = AW_WARP_SIZE) { \
        AW_NEED_32_LANES_(width <= 32 && is_in_reach);                                    \
        unsigned words[(sizeof(T) + 3) / 4] = {};                                         \
        __builtin_memcpy(words, (const void *)&value, sizeof value);                      \
        for (unsigned &word : words) word = AW_SHUFFLE_WORD_(mode, clamp, source);        \
        __builtin_memcpy((void *)&value, words, sizeof value);                            \
        return value;                                                                     \
    }

AW_INLINE_ unsigned aw_lane_at(int index, int width) {
    return (aw_lane() & -width) | (index & (width - 1));
}

AW_INLINE_ unsigned aw_lane_below(unsigned distance, int width) {
    unsigned lane = aw_lane();
    return (lane & (width - 1)) >= distance ? lane - distance : lane;
}

AW_INLINE_ unsigned aw_lane_above(unsigned distance, int width) {
    unsigned lane = aw_lane();
    return distance < width - (lane & (width - 1)) ? lane + distance : lane;
}

// A lane may read from an earlier group, but not from a later one.
AW_INLINE_ unsigned aw_lane_across(int flip, int width) {
    unsigned lane = aw_lane(), source = lane ^ (flip & (AW_WARP_SIZE - 1));
    return source <= (lane | (width - 1)) ? source : lane;
}

AW_SHUFFLE_(__shfl_sync, int, idx, 31, true, aw_lane_at(offset, width))
AW_SHUFFLE_(__shfl_up_sync, unsigned, up, 0, true, aw_lane_below(offset, width))
AW_SHUFFLE_(__shfl_down_sync, unsigned, down, 31, offset != 32, aw_lane_above(offset, width))
AW_SHUFFLE_(__shfl_xor_sync, int, bfly, 31, offset != 32, aw_lane_across(offset, width))

AW_INLINE_ aw_ballot_bits __ballot_sync(aw_lanes lanes, int vote) {
    return aw_ballot_bits(aw_vote(lanes, vote));
}

AW_INLINE_ int __any_sync(aw_lanes lanes, int vote) { return aw_vote(lanes, vote) != 0; }
AW_INLINE_ int __all_sync(aw_lanes lanes, int vote) { return aw_vote(lanes, !vote) == 0; }

AW_INLINE_ int __uni_sync(aw_lanes lanes, int vote) {
    return !__any_sync(lanes, vote) || __all_sync(lanes, vote);
}

AW_INLINE_ aw_ballot_bits __activemask(aw_place place = AW_HERE_) {
    return aw_ballot_bits(aw_active_lanes(place));
}

AW_INLINE_ void __syncwarp(aw_lanes lanes = AW_LANES_(AW_FULL_MASK, AW_HERE_)) {
    aw_meet_lanes(lanes);
}

template <class T> AW_INLINE_ aw_ballot_bits __match_any_sync(aw_lanes lanes, T value) {
    static_assert(sizeof value <= 8, "a value to match has at most 64 bits");
    typename aw_word<(sizeof value > 4 ? 8 : 4)>::type bits = 0;
    __builtin_memcpy(&bits, (const void *)&value, sizeof value);
#ifdef AW_CC
    return sizeof value > 4 ? __nvvm_match_any_sync_i64(lanes, bits)
                            : __nvvm_match_any_sync_i32(lanes, bits);
#else
    aw_lane_mask mine = 0;
    for (aw_lane_mask rest = aw_vote(lanes, true); rest;) {
        bool is_same = __shfl_sync(lanes, bits, __builtin_ctzll(rest)) == bits;
        aw_lane_mask same = aw_vote(lanes, is_same);
        if (is_same) mine = same;
        rest &= ~same;
    }
    return aw_ballot_bits(mine);
#endif
}

template <class T>
AW_INLINE_ aw_ballot_bits __match_all_sync(aw_lanes lanes, T value, int *are_same) {
    aw_lane_mask present = aw_vote(lanes, true);
    *are_same = __match_any_sync(lanes, value) == present;
    return aw_ballot_bits(*are_same ? present : 0);
}

// A whole warp takes a butterfly, and a part of one reads each of its lanes.
template <class T, class Combine> AW_INLINE_ T aw_reduce(aw_lanes lanes, T value, Combine combine) {
    aw_lane_mask rest = aw_vote(lanes, true);
    if (rest == AW_FULL_MASK) {
        for (int flip = AW_WARP_SIZE / 2; flip; flip /= 2)
            value = combine(value, __shfl_xor_sync(lanes, value, flip));
        return value;
    }
    T result = __shfl_sync(lanes, value, __builtin_ctzll(rest));
    while (rest &= rest - 1)
        result = combine(result, __shfl_sync(lanes, value, __builtin_ctzll(rest)));
    return result;
}

#if defined(AW_CC) && __CUDA_ARCH__ >= 800
#define AW_REDUCE_32_(operation) \
    if (sizeof(T) == 4 && T(1) / 2 == 0) return __nvvm_redux_sync_##operation(value, lanes);
#else
#define AW_REDUCE_32_(operation)
#endif
#define AW_REDUCE_(name, for_signed, for_unsigned, result)                \
    template <class Given, class T = decltype(+Given())>                  \
    AW_INLINE_ T name(aw_lanes lanes, Given value) {                      \
        if (T(-1) < 0) {                                                  \
            AW_REDUCE_32_(for_signed)                                     \
        }                                                                 \
        AW_REDUCE_32_(for_unsigned)                                       \
        return aw_reduce(lanes, +value, [](T a, T b) { return result; }); \
    }

AW_REDUCE_(__reduce_add_sync, add, add, a + b)
AW_REDUCE_(__reduce_min_sync, min, umin, b < a ? b : a)
AW_REDUCE_(__reduce_max_sync, max, umax, b > a ? b : a)
AW_REDUCE_(__reduce_and_sync, and, and, (a & b))
AW_REDUCE_(__reduce_or_sync, or, or, a | b)
AW_REDUCE_(__reduce_xor_sync, xor, xor, a ^ b)

// HIP's forms, which old CUDA had too, have no mask: the lanes that are here take part.
#define AW_PRESENT_ AW_LANES_(aw_active_lanes(place), place)

AW_YIELDING_ aw_ballot_bits __ballot(int vote, aw_place place = AW_HERE_) {
    return __ballot_sync(AW_PRESENT_, vote);
}

#ifndef AW_HIP
#define AW_UNMASKED_SHUFFLE_(name, Offset)                              \
    template <class T>                                                  \
    AW_INLINE_ T name(T value, Offset offset, int width = AW_WARP_SIZE, \
                      aw_place place = AW_HERE_) {                      \
        return name##_sync(AW_PRESENT_, value, offset, width);          \
    }

AW_UNMASKED_SHUFFLE_(__shfl, int)
AW_UNMASKED_SHUFFLE_(__shfl_up, unsigned)
AW_UNMASKED_SHUFFLE_(__shfl_down, unsigned)
AW_UNMASKED_SHUFFLE_(__shfl_xor, int)

AW_YIELDING_ int __any(int vote, aw_place place = AW_HERE_) {
    return __any_sync(AW_PRESENT_, vote);
}
AW_YIELDING_ int __all(int vote, aw_place place = AW_HERE_) {
    return __all_sync(AW_PRESENT_, vote);
}
AW_YIELDING_ unsigned __lane_id() { return aw_lane(); }

template <class T> AW_INLINE_ aw_ballot_bits __match_any(T value, aw_place place = AW_HERE_) {
    return __match_any_sync(AW_PRESENT_, value);
}

template <class T>
AW_INLINE_ aw_ballot_bits __match_all(T value, int *are_same, aw_place place = AW_HERE_) {
    return __match_all_sync(AW_PRESENT_, value, are_same);
}
#endif
