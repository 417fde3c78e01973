/* A failure ends the process, and says why. */
#include "simple_gpu/arrays.h"

#define TEST_ENDING_WITH(last_words, name, setting)                                  \
    static void name##_body(void);                                                   \
    TEST(name) {                                                                     \
        if (is_alone(#name, AW_NAMES(setting), last_words)) name##_body(), _Exit(0); \
    }                                                                                \
    static void name##_body(void)

TEST_ENDING_WITH("gpu_allocate: ", any_failure_to_allocate, NULL) {
    gpu_allocate(&(void *){NULL}, INT64_MAX);
}

TEST_ENDING_WITH("gpu_upload: the size is -8", any_failure_of_a_negative_size, NULL) {
    gpu_upload(&one, filled(1, 0), -8);
}

TEST_ENDING_WITH("gpu_download: ", any_failure_of_a_copy_past_the_end, NULL) {
    gpu_download(filled(2, 0) + 1, (double[2]){0}, 2 * sizeof(double));
}

TEST_ENDING_WITH("is not the start of live memory", any_failure_to_free_the_middle, NULL) {
    release(filled(2, 0) + 1);
}

static void use_the_device_again(void) { release(filled(1, 0)); }

TEST_ENDING_WITH("gpu_dgeam: aw_dgeam: trans_b", any_failure_lets_exit_handlers_run, NULL) {
    double *a = filled(2, 0);
    atexit(use_the_device_again);
    gpu_dgeam(NULL, "N", "X", 1, 1, &one, a, 1, &one, a, 1, a + 1, 1);
}

TEST_ENDING_WITH("\"shared\" is neither", any_failure_of_an_unknown_kind_of_memory,
                 "ANYWARP_SIMPLE_GPU_MEMORY=shared") {
    gpu_ndevices();
}

TEST_ENDING_WITH("ANYWARP_DEVICE: ", any_failure_of_a_named_device, "ANYWARP_DEVICE=cuda:99") {
    gpu_ndevices();
}

TEST_ENDING_WITH("there is no device 2", mocks_failure_of_a_device_number, NULL) {
    gpu_set_device(2);
}

TEST_ENDING_WITH("but the stream of device 1", mocks_failure_of_a_foreign_stream, NULL) {
    void *handle, *stream;
    gpu_blas_create(&handle);
    gpu_set_device(1);
    gpu_stream_create(&stream);
    gpu_set_stream(handle, stream);
}
