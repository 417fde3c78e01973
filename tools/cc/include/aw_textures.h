// Reading textures. NVIDIA's texture units do it there, and aw_sampler.cuh does on other devices.
#ifndef AW_TEXTURES_H
#define AW_TEXTURES_H

#include "aw_sampler.cuh"

// Only a texture that is kept in ordinary memory can be read, which an AW_ARRAY_IMAGE on AMD is
// not.
AW_INLINE_ const aw_sampler *aw_sampler_of(unsigned long long object) {
    const aw_sampler *sampler = (const aw_sampler *)object;
    if (sampler->mark != AW_SAMPLER_MARK) __builtin_trap();
    return sampler;
}

AW_INLINE_ int aw_nearest_layer(int layer, int count) {
    return (unsigned)layer < (unsigned)count ? layer : count - 1;
}

// A texel on its way to being a T, which is a scalar or a vector of floats or of integers.
template <class T> struct aw_texel {
    typedef typename aw_texel_<T>::channel channel;
    enum {
        count = sizeof(T) / sizeof(channel),
        kind = aw_channel_kind_<channel>::value,
        is_float = kind == (int)cudaChannelFormatKindFloat,
        is_signed = kind == (int)cudaChannelFormatKindSigned
    };
    static_assert(kind != (int)cudaChannelFormatKindNone && count != 3,
                  "a texture is read as 1, 2 or 4 floats, or integers of at most 32 bits");

    aw_channel channels[4];

    AW_INLINE_ T value() const {
        struct {
            channel each[count];
        } parts;
        for (int i = 0; i < count; i++)
            parts.each[i] = is_float ? (channel)channels[i].real : (channel)channels[i].integer;
        return __builtin_bit_cast(T, parts);
    }

    // One copy serves all reads: it is long, and kernels unroll their loops over texels.
    template <int axes>
    static __device__ __noinline__ aw_texel filtered(cudaTextureObject_t object, float x, float y,
                                                     float z, int layer, float level) {
        const aw_sampler *sampler = aw_sampler_of(object);
        const float at[] = {x, y, z};
        if (layer) layer = aw_nearest_layer(layer, sampler->levels[0].size[2]);
        aw_texel texel;
        aw_filter_levels(sampler, axes, at, layer, level, count, texel.channels);
        return texel;
    }

    template <int axes>
    AW_INLINE_ void filter(cudaTextureObject_t object, float x, float y, float z, int layer,
                           float level) {
        *this = filtered<axes>(object, x, y, z, layer, level);
    }

    // The longest axis chooses the face, and the other two give the place on it.
    AW_INLINE_ void filter_cube(cudaTextureObject_t object, float x, float y, float z, int layer,
                                float level) {
        float ax = __builtin_fabsf(x), ay = __builtin_fabsf(y), az = __builtin_fabsf(z);
        int axis = az >= ax && az >= ay ? 2 : ay >= ax ? 1 : 0;
        float major = axis == 2 ? z : axis == 1 ? y : x;
        float s = axis == 0 ? -z / x : axis == 1 ? x / ay : x / z;
        float t = axis == 1 ? z / y : -y / __builtin_fabsf(major);
        layer = aw_nearest_layer(layer, aw_sampler_of(object)->levels[0].size[2] / 6);
        filter<2>(object, (s + 1) / 2, (t + 1) / 2, 0, 6 * layer + 2 * axis + (major < 0), level);
    }

    AW_INLINE_ void fetch(cudaTextureObject_t object, int x) {
        const aw_sampler *sampler = aw_sampler_of(object);
        const int index[] = {x < sampler->levels[0].size[0] ? x : -1, 0, 0};
        aw_read_texel(sampler, sampler->levels, index, count, channels);
    }

    // One channel of each of the four texels that a linear filter would blend.
    AW_INLINE_ void gather(cudaTextureObject_t object, float x, float y, int which) {
        const aw_sampler *sampler = aw_sampler_of(object);
        const int *size = sampler->levels[0].size;
        const aw_tap places[] = {aw_tap_at(sampler, 0, x, size[0], true),
                                 aw_tap_at(sampler, 1, y, size[1], true)};
        for (int i = 0; i < 4; i++) {
            aw_channel texel[4];
            int corner = i < 2 ? 2 + i : 3 - i; // round the square, from (0, 1) to (0, 0)
            aw_read_corner(sampler, sampler->levels, 2, places, 0, corner, 4, texel);
            channels[i] = texel[which & 3];
        }
    }
};

