#define AW_SHUFFLE_(name, mode, clamp, Lane)                                                   \
    template <class T>                                                                         \
    AW_INLINE_ T name##_sync(unsigned mask, T value, Lane lane, int width = 32) {              \
        int words[(sizeof(T) + 3) / 4] = {};                                                   \
        __builtin_memcpy(words, &value, sizeof value);                                         \
        for (int &word : words)                                                                \
            word = __nvvm_shfl_sync_##mode##_i32(mask, word, lane, (32 - width) << 8 | clamp); \
        __builtin_memcpy((void *)&value, words, sizeof value);                                 \
        return value;                                                                          \
    }

AW_SHUFFLE_(__shfl, idx, 31, int)
AW_SHUFFLE_(__shfl_up, up, 0, unsigned)
AW_SHUFFLE_(__shfl_down, down, 31, unsigned)
AW_SHUFFLE_(__shfl_xor, bfly, 31, int)
AW_INLINE_ unsigned __ballot_sync(unsigned mask, int vote) { return aw_vote(mask, vote); }
AW_INLINE_ int __any_sync(unsigned mask, int vote) { return aw_vote(mask, vote) != 0; }
AW_INLINE_ int __all_sync(unsigned mask, int vote) { return aw_vote(mask, !vote) == 0; }
AW_INLINE_ unsigned __activemask() { return aw_active_lanes(); }
AW_INLINE_ void __syncwarp(unsigned mask = AW_FULL_MASK) { aw_meet_lanes(mask); }
template <class T> AW_INLINE_ T __ldg(const T *at) { return *at; }
