/* What a texture unit does, in software, by the rules of "Texture Fetching" in CUDA's programming
 * guide. This is C. The library, run-time kernels and `anywarp cc` all include it.
 *
 * Along an axis of N texels, with x scaled by N if it is normalized:
 *
 *     nearest    T[floor(x)]
 *     linear     (1 - a) T[i] + a T[i + 1],  where i + a is x - 1/2 rounded to a multiple of 1/256
 *
 * `axes` and `channels` are constants in a kernel, so the loops over them unroll. */
#ifndef AW_SAMPLER_CUH
#define AW_SAMPLER_CUH

#include "aw_texture_abi.cuh"

#ifdef __cplusplus
#define AW_SAMPLER_ AW_INLINE_
#else
#define AW_SAMPLER_ static inline
#endif

AW_SAMPLER_ float aw_half_channel(int bits) {
    aw_channel value;
    value.integer = (bits & 0x7fff) << 13;
    if ((bits & 0x7c00) == 0x7c00)
        value.integer |= 0x7f800000;
    else if (bits & 0x7c00)
        value.integer += (127 - 15) << 23;
    else
        value.real = (float)(bits & 0x3ff) / 16777216.0f;
    return bits & 0x8000 ? -value.real : value.real;
}

AW_SAMPLER_ aw_channel aw_narrow_channel(const aw_sampler *sampler, const char *texel, int i) {
    aw_channel read;
    if (sampler->channel_bytes == 1)
        read.integer = sampler->is_signed ? (int)((const signed char *)texel)[i]
                                          : (int)((const unsigned char *)texel)[i];
    else
        read.integer = sampler->is_signed ? (int)((const short *)texel)[i]
                                          : (int)((const unsigned short *)texel)[i];
    if (sampler->is_half) {
        read.real = aw_half_channel(read.integer);
    } else if (sampler->unit_value != 0) {
        /* The lowest signed value has no positive twin, and reads as -1 like the one above it. */
        read.real = (float)read.integer / sampler->unit_value;
        if (read.real < -1) read.real = -1;
    }
    return read;
}

AW_SAMPLER_ char *aw_row_of(const aw_sampler_level *level, int y, int z) {
    return level->texels + ((long long)z * level->size[1] + y) * level->pitch;
}

/* A negative index stands for the border. */
AW_SAMPLER_ void aw_read_texel(const aw_sampler *sampler, const aw_sampler_level *level,
                               const int index[3], int channels, aw_channel *to) {
    if ((index[0] | index[1] | index[2]) < 0) {
        for (int i = 0; i < channels; i++) to[i] = sampler->border[i];
        return;
    }
    const char *texel =
        aw_row_of(level, index[1], index[2]) + (long long)index[0] * sampler->texel_bytes;
    for (int i = 0; i < channels; i++)
        if (i >= sampler->channels)
            to[i].integer = 0;
        else if (sampler->channel_bytes == 4)
            __builtin_memcpy(&to[i], &((const aw_channel *)texel)[i], sizeof to[i]);
        else
            to[i] = aw_narrow_channel(sampler, texel, i);
}

/* The texel that stands for the one at `index`. */
AW_SAMPLER_ int aw_address(int mode, int index, int size) {
    if ((unsigned)index < (unsigned)size) return index;
    if (mode == AW_SAMPLER_CLAMP) return index < 0 ? 0 : size - 1;
    if (mode == AW_SAMPLER_BORDER) return -1;
    int period = mode == AW_SAMPLER_MIRROR ? 2 * size : size;
    while (index < 0) index += period;
    while (index >= period) index -= period;
    return index < size ? index : period - 1 - index;
}

/* A place along one axis: a texel, and how much of the next one goes with it. */
typedef struct aw_tap {
    int index;
    float weight;
} aw_tap;

