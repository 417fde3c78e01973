/* Arrays and textures, against a reference on the host. */
#include "conformance/texture.h"
#include "conformance/conformance.h"

#include <anywarp/texture.h>

#include <math.h>

enum { WIDTH = 37, HEIGHT = 11, ALL_LEVELS = 6, PLACES = 256 };
enum {
    UNIT_SQUARE = AW_TEXTURE_NORMALIZED_COORDINATES,
    UNIT_VALUES = AW_TEXTURE_NORMALIZED_VALUES
};

static const struct {
    const char *name;
    size_t bytes;
    double largest; /* of an integer that can be normalized */
} types[] = {
    [AW_CHANNEL_FLOAT] = {"float", 4, 0},       [AW_CHANNEL_HALF] = {"float", 2, 0},
    [AW_CHANNEL_UINT8] = {"uchar", 1, 255},     [AW_CHANNEL_INT8] = {"char", 1, 127},
    [AW_CHANNEL_UINT16] = {"ushort", 2, 65535}, [AW_CHANNEL_INT16] = {"short", 2, 32767},
    [AW_CHANNEL_UINT32] = {"uint", 4, 0},       [AW_CHANNEL_INT32] = {"int", 4, 0},
};

static double stored_value(aw_channel_type type, const void *channels, size_t at) {
    switch (type) {
    case AW_CHANNEL_FLOAT: return ((const float *)channels)[at];
    case AW_CHANNEL_UINT8: return ((const uint8_t *)channels)[at];
    case AW_CHANNEL_INT8: return ((const int8_t *)channels)[at];
    case AW_CHANNEL_UINT16: return ((const uint16_t *)channels)[at];
    case AW_CHANNEL_INT16: return ((const int16_t *)channels)[at];
    case AW_CHANNEL_UINT32: return ((const uint32_t *)channels)[at];
    case AW_CHANNEL_INT32: return ((const int32_t *)channels)[at];
    case AW_CHANNEL_HALF: break;
    }
    int bits = ((const uint16_t *)channels)[at], exponent = bits >> 10 & 31;
    double size = ((exponent > 0) + (bits & 1023) / 1024.0) * pow(2, MAX(exponent, 1) - 15);
    return bits >> 15 ? -size : size;
}

/* An array, and the host's copy of its levels. */
typedef struct picture {
    aw_array_options layout;
    aw_array *array;
    void *levels[ALL_LEVELS];
} picture;

typedef struct place {
    float x, y, level;
} place;

static uint64_t seed;
static aw_module *module;

static void need_textures(void) {
    NEEDS(aw_device_supports(device, AW_FEATURE_TEXTURES));
    module = module_of(&texture_recipe);
    seed = 1;
}

static double random_between(double low, double high) {
    return low + (high - low) * (double)(next_random(&seed) >> 11) * 0x1p-53;
}

static int side(size_t of_level_0, size_t level) { return (int)MAX(1, of_level_0 >> level); }

/* Floats lie between -1 and 1. Integers have any bits, and the first is the lowest signed one. */
static void *random_level(const aw_array_options *layout, size_t level) {
    int texels = side(layout->width, level) * side(layout->height, level);
    size_t count = (size_t)texels * (size_t)layout->channels;
    size_t bytes = types[layout->type].bytes;
    char *channels = host_memory(count * bytes);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = i ? next_random(&seed) >> 16 : 1ULL << (8 * bytes - 1);
        if (layout->type == AW_CHANNEL_HALF) bits = (bits & 0x8000) | bits % 0x3c00;
        float real = (float)random_between(-1, 1);
        memcpy(channels + i * bytes, layout->type == AW_CHANNEL_FLOAT ? (void *)&real : &bits,
               bytes);
    }
    return channels;
}

static void repaint(picture *painted, size_t level) {
    painted->levels[level] = random_level(&painted->layout, level);
    OK(aw_array_upload_async(stream, painted->array, level, painted->levels[level], 0));
}

static picture picture_of(size_t width, size_t height, aw_channel_type type, int channels,
                          size_t levels) {
    picture made = {.layout = *AW_ARRAY_OPTIONS(.width = width, .height = height, .type = type,
                                                .channels = channels, .levels = levels)};
    OK(aw_array_create(device, &made.layout, &made.array));
    for (size_t level = 0; level < levels; level++) repaint(&made, level);
    return made;
}

