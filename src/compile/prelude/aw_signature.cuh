// Neither vendor's compiler tells a kernel's parameters, but both tell a mangled name. That of
// aw_signature<decltype(aw_parameters_of(&kernel))> spells out 256 x size + letter for each, and
// then each one's alignment.
template <unsigned... Codes> struct aw_parameters {};
template <class... T>
aw_parameters<(256 * sizeof(T) + aw_type<T>::letter)..., alignof(T)...>
aw_parameters_of(void (*)(T...));
// For a name that may be a variable's.
struct aw_no_kernel {};
template <class... T>
auto aw_parameters_if_any(void (*kernel)(T...)) -> decltype(aw_parameters_of(kernel));
aw_no_kernel aw_parameters_if_any(...);
template <class Parameters> __global__ void aw_signature() {}
