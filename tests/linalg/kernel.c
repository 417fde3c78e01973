/* The kernel that GPUs fall back on, run on the CPU; and both ways of widening narrow formats. */
#include "linalg/gemm.h"
#include "support/gemm_trial.h"

#include <math.h>

static aw_status by_kernel(aw_stream *stream, aw_format format, aw_transpose trans_a,
                           aw_transpose trans_b, int64_t m, int64_t n, int64_t k, double alpha,
                           const void *a, int64_t lda, const void *b, int64_t ldb, double beta,
                           void *c, int64_t ldc) {
    return kernel_gemm(stream, &(gemm_problem){format, trans_a == AW_TRANS, trans_b == AW_TRANS, m,
                                               n, k, alpha, beta, a, b, c, lda, ldb, ldc});
}

/* The stream keeps the device open. */
static aw_stream *cpu_stream(void) {
    aw_device *device;
    aw_stream *stream = NULL;
    OK(aw_device_open("cpu", &device));
    aw_status status = aw_device_supports(device, AW_FEATURE_COMPILER);
    if (status == AW_OK) OK(aw_stream_create(device, NULL, &stream));
    aw_device_close(device);
    if (!stream) skip_for_lack_of("%s", aw_last_error());
    return stream;
}

TEST(the_kernel_takes_every_format_and_shape) {
    static const gemm_trial trials[] = {
        {"NN", 1, 1, 1, 1, 0, 0, 0},      {"NN", 131, 67, 19, 1, 0, 0, 0},
        {"NT", 67, 131, 17, 2, -3, 3, 0}, {"TN", 64, 64, 32, -1, 1, 5, 1},
        {"TT", 65, 3, 47, 3, 0, 1, 3},    {"NN", 70, 5, 0, 0, 0, 2, 0},
        {"TT", 5, 70, 0, 0, -2, 2, 0},    {"TN", 1, 1, 40, 1, 1, INT64_C(1) << 40, 0},
    };
    aw_stream *stream = cpu_stream();
    for (aw_format format = 0; aw_format_describe(format); format++)
        for (size_t i = 0; i < COUNT_OF(trials); i++)
            gemm_trial_check(by_kernel, stream, format, &trials[i]);
    aw_stream_destroy(stream);
}

/* Each bit pattern of a narrow format, once. */
static union {
    uint8_t bytes[1 << 8];
    uint16_t pairs[1 << 16];
} patterns;
static float widened[1 << 16];
static const aw_format narrow_formats[] = {AW_FORMAT_FP16, AW_FORMAT_BF16, AW_FORMAT_FP8};

static int list_patterns(aw_format format) {
    if (format == AW_FORMAT_FP8) {
        for (int i = 0; i < 1 << 8; i++) patterns.bytes[i] = (uint8_t)i;
        return 1 << 8;
    }
    for (int i = 0; i < 1 << 16; i++) patterns.pairs[i] = (uint16_t)i;
    return 1 << 16;
}

static void check_widened(aw_format format, int count) {
    for (int i = 0; i < count; i++) {
        double wanted = operand_value(format, (uint64_t)i);
        if (isnan(wanted) ? !isnan(widened[i]) : widened[i] != wanted)
            FAIL("%s %#x became %g, not %g", aw_format_describe(format)->name, (unsigned)i,
                 widened[i], wanted);
    }
}

TEST(the_host_widens_every_value_exactly) {
    for (size_t i = 0; i < COUNT_OF(narrow_formats); i++) {
        int count = list_patterns(narrow_formats[i]);
        widen_operands(narrow_formats[i], &patterns, (size_t)count, widened);
        check_widened(narrow_formats[i], count);
    }
    assert_true(operand_value(AW_FORMAT_FP16, 0x7bff) == 65504);
    assert_true(operand_value(AW_FORMAT_FP8, 0x7e) == 448);
    assert_true(operand_value(AW_FORMAT_FP8, 0x81) == -0x1p-9);
}

TEST(the_kernel_widens_every_value_exactly) {
    static const uint16_t ones[COUNT_OF(narrow_formats)] = {0x3c00, 0x3f80, 0x38};
    aw_stream *stream = cpu_stream();
    for (size_t i = 0; i < COUNT_OF(narrow_formats); i++) {
        int count = list_patterns(narrow_formats[i]);
        OK(by_kernel(stream, narrow_formats[i], AW_NO_TRANS, AW_NO_TRANS, count, 1, 1, 1, &patterns,
                     count, &ones[i], 1, 0, widened, count));
        OK(aw_stream_wait(stream));
        check_widened(narrow_formats[i], count);
    }
    aw_stream_destroy(stream);
}