/* The reference: each texel of an endless plane counts by its nearness to the place. */

static double nearness(aw_filter filter, double distance) {
    return filter == AW_FILTER_LINEAR ? fmax(0, 1 - fabs(distance)) : fabs(distance) < 0.5;
}

static int fold(aw_address_mode mode, int index, int size) {
    while (mode != AW_ADDRESS_BORDER && (index < 0 || index >= size))
        if (mode == AW_ADDRESS_MIRROR)
            index = index < 0 ? -1 - index : 2 * size - 1 - index;
        else
            index += (index < 0 ? 1 : -1) * (mode == AW_ADDRESS_WRAP ? size : 1);
    return index;
}

static double texel_value(const picture *of, const aw_texture_options *options, size_t level, int x,
                          int y, int channel) {
    const aw_array_options *layout = &of->layout;
    int width = side(layout->width, level), height = side(layout->height, level);
    x = fold(options->address, x, width), y = fold(options->address, y, height);
    if (x < 0 || x >= width || y < 0 || y >= height) return 0;
    int at = (y * width + x) * layout->channels + channel;
    double value = stored_value(layout->type, of->levels[level], (size_t)at);
    return options->flags & UNIT_VALUES ? fmax(-1, value / types[layout->type].largest) : value;
}

static double in_texels(const aw_texture_options *options, float at, size_t size, size_t level) {
    return options->flags & UNIT_SQUARE ? (double)at * side(size, level) : at;
}

static double reference(const picture *of, const aw_texture_options *options, place at,
                        int channel) {
    double sum = 0, wanted_level = fmin(fmax(at.level, 0), (double)of->layout.levels - 1);
    for (size_t level = 0; level < of->layout.levels; level++) {
        double x = in_texels(options, at.x, of->layout.width, level);
        double y = in_texels(options, at.y, of->layout.height, level);
        for (int row = (int)y - 2; row <= (int)y + 2; row++)
            for (int column = (int)x - 2; column <= (int)x + 2; column++)
                sum += nearness(options->level_filter, (double)level - wanted_level) *
                       nearness(options->filter, column + 0.5 - x) *
                       nearness(options->filter, row + 0.5 - y) *
                       texel_value(of, options, level, column, row, channel);
    }
    return sum;
}

/* Close to where the nearest texel changes, a GPU may round to either. */
static bool is_near_whole(double value) { return fabs(value - round(value)) < 0.02; }

/* Half of them lie inside the array, and the rest up to twice its size away. */
static float random_coordinate(const picture *of, const aw_texture_options *options, size_t size) {
    for (;;) {
        double reach = random_between(0, 1) < 0.5 ? 0 : 2;
        double scale = options->flags & UNIT_SQUARE ? 1 : (double)size;
        float at = (float)(random_between(-reach, 1 + reach) * scale);
        bool is_clear = true;
        for (size_t level = 0; level < of->layout.levels; level++)
            is_clear &= !is_near_whole(in_texels(options, at, size, level));
        if (is_clear) return at;
    }
}

static place random_place(const picture *of, const aw_texture_options *options, bool has_level) {
    place at = {.x = random_coordinate(of, options, of->layout.width)};
    at.y = random_coordinate(of, options, of->layout.height);
    do at.level = has_level ? (float)random_between(-1, (double)of->layout.levels + 1) : 0;
    while (is_near_whole(at.level + 0.5));
    return at;
}

static double tolerance(const picture *of, const aw_texture_options *options) {
    int weights =
        2 * (options->filter == AW_FILTER_LINEAR) + (options->level_filter == AW_FILTER_LINEAR);
    bool is_converted = of->layout.type == AW_CHANNEL_HALF || options->flags & UNIT_VALUES;
    if (!weights && !is_converted) return 0;
    /* On a GPU each weight may be off by 1/256, between values that are at most 2 apart. */
    return info->backend == AW_BACKEND_CPU ? 1e-6 : 1e-4 + weights * 2 / 256.0;
}

/* Queues the kernel, and gives the device memory that it writes. */
static void *sample(const char *kernel, const aw_texture *texture, const place *places,
                    size_t count, bool has_level) {
    void *texels = memory_of_kind(AW_MEMORY_DEVICE, count * 16);
    void *on_device = upload(places, count * sizeof *places);
    OK(aw_launch(stream, kernel_in(module, kernel), AW_SHAPE(.grid = {1}, .block = {count}),
                 AW_ARGS(aw_texture_object(texture), on_device, has_level, texels)));
    return texels;
}