// The instruction's four results are %0 to %3, the texture is %4, and the inputs follow.
#define AW_TEX_AS_(type, constraint, field, opcode, coordinate, operands, ...)      \
    asm(opcode ".v4." type "." coordinate " {%0, %1, %2, %3}, " operands ";"        \
        : constraint(texel.channels[0].field), constraint(texel.channels[1].field), \
          constraint(texel.channels[2].field), constraint(texel.channels[3].field)  \
        : "l"(object), __VA_ARGS__)
#define AW_TEX_(...)                                       \
    do {                                                   \
        if (aw_texel<T>::is_float)                         \
            AW_TEX_AS_("f32", "=f", real, __VA_ARGS__);    \
        else if (aw_texel<T>::is_signed)                   \
            AW_TEX_AS_("s32", "=r", integer, __VA_ARGS__); \
        else                                               \
            AW_TEX_AS_("u32", "=r", integer, __VA_ARGS__); \
    } while (0)

#define AW_LIST_(...) __VA_ARGS__

// Makes both forms: `T name<T>(object, ...)` and `name(T *, object, ...)`.
#define AW_TEXTURE_(name, parameters, arguments, in_software, ...)                          \
    template <class T> AW_INLINE_ T name(cudaTextureObject_t object, AW_LIST_ parameters) { \
        aw_texel<T> texel;                                                                  \
        if (AW_IS_NVIDIA_)                                                                  \
            AW_TEX_(__VA_ARGS__);                                                           \
        else                                                                                \
            texel.in_software;                                                              \
        return texel.value();                                                               \
    }                                                                                       \
    template <class T>                                                                      \
    AW_INLINE_ void name(T *to, cudaTextureObject_t object, AW_LIST_ parameters) {          \
        *to = name<T>(object, AW_LIST_ arguments);                                          \
    }

// clang-format off
AW_TEXTURE_(tex1Dfetch, (int x), (x), fetch(object, x),
            "tex.1d", "s32", "[%4, {%5}]", "r"(x))
AW_TEXTURE_(tex1D, (float x), (x), template filter<1>(object, x, 0, 0, 0, 0),
            "tex.1d", "f32", "[%4, {%5}]", "f"(x))
AW_TEXTURE_(tex2D, (float x, float y), (x, y), template filter<2>(object, x, y, 0, 0, 0),
            "tex.2d", "f32", "[%4, {%5, %6}]", "f"(x), "f"(y))
AW_TEXTURE_(tex3D, (float x, float y, float z), (x, y, z), template filter<3>(object, x, y, z, 0, 0),
            "tex.3d", "f32", "[%4, {%5, %6, %7, %7}]", "f"(x), "f"(y), "f"(z))
AW_TEXTURE_(tex1DLayered, (float x, int layer), (x, layer), template filter<1>(object, x, 0, 0, layer, 0),
            "tex.a1d", "f32", "[%4, {%5, %6}]", "r"(layer), "f"(x))
AW_TEXTURE_(tex2DLayered, (float x, float y, int layer), (x, y, layer),
            template filter<2>(object, x, y, 0, layer, 0),
            "tex.a2d", "f32", "[%4, {%5, %6, %7, %7}]", "r"(layer), "f"(x), "f"(y))
