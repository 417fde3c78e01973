// Loads and stores with a hint for the caches. Those that must miss a multiprocessor's own cache,
// since another may have written, are volatile.
template <> struct aw_word<16> { typedef unsigned type __attribute__((vector_size(16))); };

// A value as the widest words that its alignment allows.
template <class T> union aw_words_of {
    typedef typename aw_word<(alignof(T) < 16 ? alignof(T) : 16)>::type word;
    static constexpr int count = sizeof(T) / sizeof(word);
    word words[count];
    T value;
    AW_INLINE_ aw_words_of() {}
};

#define AW_LOAD_(name, load)                                    \
    template <class T> AW_INLINE_ T name(const T *from) {       \
        aw_words_of<T> copy;                                    \
        auto *at = (const typename aw_words_of<T>::word *)from; \
        for (auto &word : copy.words) word = load, at++;        \
        return copy.value;                                      \
    }
#define AW_STORE_(name, store)                                                        \
    template <class T> AW_INLINE_ void name(T *to, typename aw_same<T>::type value) { \
        aw_words_of<T> copy;                                                          \
        __builtin_memcpy(copy.words, (const void *)&value, sizeof value);             \
        auto *at = (typename aw_words_of<T>::word *)to;                               \
        for (auto word : copy.words) store, at++;                                     \
    }

template <class T> AW_INLINE_ volatile T &aw_uncached(T *at) { return *at; }

#ifdef AW_CC
AW_INLINE_ unsigned char aw_read_only(const unsigned char *at) { return __nvvm_ldg_uc(at); }
AW_INLINE_ unsigned short aw_read_only(const unsigned short *at) { return __nvvm_ldg_us(at); }
AW_INLINE_ unsigned aw_read_only(const unsigned *at) { return __nvvm_ldg_ui(at); }
AW_INLINE_ unsigned long long aw_read_only(const unsigned long long *at) {
    return __nvvm_ldg_ull(at);
}

AW_INLINE_ aw_word<16>::type aw_read_only(const aw_word<16>::type *at) {
    return __nvvm_ldg_ui4((const unsigned __attribute__((ext_vector_type(4))) *)at);
}

AW_LOAD_(__ldg, aw_read_only(at))
#elif !defined(AW_HIP)
AW_LOAD_(__ldg, *at)
#endif

AW_LOAD_(__ldca, *at)
AW_LOAD_(__ldcs, *at)
AW_LOAD_(__ldlu, *at)
AW_LOAD_(__ldcg, aw_uncached(at))
AW_LOAD_(__ldcv, aw_uncached(at))
AW_STORE_(__stwb, *at = word)
AW_STORE_(__stcs, *at = word)
AW_STORE_(__stcg, aw_uncached(at) = word)
AW_STORE_(__stwt, aw_uncached(at) = word)
