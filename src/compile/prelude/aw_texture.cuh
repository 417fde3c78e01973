// tex2D and tex2DLod for AMD and the CPU. NVRTC has them built in.
#include "aw_texture_abi.cuh"

typedef unsigned long long cudaTextureObject_t;

#ifdef AW_CPU
inline void aw_sample_level(cudaTextureObject_t object, float x, float y, float level,
                            aw_channel *texel) {
    const aw_cpu_texture *texture = (const aw_cpu_texture *)object;
    texture->sample(texture, x, y, level, texel);
}
#else
#include "aw_sampler.cuh"

AW_INLINE_ void aw_sample(cudaTextureObject_t object, float x, float y, aw_channel *texel) {
#if __HIP_NO_IMAGE_SUPPORT || __HIP_NO_IMAGE_SUPPORT__
    // No image can be made here, but the source may hold other kernels that have a use.
    __trap();
#else
    // Integers come through this with their bits unchanged.
    float4 read = tex2D<float4>((hipTextureObject_t)object, x, y);
    texel[0].real = read.x, texel[1].real = read.y, texel[2].real = read.z, texel[3].real = read.w;
#endif
}

AW_INLINE_ void aw_sample_level(cudaTextureObject_t object, float x, float y, float level,
                                aw_channel *texel) {
    const aw_hip_mipmap *mipmap = (const aw_hip_mipmap *)object;
    const float at[] = {x, y};
    if (mipmap->mark == AW_SAMPLER_MARK)
        return aw_filter_levels((const aw_sampler *)object, 2, at, 0, level, 4, texel);
    if (mipmap->mark != AW_HIP_MIPMAP_MARK) return aw_sample(object, x, y, texel);
    level = fminf(fmaxf(level, 0.0f), (float)mipmap->last_level);
    if (!mipmap->blends_levels) level = floorf(level + 0.5f);
    unsigned finer = (unsigned)level;
    float weight = level - (float)finer;
    aw_sample((cudaTextureObject_t)&mipmap->levels[finer], x, y, texel);
    if (weight == 0) return;
    aw_channel coarser[4];
    aw_sample((cudaTextureObject_t)&mipmap->levels[finer + 1], x, y, coarser);
    for (int i = 0; i < 4; i++)
        texel[i].real = (1 - weight) * texel[i].real + weight * coarser[i].real;
}
#endif

#define AW_TEXELS_(name, T, field)                                                        \
    AW_INLINE_ void aw_unpack(const aw_channel *c, T *to) { *to = (T)c[0].field; }        \
    AW_INLINE_ void aw_unpack(const aw_channel *c, name##1 * to) {                        \
        *to = make_##name##1((T)c[0].field);                                              \
    }                                                                                     \
    AW_INLINE_ void aw_unpack(const aw_channel *c, name##2 * to) {                        \
        *to = make_##name##2((T)c[0].field, (T)c[1].field);                               \
    }                                                                                     \
    AW_INLINE_ void aw_unpack(const aw_channel *c, name##4 * to) {                        \
        *to = make_##name##4((T)c[0].field, (T)c[1].field, (T)c[2].field, (T)c[3].field); \
    }

AW_TEXELS_(float, float, real)
AW_TEXELS_(char, signed char, integer)
AW_TEXELS_(uchar, unsigned char, integer)
AW_TEXELS_(short, short, integer)
AW_TEXELS_(ushort, unsigned short, integer)
AW_TEXELS_(int, int, integer)
AW_TEXELS_(uint, unsigned, integer)
AW_INLINE_ void aw_unpack(const aw_channel *c, char *to) { *to = (char)c[0].integer; }

// HIP has functions of these names already. An `Object` may also be its hipTextureObject_t.
#define tex2D aw_tex2D
#define tex2DLod aw_tex2DLod

template <class T, class Object> AW_INLINE_ void tex2D(T *to, Object object, float x, float y) {
    aw_channel texel[4];
    aw_sample_level((cudaTextureObject_t)object, x, y, 0, texel);
    aw_unpack(texel, to);
}

template <class T, class Object>
AW_INLINE_ void tex2DLod(T *to, Object object, float x, float y, float level) {
    aw_channel texel[4];
    aw_sample_level((cudaTextureObject_t)object, x, y, level, texel);
    aw_unpack(texel, to);
}

template <class T, class Object> AW_INLINE_ T tex2D(Object object, float x, float y) {
    T value;
    tex2D(&value, object, x, y);
    return value;
}

template <class T, class Object>
AW_INLINE_ T tex2DLod(Object object, float x, float y, float level) {
    T value;
    tex2DLod(&value, object, x, y, level);
    return value;
}
