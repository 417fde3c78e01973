// Whether a type of the C headers and one that gfortran printed are passed and laid out alike.
#include <anywarp/anywarp.h>

#include <cstddef>
#include <type_traits>

// Fortran has no unsigned integers, no enums and no typed c_ptr.
template <class C, class Fortran> constexpr bool same() {
    if constexpr (std::is_void_v<C> || std::is_void_v<Fortran>) {
        return std::is_same_v<C, Fortran>;
    } else if constexpr (std::is_pointer_v<C> && std::is_pointer_v<Fortran>) {
        using Target = std::remove_pointer_t<Fortran>;
        if constexpr (std::is_void_v<Target>)
            return !std::is_arithmetic_v<std::remove_pointer_t<C>> ||
                   std::is_same_v<C, const char *>;
        else
            return same<std::remove_pointer_t<C>, Target>();
    } else {
        return sizeof(C) == sizeof(Fortran) && std::is_pointer_v<C> == std::is_pointer_v<Fortran> &&
               std::is_floating_point_v<C> == std::is_floating_point_v<Fortran>;
    }
}

// In a struct, any pointer has to be a c_ptr.
template <class C, class Fortran> constexpr bool same_field() {
    return std::is_pointer_v<C> ? std::is_pointer_v<Fortran> : same<C, Fortran>();
}

template <class CResult, class... C, class FortranResult, class... Fortran>
constexpr bool same_function(CResult (*)(C...), FortranResult (*)(Fortran...)) {
    return same<CResult, FortranResult>() && (same<C, Fortran>() && ...);
}

#define SAME_FUNCTION(name) static_assert(same_function(name, f_##name), #name);
#define SAME_STRUCT(type) static_assert(sizeof(aw_##type) == sizeof(c_##type), #type);
#define SAME_FIELD(type, field)                                                            \
    static_assert(offsetof(aw_##type, field) == offsetof(c_##type, field) &&               \
                      same_field<decltype(aw_##type::field), decltype(c_##type::field)>(), \
                  #type "." #field);