AW_SAMPLER_ aw_tap aw_tap_at(const aw_sampler *sampler, int axis, float x, int size,
                             int is_linear) {
    /* Two turns are a whole period of either mode, and taking them off is exact. */
    if (sampler->address[axis] >= AW_SAMPLER_WRAP) x -= 2 * __builtin_truncf(x / 2);
    float scale = sampler->has_normalized_coordinates ? (float)size : 1.0f;
    float centre = is_linear ? 0.5f : 0.0f, texels = x * scale - centre;
    aw_tap place = {0, 0};
    if (!(__builtin_fabsf(texels) < 1e9f)) {
        place.index = texels > 0 ? size : texels < 0 ? -1 : 0;
        return place;
    }
    float whole = __builtin_floorf(texels);
    place.index = (int)whole;
    if (!is_linear) return place;
    if (sampler->has_float_weights) {
        place.weight = __builtin_fmaf(x, scale, -centre - whole);
        return place;
    }
    int steps = (int)((texels - whole) * 256 + 0.5f);
    place.index += steps >> 8;
    place.weight = (float)(steps & 255) / 256;
    return place;
}

/* Bit n of `corner` chooses the next texel along axis n. */
AW_SAMPLER_ void aw_read_corner(const aw_sampler *sampler, const aw_sampler_level *level, int axes,
                                const aw_tap *places, int layer, int corner, int channels,
                                aw_channel *to) {
    int index[3] = {0, 0, layer};
    for (int axis = 0; axis < axes; axis++)
        index[axis] = aw_address(sampler->address[axis], places[axis].index + (corner >> axis & 1),
                                 level->size[axis]);
    aw_read_texel(sampler, level, index, channels, to);
}

/* A texel whose weight is 0 is not read, so integers and infinities pass through unchanged. */
AW_SAMPLER_ void aw_filter_level(const aw_sampler *sampler, const aw_sampler_level *level, int axes,
                                 const float *at, int layer, int channels, aw_channel *to) {
    aw_tap places[3];
    int is_between = 0;
    for (int axis = 0; axis < axes; axis++) {
        places[axis] = aw_tap_at(sampler, axis, at[axis], level->size[axis], sampler->is_linear);
        is_between |= places[axis].weight != 0;
    }
    if (!is_between) {
        aw_read_corner(sampler, level, axes, places, layer, 0, channels, to);
        return;
    }
    for (int i = 0; i < channels; i++) to[i].real = 0;
    for (int corner = 0; corner < 1 << axes; corner++) {
        float weight = 1;
        for (int axis = 0; axis < axes; axis++)
            weight *= corner >> axis & 1 ? places[axis].weight : 1 - places[axis].weight;
        if (weight == 0) continue;
        aw_channel texel[4];
        aw_read_corner(sampler, level, axes, places, layer, corner, channels, texel);
        for (int i = 0; i < channels; i++) to[i].real += weight * texel[i].real;
    }
}

AW_SAMPLER_ float aw_choose_level(const aw_sampler *sampler, float level) {
    level += sampler->level_bias;
    if (!(level > sampler->min_level)) level = sampler->min_level;
    if (level > sampler->max_level) level = sampler->max_level;
    if (!sampler->blends_levels) return __builtin_floorf(level + 0.5f);
    return sampler->has_float_weights ? level : __builtin_floorf(level * 256 + 0.5f) / 256;
}

/* `layer` counts a cubemap's faces too, and must be one that the array has. */
AW_SAMPLER_ void aw_filter_levels(const aw_sampler *sampler, int axes, const float *at, int layer,
                                  float level, int channels, aw_channel *to) {
    int index = 0;
    float weight = 0;
    if (sampler->max_level > 0) {
        level = aw_choose_level(sampler, level);
        index = (int)level;
        weight = level - (float)index;
    }
    aw_channel finer[4] = {{0}};
    for (int pass = 0; pass == 0 || (pass == 1 && weight != 0); pass++) {
        aw_filter_level(sampler, &sampler->levels[index + pass], axes, at, layer, channels, to);
        for (int i = 0; i < channels; i++)
            if (pass == 0)
                finer[i] = to[i];
            else
                to[i].real = (1 - weight) * finer[i].real + weight * to[i].real;
    }
}

#endif