static void check_texture(const picture *of, const aw_texture *texture,
                          const aw_texture_options *options, bool has_level) {
    place places[PLACES];
    for (size_t i = 0; i < PLACES; i++) places[i] = random_place(of, options, has_level);
    aw_channel_type type = of->layout.type;
    aw_channel_type read_as =
        type == AW_CHANNEL_HALF || options->flags & UNIT_VALUES ? AW_CHANNEL_FLOAT : type;
    size_t channels = (size_t)of->layout.channels;
    char kernel[32];
    snprintf(kernel, sizeof kernel, "sample<%s%zu>", types[read_as].name, channels);
    void *texels = download(sample(kernel, texture, places, PLACES, has_level),
                            PLACES * channels * types[read_as].bytes);
    for (size_t i = 0; i < PLACES * channels; i++) {
        place at = places[i / channels];
        double got = stored_value(read_as, texels, i);
        double expected = reference(of, options, at, (int)(i % channels));
        if (!(fabs(got - expected) <= tolerance(of, options)))
            FAIL("%s of type %d, filters %d and %d, address mode %d, flags %d: channel %zu at "
                 "(%g, %g), level %g, is %.9g and not %.9g",
                 kernel, type, options->filter, options->level_filter, options->address,
                 (int)options->flags, i % channels, at.x, at.y, at.level, got, expected);
    }
}

static void check(const picture *of, const aw_texture_options *options) {
    aw_texture *texture;
    OK(aw_texture_create(of->array, options, &texture));
    check_texture(of, texture, options, false);
    check_texture(of, texture, options, true);
    aw_texture_destroy(texture);
}

static void check_every_format(size_t levels, aw_filter filter) {
    need_textures();
    for (aw_channel_type type = 0; type < COUNT_OF(types); type++)
        for (int channels = 1; channels <= 4; channels *= 2) {
            picture made = picture_of(WIDTH, HEIGHT, type, channels, levels);
            aw_texture_options options = {sizeof options, filter, filter, .flags = UNIT_SQUARE};
            if (filter == AW_FILTER_NEAREST || type <= AW_CHANNEL_HALF) check(&made, &options);
            options.flags |= UNIT_VALUES;
            if (types[type].largest > 0) check(&made, &options);
            aw_array_destroy(made.array);
        }
}

TEST(texture_reads_every_format) { check_every_format(1, AW_FILTER_NEAREST); }
TEST(texture_filters_every_format) { check_every_format(1, AW_FILTER_LINEAR); }
TEST(texture_reads_levels_of_every_format) { check_every_format(ALL_LEVELS, AW_FILTER_NEAREST); }
TEST(texture_filters_levels_of_every_format) { check_every_format(ALL_LEVELS, AW_FILTER_LINEAR); }

static void check_every_mode(size_t width, size_t height, size_t levels, uint64_t flags) {
    need_textures();
    picture made = picture_of(width, height, AW_CHANNEL_FLOAT, 2, levels);
    aw_address_mode last = flags & UNIT_SQUARE ? AW_ADDRESS_MIRROR : AW_ADDRESS_BORDER;
    for (aw_address_mode address = 0; address <= last; address++)
        for (unsigned filters = 0; filters < 4; filters++)
            check(&made, AW_TEXTURE_OPTIONS(.filter = filters % 2, .level_filter = filters / 2,
                                            .address = address, .flags = flags));
    aw_array_destroy(made.array);
}

TEST(texture_modes_with_texel_coordinates) { check_every_mode(WIDTH, HEIGHT, 1, 0); }
TEST(texture_modes_with_normalized_coordinates) { check_every_mode(WIDTH, HEIGHT, 1, UNIT_SQUARE); }
TEST(texture_modes_with_all_levels) { check_every_mode(16, 32, ALL_LEVELS, UNIT_SQUARE); }
TEST(texture_modes_with_some_levels) { check_every_mode(WIDTH, HEIGHT, 3, UNIT_SQUARE); }
TEST(texture_modes_with_one_row) { check_every_mode(WIDTH, 1, 2, UNIT_SQUARE); }
TEST(texture_modes_with_one_texel) { check_every_mode(1, 1, 1, UNIT_SQUARE); }

