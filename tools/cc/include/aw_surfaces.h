// Reading and writing surfaces, whose x is in bytes. aw_textures.h includes this.
#ifndef AW_SURFACES_H
#define AW_SURFACES_H

// The bytes of a T, in the registers that PTX moves them through.
template <class T> union aw_surface_bits {
    static_assert(sizeof(T) <= 16 && (sizeof(T) & (sizeof(T) - 1)) == 0,
                  "a surface is read and written 1, 2, 4, 8 or 16 bytes at a time");
    unsigned short narrow;
    unsigned words[4];

    AW_INLINE_ void set(const T &value) { __builtin_memcpy(words, &value, sizeof value); }
    AW_INLINE_ T get() const {
        T value;
        __builtin_memcpy((void *)&value, words, sizeof value);
        return value;
    }
};

// NULL for a place that is outside, and that the mode says to skip.
AW_INLINE_ char *aw_surface_place(cudaSurfaceObject_t object, int bytes, int x, int y, int z,
                                  cudaSurfaceBoundaryMode mode) {
    const aw_sampler *surface = aw_sampler_of(object);
    const aw_sampler_level *level = surface->levels;
    const int last[] = {level->size[0] * surface->texel_bytes - bytes, level->size[1] - 1,
                        level->size[2] - 1};
    int at[] = {x, y, z};
    if (x % bytes || last[0] < 0) __builtin_trap();
    for (int axis = 0; axis < 3; axis++) {
        if (at[axis] >= 0 && at[axis] <= last[axis]) continue;
        if (mode == cudaBoundaryModeZero) return 0;
        if (mode != cudaBoundaryModeClamp) __builtin_trap();
        at[axis] = at[axis] < 0 ? 0 : last[axis];
    }
    return aw_row_of(level, at[1], at[2]) + at[0];
}

// Every instruction has the same operands: the data in %0, or in %1 to %4, then the surface and
// x, y and z. Those that it has no use for cost nothing.
#define AW_SURFACE_ASM_(text)                                                                   \
    asm volatile(text                                                                           \
                 : "+h"(narrow), "+r"(bits.words[0]), "+r"(bits.words[1]), "+r"(bits.words[2]), \
                   "+r"(bits.words[3])                                                          \
                 : "l"(object), "r"(x), "r"(y), "r"(z)                                          \
                 : "memory")
#define AW_SULD_(shape, type, mode, data, place) \
    AW_SURFACE_ASM_("suld.b." shape type mode " " data ", [%5, " place "];")
#define AW_SUST_(shape, type, mode, data, place) \
    AW_SURFACE_ASM_("sust.b." shape type mode " [%5, " place "], " data ";")

// clang-format off
#define AW_BY_SIZE_(instruction, shape, mode, place)                                 \
    switch (sizeof(T)) {                                                             \
    case 1: instruction(shape, ".b8", mode, "{%0}", place); break;                   \
    case 2: instruction(shape, ".b16", mode, "{%0}", place); break;                  \
    case 4: instruction(shape, ".b32", mode, "{%1}", place); break;                  \
    case 8: instruction(shape, ".v2.b32", mode, "{%1, %2}", place); break;           \
    default: instruction(shape, ".v4.b32", mode, "{%1, %2, %3, %4}", place); break;  \
    }
#define AW_BY_MODE_(instruction, shape, place)                                       \
    unsigned short narrow = bits.narrow;                                             \
    if (mode == cudaBoundaryModeZero) AW_BY_SIZE_(instruction, shape, ".zero", place) \
    else if (mode == cudaBoundaryModeClamp) AW_BY_SIZE_(instruction, shape, ".clamp", place) \
    else AW_BY_SIZE_(instruction, shape, ".trap", place)                             \
    if (sizeof(T) < 4) bits.narrow = narrow

// `rest` declares whichever of y and z the parameters lack. A layer or a face is z.
#define AW_SURFACE_(name, parameters, arguments, rest, shape, place)                         \
    template <class T>                                                                       \
    AW_INLINE_ T name##read(cudaSurfaceObject_t object, AW_LIST_ parameters,                 \
                            cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {           \
        AW_LIST_ rest;                                                                       \
        aw_surface_bits<T> bits;                                                             \
        __builtin_memset(&bits, 0, sizeof bits);                                             \
        if (AW_IS_NVIDIA_) {                                                                 \
            AW_BY_MODE_(AW_SULD_, shape, place);                                             \
        } else if (const char *from = aw_surface_place(object, sizeof(T), x, y, z, mode)) {  \
            __builtin_memcpy(&bits, from, sizeof(T));                                        \
        }                                                                                    \
        return bits.get();                                                                   \
    }                                                                                        \
    template <class T>                                                                       \
    AW_INLINE_ void name##read(T *to, cudaSurfaceObject_t object, AW_LIST_ parameters,       \
                               cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {        \
        *to = name##read<T>(object, AW_LIST_ arguments, mode);                               \
    }                                                                                        \
    template <class T>                                                                       \
    AW_INLINE_ void name##write(T value, cudaSurfaceObject_t object, AW_LIST_ parameters,    \
                                cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {       \
        AW_LIST_ rest;                                                                       \
        aw_surface_bits<T> bits;                                                             \
        __builtin_memset(&bits, 0, sizeof bits);                                             \
        bits.set(value);                                                                     \
        if (AW_IS_NVIDIA_) {                                                                 \
            AW_BY_MODE_(AW_SUST_, shape, place);                                             \
        } else if (char *to = aw_surface_place(object, sizeof(T), x, y, z, mode)) {          \
            __builtin_memcpy(to, &bits, sizeof(T));                                          \
        }                                                                                    \
    }

AW_SURFACE_(surf1D, (int x), (x), (int y = 0, z = 0), "1d", "{%6}")
AW_SURFACE_(surf2D, (int x, int y), (x, y), (int z = 0), "2d", "{%6, %7}")
AW_SURFACE_(surf3D, (int x, int y, int z), (x, y, z), (), "3d", "{%6, %7, %8, %8}")
AW_SURFACE_(surf1DLayered, (int x, int z), (x, z), (int y = 0), "a1d", "{%8, %6}")
AW_SURFACE_(surf2DLayered, (int x, int y, int z), (x, y, z), (), "a2d", "{%8, %6, %7, %7}")
AW_SURFACE_(surfCubemap, (int x, int y, int z), (x, y, z), (), "a2d", "{%8, %6, %7, %7}")
AW_SURFACE_(surfCubemapLayered, (int x, int y, int z), (x, y, z), (), "a2d", "{%8, %6, %7, %7}")
// clang-format on

#undef AW_SURFACE_
#undef AW_BY_MODE_
#undef AW_BY_SIZE_
#undef AW_SUST_
#undef AW_SULD_
#undef AW_SURFACE_ASM_
#undef AW_LIST_

#endif
