// Sets of lanes, for kernels that are compiled at run time, whose warps have 32 lanes or 64.
#if AW_WARP_SIZE == 64
typedef unsigned long long aw_lane_mask;
#else
typedef unsigned aw_lane_mask;
#endif
#define AW_FULL_MASK (~(aw_lane_mask)0)

#ifndef AW_CUDA
// Where a warp operation is called from. Only fibers need to be told.
#if !defined(__CUDA__) && !defined(__AMDGCN__)
struct aw_place {
    unsigned line;
    const char *function;
    aw_place() = default;
    aw_place(unsigned line, const char *function) : line(line), function(function) {}
};
#define AW_HERE_ aw_place(__builtin_LINE(), __builtin_FUNCTION())
#else
struct aw_place {};
#define AW_HERE_ aw_place()
#endif

// The lanes that take part in an operation. A 32-bit mask stands for both halves of a 64-lane
// warp, so that 0xffffffff means every lane.
struct aw_lanes {
    aw_lane_mask mask;
    aw_place place;
    template <class Mask>
    AW_INLINE_ aw_lanes(Mask given, aw_place place = AW_HERE_)
        : mask(sizeof given > 4 ? (aw_lane_mask)given
                                : (aw_lane_mask)((unsigned)(aw_lane_mask)given * 0x100000001ull)),
          place(place) {}
};
#endif

#if AW_WARP_SIZE == 32
typedef aw_lane_mask aw_ballot_bits;
#else
// What a ballot gives. It acts as an aw_lane_mask, but refuses all that would drop lanes 32 to 63.
struct aw_ballot_bits {
    aw_lane_mask bits;

    template <class T> static AW_INLINE_ aw_lane_mask whole(T value) {
        static_assert(sizeof(T) == 8,
                      "this warp has 64 lanes, so a ballot does not fit in 32 bits. Keep it in an "
                      "aw_lane_mask, and combine it with 64-bit values only");
        return value;
    }

    // An int is a small number such as 0 or -1, which widens rightly. An unsigned is a mask.
    template <class T> static AW_INLINE_ aw_lane_mask number(T value) { return whole(value); }
    static AW_INLINE_ aw_lane_mask number(int value) { return value; }

    aw_ballot_bits() = default;
    AW_INLINE_ explicit aw_ballot_bits(aw_lane_mask bits) : bits(bits) {}
    AW_INLINE_ aw_ballot_bits &operator=(aw_lane_mask given) {
        bits = given;
        return *this;
    }
    AW_INLINE_ operator aw_lane_mask() const { return bits; }
    template <class T, class = typename aw_if<(sizeof(T) < 8 && T(2) == 2 && T(1) / 2 == 0)>::type>
    AW_INLINE_ operator T() const {
        return (T)whole(T());
    }
    AW_INLINE_ aw_ballot_bits operator~() const { return aw_ballot_bits(~bits); }
    AW_INLINE_ aw_ballot_bits operator-() const { return aw_ballot_bits(-bits); }
};

#define AW_BALLOT_OPERATOR_(Result, symbol, widen)                                \
    AW_INLINE_ Result operator symbol(aw_ballot_bits a, aw_ballot_bits b) {       \
        return Result(a.bits symbol b.bits);                                      \
    }                                                                             \
    template <class T> AW_INLINE_ Result operator symbol(aw_ballot_bits a, T b) { \
        return Result(a.bits symbol widen(b));                                    \
    }                                                                             \
    template <class T> AW_INLINE_ Result operator symbol(T a, aw_ballot_bits b) { \
        return Result(widen(a) symbol b.bits);                                    \
    }
#define AW_BALLOT_ARITHMETIC_(Result, symbol, widen)                                           \
    AW_BALLOT_OPERATOR_(Result, symbol, widen)                                                 \
    template <class T> AW_INLINE_ aw_ballot_bits &operator symbol##=(aw_ballot_bits &a, T b) { \
        return a = a symbol b;                                                                 \
    }                                                                                          \
    template <class T, class = typename aw_if<!__is_class(T)>::type>                           \
    AW_INLINE_ T &operator symbol##=(T &a, aw_ballot_bits b) {                                 \
        return a = aw_ballot_bits::whole(a) symbol b.bits;                                     \
    }

AW_BALLOT_ARITHMETIC_(aw_ballot_bits, &, aw_ballot_bits::whole)
AW_BALLOT_ARITHMETIC_(aw_ballot_bits, |, aw_ballot_bits::whole)
AW_BALLOT_ARITHMETIC_(aw_ballot_bits, ^, aw_ballot_bits::whole)
AW_BALLOT_ARITHMETIC_(aw_ballot_bits, +, aw_ballot_bits::number)
AW_BALLOT_ARITHMETIC_(aw_ballot_bits, -, aw_ballot_bits::number)
AW_BALLOT_ARITHMETIC_(aw_ballot_bits, <<, aw_lane_mask)
AW_BALLOT_ARITHMETIC_(aw_lane_mask, >>, aw_lane_mask) // the way to take a part on purpose
AW_BALLOT_OPERATOR_(bool, ==, aw_ballot_bits::number)
AW_BALLOT_OPERATOR_(bool, !=, aw_ballot_bits::number)
AW_BALLOT_OPERATOR_(bool, <, aw_ballot_bits::number)
AW_BALLOT_OPERATOR_(bool, >, aw_ballot_bits::number)

AW_INLINE_ int __popc(aw_ballot_bits lanes) { return __builtin_popcountll(lanes.bits); }
AW_INLINE_ int __ffs(aw_ballot_bits lanes) { return __builtin_ffsll(lanes.bits); }
#endif