TEST(texture_defaults_to_a_row_of_floats) {
    need_textures();
    aw_array *array;
    aw_texture *texture;
    OK(aw_array_create(device, AW_ARRAY_OPTIONS(.width = 3), &array));
    OK(aw_array_upload(stream, array, 0, (float[]){10, INFINITY, 30}, 0));
    OK(aw_texture_create(array, NULL, &texture));
    static const place places[] = {{0, 0, 0}, {1, 0, 0}, {2.5f, 9, 0}, {-1e9f, 0, 0}, {1e9f, 0, 0}};
    void *texels = sample("sample<float>", texture, places, COUNT_OF(places), false);
    /* The queued kernel still needs both. */
    aw_array_destroy(array);
    aw_texture_destroy(texture);
    assert_memory_equal(download(texels, 20), ((float[]){10, INFINITY, 30, 10, 30}), 20);
}

TEST(texture_sees_later_uploads_and_outlives_its_array) {
    need_textures();
    picture made = picture_of(WIDTH, HEIGHT, AW_CHANNEL_INT16, 4, 3);
    const aw_texture_options *options = AW_TEXTURE_OPTIONS(.flags = UNIT_SQUARE);
    aw_texture *texture;
    OK(aw_texture_create(made.array, options, &texture));
    check_texture(&made, texture, options, true);
    repaint(&made, 1);
    aw_array_destroy(made.array);
    check_texture(&made, texture, options, true);
    aw_texture_destroy(texture);
}

TEST(texture_uploads_rows_with_gaps_from_any_memory) {
    need_textures();
    enum { ROW = WIDTH * 4, PITCH = ROW + 12, BYTES = (HEIGHT - 1) * PITCH + ROW };
    picture made = picture_of(WIDTH, HEIGHT, AW_CHANNEL_UINT8, 4, 1);
    char *rows = host_memory(BYTES);
    char *sources[] = {rows, memory_of_kind(AW_MEMORY_DEVICE, BYTES),
                       memory_of_kind(AW_MEMORY_PINNED, BYTES)};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        made.levels[0] = random_level(&made.layout, 0);
        for (size_t y = 0; y < HEIGHT; y++)
            memcpy(rows + y * PITCH, (char *)made.levels[0] + y * ROW, ROW);
        if (sources[i] != rows) OK(aw_copy(stream, sources[i], rows, BYTES));
        OK(aw_array_upload_async(stream, made.array, 0, sources[i], PITCH));
        memset(rows, 0, BYTES);
        check(&made, AW_TEXTURE_OPTIONS(.flags = 0));
    }
    aw_array_destroy(made.array);
}

TEST(texture_takes_the_promised_size) {
    need_textures();
    for (size_t width = 1; width <= 16384; width *= 16384) {
        picture made = picture_of(width, 16384 / width, AW_CHANNEL_UINT8, 1, 1);
        check(&made, AW_TEXTURE_OPTIONS(.address = AW_ADDRESS_BORDER));
        aw_array_destroy(made.array);
    }
}

#define INVALID(words, call) FAILS(AW_ERROR_INVALID_ARGUMENT, words, call)

TEST(texture_calls_leave_a_capture_intact) {
    need_textures();
    NEEDS(aw_device_supports(device, AW_FEATURE_GRAPHS));
    aw_array *array;
    aw_texture *kept, *dropped;
    OK(aw_array_create(device, AW_ARRAY_OPTIONS(.width = 1), &array));
    OK(aw_texture_create(array, NULL, &kept));
    OK(aw_texture_create(array, NULL, &dropped));
    OK(aw_array_upload(stream, array, 0, &(float){7}, 0));
    void *origin = upload(&(place){0}, sizeof(place)), *texel = upload(&(float){0}, sizeof(float));
    aw_kernel *kernel = kernel_in(module, "sample<float>");

    aw_graph *graph;
    OK(aw_capture_begin(stream));
    INVALID("captured", aw_array_upload_async(stream, array, 0, &(float){8}, 0));
    aw_texture_destroy(dropped);
    aw_array_destroy(array);
    OK(aw_launch(stream, kernel, AW_SHAPE(.grid = {1}, .block = {1}),
                 AW_ARGS(aw_texture_object(kept), origin, (bool)false, texel)));
    OK(aw_capture_end(stream, &graph));
    OK(aw_graph_launch(stream, graph));
    assert_true(*(float *)download(texel, sizeof(float)) == 7);
    aw_graph_destroy(graph);
    aw_texture_destroy(kept);
}

