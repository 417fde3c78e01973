/* Compile-time comparisons of our declarations with a vendor's header. This is C++ because C cannot
 * take a function's type apart. ../headers.c compiles every cuda*.cpp, hip*.cpp and rocm*.cpp. */
#ifndef TESTS_ABI_PROBE_H
#define TESTS_ABI_PROBE_H

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <stdbool.h>
#include <string_view>
#include <type_traits>

/* A probe declares `extern absent name;` for what the header at hand is known to lack. */
struct absent {};

template <class T> constexpr bool is_integer = std::is_integral_v<T> || std::is_enum_v<T>;
template <class T> constexpr bool is_record = std::is_class_v<T> || std::is_union_v<T>;
template <class T> using pointee = std::remove_cv_t<std::remove_pointer_t<T>>;

template <class Ours, class Theirs> constexpr bool same_layout();

template <class Result, class... Args, class TheirResult, class... TheirArgs>
constexpr bool same_call(Result (*)(Args...), TheirResult (*)(TheirArgs...)) {
    if constexpr (sizeof...(Args) != sizeof...(TheirArgs))
        return false;
    else
        return same_layout<Result, TheirResult>() && (same_layout<Args, TheirArgs>() && ...);
}

template <class Ours, class Theirs> constexpr bool same_target() {
    if constexpr (std::is_function_v<Ours> && std::is_function_v<Theirs>)
        return same_call((Ours *)nullptr, (Theirs *)nullptr);
    else if constexpr (std::is_void_v<Ours>) /* memory, a handle or a scalar, but not an output */
        return std::is_void_v<Theirs> || is_record<Theirs> || std::is_floating_point_v<Theirs>;
    else if constexpr (std::is_same_v<Ours, unsigned char> && is_record<Theirs>)
        return true; /* its bytes, whose count the probe checks by itself */
    else
        return same_layout<Ours, Theirs>();
}

/* Whether a value is stored and passed alike. A handle or a device address is a pointer to one
 * vendor and a 64-bit integer to the other. */
template <class Ours, class Theirs> constexpr bool same_layout() {
    if constexpr (std::is_pointer_v<Ours> && std::is_pointer_v<Theirs>)
        return same_target<pointee<Ours>, pointee<Theirs>>();
    else if constexpr (std::is_pointer_v<Ours> && is_integer<Theirs>)
        return sizeof(Ours) == sizeof(Theirs) && std::is_void_v<pointee<Ours>>;
    else if constexpr (is_integer<Ours> && std::is_pointer_v<Theirs>)
        return sizeof(Ours) == sizeof(Theirs) && same_target<void, pointee<Theirs>>();
    else if constexpr (is_integer<Ours> && is_integer<Theirs>) /* narrow ones get widened */
        return sizeof(Ours) == sizeof(Theirs) &&
               (sizeof(Ours) >= sizeof(int) || std::is_signed_v<Ours> == std::is_signed_v<Theirs>);
    else if constexpr (is_record<Ours> && is_record<Theirs>)
        return sizeof(Ours) == sizeof(Theirs) && alignof(Ours) >= alignof(Theirs);
    else if constexpr (std::is_array_v<Ours> && std::is_array_v<Theirs>)
        return sizeof(Ours) == sizeof(Theirs) &&
               same_layout<std::remove_extent_t<Ours>, std::remove_extent_t<Theirs>>();
    else
        return std::is_same_v<Ours, Theirs>;
}

template <class Ours, class Theirs> constexpr bool same_function() {
    return std::is_same_v<Theirs, absent> || same_layout<Ours, Theirs *>();
}

constexpr bool same_value(long long ours, long long theirs) { return ours == theirs; }
constexpr bool same_value(long long, const absent &) { return true; }

#define SPELLED_(...) #__VA_ARGS__
#define PASTED_(a, b) a##b
#define JOINED_(a, b) PASTED_(a, b)

/* If a header renames a function, what it declares is not the symbol that the loader looks up. */
#define CHECK_SYMBOL_(field, symbol, ...)                                                \
    static_assert(std::string_view(#symbol) == SPELLED_(symbol), #symbol " is renamed"); \
    static_assert(same_function<decltype(table::field), decltype(symbol)>(),             \
                  #symbol " has another type");

/* Usage: CHECK_SYMBOLS(gpu_api, HIP_SYMBOLS), then any more arguments that the list takes. */
#define CHECK_SYMBOLS(api, list, ...)      \
    namespace JOINED_(line_, __LINE__) {   \
        using table = api;                 \
        list(CHECK_SYMBOL_, ##__VA_ARGS__) \
    }

/* Usage: HIP_CONSTANTS(CHECK_CONSTANT) */
#define CHECK_CONSTANT(field, name, value) \
    static_assert(same_value(value, name), #name " has another value");

#define CHECK_VALUE(ours, theirs) \
    static_assert(same_value(ours, theirs), #theirs " has another value");

#define CHECK_STRUCT(ours, theirs) \
    static_assert(same_layout<ours, theirs>(), #theirs " has another size");

/* A field may be a path, such as `location.id`. */
#define CHECK_FIELD(ours, our_field, theirs, their_field)                                    \
    static_assert(offsetof(ours, our_field) == offsetof(theirs, their_field),                \
                  #theirs "." #their_field " has another offset");                           \
    static_assert(same_layout<decltype(ours{}.our_field), decltype(theirs{}.their_field)>(), \
                  #theirs "." #their_field " has another type");

#endif
