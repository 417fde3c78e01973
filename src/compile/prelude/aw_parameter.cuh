// What a launch's arguments are checked against. The letters are those of parameter_type.
template <class T> struct aw_type { static constexpr char letter = __is_enum(T) ? 'i' : '?'; };
template <class T> struct aw_type<T *> { static constexpr char letter = 'p'; };
template <class T> struct aw_type<T *__restrict__> : aw_type<T *> {};
template <> struct aw_type<float> { static constexpr char letter = 'f'; };
template <> struct aw_type<double> : aw_type<float> {};
template <> struct aw_type<int> { static constexpr char letter = 'i'; };
template <> struct aw_type<bool> : aw_type<int> {};
template <> struct aw_type<char> : aw_type<int> {};
template <> struct aw_type<signed char> : aw_type<int> {};
template <> struct aw_type<unsigned char> : aw_type<int> {};
template <> struct aw_type<short> : aw_type<int> {};
template <> struct aw_type<unsigned short> : aw_type<int> {};
template <> struct aw_type<unsigned> : aw_type<int> {};
template <> struct aw_type<long> : aw_type<int> {};
template <> struct aw_type<unsigned long> : aw_type<int> {};
template <> struct aw_type<long long> : aw_type<int> {};
template <> struct aw_type<unsigned long long> : aw_type<int> {};