AW_TEXTURE_(texCubemap, (float x, float y, float z), (x, y, z), filter_cube(object, x, y, z, 0, 0),
            "tex.cube", "f32", "[%4, {%5, %6, %7, %7}]", "f"(x), "f"(y), "f"(z))
AW_TEXTURE_(texCubemapLayered, (float x, float y, float z, int layer), (x, y, z, layer),
            filter_cube(object, x, y, z, layer, 0),
            "tex.acube", "f32", "[%4, {%5, %6, %7, %8}]", "r"(layer), "f"(x), "f"(y), "f"(z))

AW_TEXTURE_(tex1DLod, (float x, float level), (x, level), template filter<1>(object, x, 0, 0, 0, level),
            "tex.level.1d", "f32", "[%4, {%5}], %6", "f"(x), "f"(level))
AW_TEXTURE_(tex2DLod, (float x, float y, float level), (x, y, level),
            template filter<2>(object, x, y, 0, 0, level),
            "tex.level.2d", "f32", "[%4, {%5, %6}], %7", "f"(x), "f"(y), "f"(level))
AW_TEXTURE_(tex3DLod, (float x, float y, float z, float level), (x, y, z, level),
            template filter<3>(object, x, y, z, 0, level),
            "tex.level.3d", "f32", "[%4, {%5, %6, %7, %7}], %8", "f"(x), "f"(y), "f"(z), "f"(level))
AW_TEXTURE_(tex1DLayeredLod, (float x, int layer, float level), (x, layer, level),
            template filter<1>(object, x, 0, 0, layer, level),
            "tex.level.a1d", "f32", "[%4, {%5, %6}], %7", "r"(layer), "f"(x), "f"(level))
AW_TEXTURE_(tex2DLayeredLod, (float x, float y, int layer, float level), (x, y, layer, level),
            template filter<2>(object, x, y, 0, layer, level),
            "tex.level.a2d", "f32", "[%4, {%5, %6, %7, %7}], %8",
            "r"(layer), "f"(x), "f"(y), "f"(level))
AW_TEXTURE_(texCubemapLod, (float x, float y, float z, float level), (x, y, z, level),
            filter_cube(object, x, y, z, 0, level),
            "tex.level.cube", "f32", "[%4, {%5, %6, %7, %7}], %8",
            "f"(x), "f"(y), "f"(z), "f"(level))
AW_TEXTURE_(texCubemapLayeredLod, (float x, float y, float z, int layer, float level),
            (x, y, z, layer, level), filter_cube(object, x, y, z, layer, level),
            "tex.level.acube", "f32", "[%4, {%5, %6, %7, %8}], %9",
            "r"(layer), "f"(x), "f"(y), "f"(z), "f"(level))
// clang-format on

template <class T>
AW_INLINE_ T tex2Dgather(cudaTextureObject_t object, float x, float y, int channel = 0) {
    aw_texel<T> texel;
    if (!AW_IS_NVIDIA_)
        texel.gather(object, x, y, channel);
    else if (channel == 0)
        AW_TEX_("tld4.r.2d", "f32", "[%4, {%5, %6}]", "f"(x), "f"(y));
    else if (channel == 1)
        AW_TEX_("tld4.g.2d", "f32", "[%4, {%5, %6}]", "f"(x), "f"(y));
    else if (channel == 2)
        AW_TEX_("tld4.b.2d", "f32", "[%4, {%5, %6}]", "f"(x), "f"(y));
    else
        AW_TEX_("tld4.a.2d", "f32", "[%4, {%5, %6}]", "f"(x), "f"(y));
    return texel.value();
}

template <class T>
AW_INLINE_ void tex2Dgather(T *to, cudaTextureObject_t object, float x, float y, int channel = 0) {
    *to = tex2Dgather<T>(object, x, y, channel);
}

#undef AW_TEXTURE_
#undef AW_TEX_
#undef AW_TEX_AS_

#include "aw_surfaces.h"

#endif
