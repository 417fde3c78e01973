#include "backend/sampler.h"

#include "compile/prelude/aw_sampler.cuh"

#include <string.h>

_Static_assert(COUNT_OF((aw_sampler){0}.levels) >= MAX_ARRAY_LEVELS, "it holds every level");
_Static_assert(offsetof(aw_sampler, mark) == offsetof(aw_hip_mipmap, mark), "kernels look there");
_Static_assert((int)AW_SAMPLER_CLAMP == AW_ADDRESS_CLAMP &&
                   (int)AW_SAMPLER_BORDER == AW_ADDRESS_BORDER &&
                   (int)AW_SAMPLER_WRAP == AW_ADDRESS_WRAP &&
                   (int)AW_SAMPLER_MIRROR == AW_ADDRESS_MIRROR,
               "the modes are copied");

static void sample_on_the_cpu(const aw_cpu_texture *texture, float x, float y, float level,
                              aw_channel texel[4]) {
    aw_filter_levels((const aw_sampler *)texture, 2, (float[]){x, y}, 0, level, 4, texel);
}

static float unit_value(aw_channel_type type) {
    switch (type) {
    case AW_CHANNEL_UINT8: return UINT8_MAX;
    case AW_CHANNEL_INT8: return INT8_MAX;
    case AW_CHANNEL_UINT16: return UINT16_MAX;
    case AW_CHANNEL_INT16: return INT16_MAX;
    default: return 0;
    }
}

aw_sampler software_sampler(const aw_array_options *layout, void *const *levels,
                            const aw_texture_options *options) {
    level_range range = level_range_of(layout, options);
    aw_sampler made = {
        .mark = AW_SAMPLER_MARK,
        .channels = layout->channels,
        .channel_bytes = (int)channel_bytes(layout->type),
        .texel_bytes = (int)texel_bytes(layout),
        .is_signed = layout->type == AW_CHANNEL_INT8 || layout->type == AW_CHANNEL_INT16,
        .is_half = layout->type == AW_CHANNEL_HALF,
        .unit_value = options->flags & AW_TEXTURE_NORMALIZED_VALUES ? unit_value(layout->type) : 0,
        .has_normalized_coordinates =
            options->flags & AW_TEXTURE_NORMALIZED_COORDINATES || is_cubemap(layout->shape),
        .is_linear = options->filter == AW_FILTER_LINEAR,
        .blends_levels = options->level_filter == AW_FILTER_LINEAR,
        .has_float_weights = layout->shape == AW_ARRAY_IMAGE,
        .level_bias = options->level_bias,
        .min_level = range.min,
        .max_level = range.max};
    made.start.on_the_cpu.sample = sample_on_the_cpu;
    for (size_t axis = 0; axis < 3; axis++) made.address[axis] = (int)address_along(options, axis);
    memcpy(made.border, options->border, sizeof made.border);
    for (size_t level = 0; level < layout->levels; level++) {
        level_size size = size_of_level(layout, level);
        made.levels[level] =
            (aw_sampler_level){levels[level],
                               (long long)size.pitch,
                               {(int)size.width, (int)size.height, (int)size.slices}};
    }
    return made;
}
