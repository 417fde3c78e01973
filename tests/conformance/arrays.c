/* The shapes of array that every device has, their levels, and copies of them. */
#include "conformance/conformance.h"

#include <anywarp/texture.h>

#define CREATE(...) aw_array_create(device, AW_ARRAY_OPTIONS(__VA_ARGS__), &array)
#define PLACE(...) (&(aw_array_place){__VA_ARGS__})
#define INVALID(words, call) FAILS(AW_ERROR_INVALID_ARGUMENT, words, call)

TEST(array_levels_share_their_texels_and_outlive_the_array) {
    aw_array *array, *level;
    float texels[2][3][4], got[2][2] = {{0}};
    for (int i = 0; i < 24; i++) texels[i / 12][i / 4 % 3][i % 4] = (float)i;
    OK(CREATE(.shape = AW_ARRAY_3D, .width = 9, .height = 6, .depth = 5, .levels = 2));
    OK(aw_array_level(array, 1, &level));
    OK(aw_array_upload(stream, array, 1, texels, 0));
    INVALID("overlap", aw_array_copy_async(stream, PLACE(array, .level = 1),
                                           PLACE(level, .x_bytes = 4), 8, 1, 1));
    aw_array_destroy(array);
    OK(aw_array_copy_async(stream, PLACE(.memory = got), PLACE(level, .x_bytes = 8, .y = 1), 8, 1,
                           2));
    OK(aw_stream_wait(stream));
    assert_memory_equal(got, ((float[]){6, 7, 18, 19}), sizeof got);
    INVALID("runs past",
            aw_array_copy_async(stream, PLACE(level, .z = 2), PLACE(.memory = got), 4, 1, 1));
    INVALID("whole texels",
            aw_array_copy_async(stream, PLACE(.array = level), PLACE(.memory = got), 6, 1, 1));
    aw_array_destroy(level);
}

TEST(array_shapes_are_checked) {
    aw_array *array;
    aw_texture *texture;
    void *memory = memory_of_kind(AW_MEMORY_DEVICE, 64);
    INVALID("no shape 10", CREATE(.shape = 10, .width = 4));
    INVALID("at most 131072 x 1", CREATE(.shape = AW_ARRAY_1D, .width = 4, .height = 2));
    INVALID("depth is at most 1", CREATE(.shape = AW_ARRAY_2D, .width = 4, .depth = 2));
    INVALID("square", CREATE(.shape = AW_ARRAY_CUBEMAP, .width = 4, .height = 2));
    INVALID("takes memory", CREATE(.shape = AW_ARRAY_2D, .width = 4, .memory = memory));
    INVALID("NULL", CREATE(.shape = AW_ARRAY_LINEAR, .width = 4));
    INVALID("has only 64", CREATE(.shape = AW_ARRAY_LINEAR, .width = 17, .memory = memory));
    OK(CREATE(.shape = AW_ARRAY_LINEAR, .width = 16, .memory = memory));
    INVALID("by index",
            aw_texture_create(array, AW_TEXTURE_OPTIONS(.filter = AW_FILTER_LINEAR), &texture));
    INVALID("cannot be a surface", aw_surface_create(array, &texture));
    aw_array_destroy(array);
}

TEST(array_images_refuse_what_hip_would_ignore) {
    NEEDS(aw_device_supports(device, AW_FEATURE_TEXTURES));
    aw_array *array;
    aw_texture *texture;
    OK(CREATE(.width = 4));
    INVALID("border", aw_texture_create(array, AW_TEXTURE_OPTIONS(.border = {0, 1}), &texture));
    aw_array_destroy(array);
}