TEST(texture_support_and_creation_agree) {
    aw_array *array;
    aw_status support = aw_device_supports(device, AW_FEATURE_TEXTURES);
    assert_int_equal(aw_array_create(device, AW_ARRAY_OPTIONS(.width = 1), &array), support);
    assert_int_equal(array != NULL, support == AW_OK);
    aw_array_destroy(array);
    if (!strncmp(info->arch, "gfx94", 5) || !strcmp(info->arch, "gfx950"))
        FAILS(AW_ERROR_UNSUPPORTED, "no texture units",
              aw_device_supports(device, AW_FEATURE_TEXTURES));
}

TEST(texture_refuses_bad_arrays) {
    NEEDS(aw_device_supports(device, AW_FEATURE_TEXTURES));
    aw_array *array;
#define CREATE(...) aw_array_create(device, AW_ARRAY_OPTIONS(__VA_ARGS__), &array)
    INVALID("width", aw_array_create(device, NULL, &array));
    INVALID("1, 2 or 4", CREATE(.width = 4, .channels = 3));
    INVALID("channel type 8", CREATE(.width = 4, .type = 8));
    INVALID("at most 3 levels", CREATE(.width = 7, .height = 2, .levels = 4));
    INVALID("at most", CREATE(.width = SIZE_MAX));
    INVALID("at most", CREATE(.width = 1, .height = (size_t)1 << 32));
    INVALID("device is NULL", aw_array_create(NULL, AW_ARRAY_OPTIONS(.width = 4), &array));
    assert_null(array);
}

TEST(texture_refuses_bad_uploads) {
    NEEDS(aw_device_supports(device, AW_FEATURE_TEXTURES));
    aw_array *array;
    OK(CREATE(.width = 4, .height = 4, .levels = 2));
    void *rows = memory_of_kind(AW_MEMORY_DEVICE, 64);
    INVALID("no level 2", aw_array_upload(stream, array, 2, rows, 0));
    INVALID("pitch", aw_array_upload(stream, array, 0, rows, 12));
    INVALID("whole number of texels", aw_array_upload(stream, array, 1, rows, 10));
    INVALID("pitch", aw_array_upload(stream, array, 0, rows, SIZE_MAX / 2));
    INVALID("has only 64", aw_array_upload(stream, array, 0, rows, 20));
    INVALID("NULL", aw_array_upload(stream, array, 0, NULL, 0));
    INVALID("array is NULL", aw_array_upload(stream, NULL, 0, rows, 0));
    aw_array_destroy(array);
}

TEST(texture_refuses_what_gpus_cannot_do) {
    NEEDS(aw_device_supports(device, AW_FEATURE_TEXTURES));
    aw_array *array;
    aw_texture *texture;
#define TEXTURE(...) aw_texture_create(array, AW_TEXTURE_OPTIONS(__VA_ARGS__), &texture)
    OK(CREATE(.width = 4, .type = AW_CHANNEL_INT32));
    INVALID("linear filter", TEXTURE(.filter = AW_FILTER_LINEAR));
    INVALID("linear filter", TEXTURE(.level_filter = AW_FILTER_LINEAR));
    INVALID("8-bit and 16-bit", TEXTURE(.flags = UNIT_VALUES));
    INVALID("NORMALIZED_COORDINATES", TEXTURE(.address = AW_ADDRESS_WRAP));
    INVALID("NORMALIZED_COORDINATES", TEXTURE(.address = AW_ADDRESS_MIRROR));
    INVALID("no filter 2", TEXTURE(.level_filter = 2));
    INVALID("no address mode 4", TEXTURE(.address = 4));
    INVALID("unknown flag", TEXTURE(.flags = 4));
    aw_array_destroy(array);
    OK(CREATE(.width = 4, .type = AW_CHANNEL_HALF, .levels = 2));
    INVALID("NORMALIZED_COORDINATES", aw_texture_create(array, NULL, &texture));
    INVALID("8-bit and 16-bit", TEXTURE(.flags = UNIT_SQUARE | UNIT_VALUES));
    assert_null(texture);
    assert_int_equal(aw_texture_object(texture), 0);
    aw_array_destroy(array);
}
