// HIP's operators on vector types, element by element. A number stands for a vector full of it.
// They are templates, so that a program's own come first.
#pragma once
#pragma GCC system_header

#include <type_traits>

#include "aw_common.cuh"
#include "vector_types.h"

template <class Vector> struct aw_vector {};

#define AW_IS_VECTOR_(Vector, length)        \
    template <> struct aw_vector<Vector> {   \
        typedef Vector type;                 \
        typedef decltype(Vector::x) element; \
        enum { count = length };             \
    };
#define AW_ARE_VECTORS_(name) \
    AW_IS_VECTOR_(name##1, 1) \
    AW_IS_VECTOR_(name##2, 2) AW_IS_VECTOR_(name##3, 3) AW_IS_VECTOR_(name##4, 4)

// clang-format off
AW_ARE_VECTORS_(char) AW_ARE_VECTORS_(short) AW_ARE_VECTORS_(int) AW_ARE_VECTORS_(long)
AW_ARE_VECTORS_(uchar) AW_ARE_VECTORS_(ushort) AW_ARE_VECTORS_(uint) AW_ARE_VECTORS_(ulong)
AW_ARE_VECTORS_(longlong) AW_ARE_VECTORS_(ulonglong) AW_ARE_VECTORS_(float) AW_ARE_VECTORS_(double)

// The vector that two operands give, if one is a vector and the other the same or a number.
template <class A, class B, bool = std::is_arithmetic<A>::value, bool = std::is_arithmetic<B>::value>
struct aw_vector_of {};
// clang-format on
template <class A> struct aw_vector_of<A, A, false, false> : aw_vector<A> {};
template <class A, class B> struct aw_vector_of<A, B, false, true> : aw_vector<A> {};
template <class A, class B> struct aw_vector_of<A, B, true, false> : aw_vector<B> {};

template <class Vector>
AW_PORTABLE_ typename aw_vector<Vector>::element aw_element(const Vector &v, int i) {
    return (&v.x)[i];
}

template <class Vector, class Number,
          class = typename aw_if<std::is_arithmetic<Number>::value>::type>
AW_PORTABLE_ typename aw_vector<Vector>::element aw_element(Number number, int) {
    return number;
}

#define AW_VECTOR_OPERATOR_(symbol)                                          \
    template <class A, class B, class V = typename aw_vector_of<A, B>::type> \
    AW_PORTABLE_ V operator symbol(const A &a, const B &b) {                 \
        V result;                                                            \
        for (int i = 0; i < aw_vector<V>::count; i++)                        \
            (&result.x)[i] = aw_element<V>(a, i) symbol aw_element<V>(b, i); \
        return result;                                                       \
    }                                                                        \
    template <class A, class B, class = typename aw_vector<A>::type,         \
              class = typename aw_vector_of<A, B>::type>                     \
    AW_PORTABLE_ A &operator symbol##=(A &a, const B &b) {                   \
        return a = a symbol b;                                               \
    }

// clang-format off
AW_VECTOR_OPERATOR_(+) AW_VECTOR_OPERATOR_(-) AW_VECTOR_OPERATOR_(*) AW_VECTOR_OPERATOR_(/)
AW_VECTOR_OPERATOR_(%) AW_VECTOR_OPERATOR_(&) AW_VECTOR_OPERATOR_(|) AW_VECTOR_OPERATOR_(^)
AW_VECTOR_OPERATOR_(<<) AW_VECTOR_OPERATOR_(>>)

template <class V> AW_PORTABLE_ typename aw_vector<V>::type operator-(const V &v) { return v * -1; }
// clang-format on
template <class V> AW_PORTABLE_ typename aw_vector<V>::type operator~(const V &v) { return v ^ -1; }
template <class V> AW_PORTABLE_ typename aw_vector<V>::type &operator++(V &v) { return v += 1; }
template <class V> AW_PORTABLE_ typename aw_vector<V>::type &operator--(V &v) { return v -= 1; }

template <class A, class B, class V = typename aw_vector_of<A, B>::type>
AW_PORTABLE_ bool operator==(const A &a, const B &b) {
    for (int i = 0; i < aw_vector<V>::count; i++)
        if (aw_element<V>(a, i) != aw_element<V>(b, i)) return false;
    return true;
}

template <class A, class B, class = typename aw_vector_of<A, B>::type>
AW_PORTABLE_ bool operator!=(const A &a, const B &b) {
    return !(a == b);
}
