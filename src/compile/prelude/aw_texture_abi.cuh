/* What a cudaTextureObject_t is the address of, where the library makes it up. This is C, and the
 * backends include it too. Kernels in users' bundles rely on it, so it may only grow. */
#ifndef AW_TEXTURE_ABI_CUH
#define AW_TEXTURE_ABI_CUH

typedef union aw_channel {
    float real;
    int integer;
} aw_channel;

typedef struct aw_cpu_texture aw_cpu_texture;

/* The library samples for kernels that are compiled at run time. */
struct aw_cpu_texture {
    void (*sample)(const aw_cpu_texture *texture, float x, float y, float level,
                   aw_channel texel[4]);
};

/* No address looks like this, and HIP's own object has an address in its place. */
#define AW_HIP_MIPMAP_MARK 0xa4e7a4e7a4e7a4e7ull

/* The start of HIP's texture object, which is all that its tex2D reads. */
typedef struct aw_hip_descriptors {
    unsigned image[12], sampler[8];
} aw_hip_descriptors;

/* HIP has no mipmaps on Linux, so each level is a texture of its own, and the kernel picks. */
typedef struct aw_hip_mipmap {
    aw_hip_descriptors for_tex2d; /* level 0 again, where HIP's own functions look */
    unsigned long long mark;
    unsigned last_level, blends_levels;
    aw_hip_descriptors levels[32];
} aw_hip_mipmap;

#define AW_SAMPLER_MARK 0xa4e75a3ca4e75a3cull

enum { AW_SAMPLER_CLAMP, AW_SAMPLER_BORDER, AW_SAMPLER_WRAP, AW_SAMPLER_MIRROR };

typedef struct aw_sampler_level {
    char *texels;
    long long pitch;
    int size[3]; /* in texels, rows, and slices or layers or faces */
} aw_sampler_level;

/* A texture or a surface in ordinary memory, for aw_sampler.cuh. */
typedef struct aw_sampler {
    union {
        aw_cpu_texture on_the_cpu;
        aw_hip_descriptors unused; /* to put the mark where it tells this from HIP's objects */
    } start;
    unsigned long long mark;
    int channels, channel_bytes, texel_bytes, is_signed, is_half;
    float unit_value; /* the integer that is read as 1.0, or 0 if integers are read as they are */
    int has_normalized_coordinates, is_linear, blends_levels, has_float_weights, address[3];
    float level_bias, min_level, max_level;
    aw_channel border[4];
    aw_sampler_level levels[32];
} aw_sampler;

#endif
