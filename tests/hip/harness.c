#include "hip/harness.h"

#include "base/os/os.h"

const char *mocks_of(int major) { return text_of(BUILD_DIR "/tests/hip_mock/%d", major); }

int version_of(const char *name, int major) { return strcmp(name, "hipblas") ? major : major - 4; }

process run_over_mocks(int major, const char *const *arguments, const char *const *settings) {
    const char *environment[16] = {text_of("ANYWARP_LIBRARY_PATH=%s", mocks_of(major)),
                                   text_of("ANYWARP_CACHE_DIR=%s/cache", mocks_of(major)),
                                   text_of("HIP_TEST_MAJOR=%d", major),
                                   "CUDA_VISIBLE_DEVICES=-1",
                                   "ANYWARP_DEVICE",
                                   "OPENBLAS_NUM_THREADS=1"};
    size_t count = 0;
    while (environment[count]) count++;
    for (; settings && *settings; settings++) {
        assert_true(count + 1 < COUNT_OF(environment));
        environment[count++] = *settings;
    }
    return process_run(arguments, environment);
}

process run_body(int major, const char *test, const char *const *settings) {
    return run_over_mocks(major, AW_NAMES(BUILD_DIR "/bin/hip_tests", test), settings);
}

int body_major(void) {
    const char *major = os_environment("HIP_TEST_MAJOR");
    return major ? (int)strtol(major, NULL, 10) : 0;
}

void run_body_over_each_release(const char *test, const char *last_words) {
    for (int major = 6; major <= 7; major++) {
        process body = run_body(major, test, NULL);
        if (last_words) {
            assert_int_not_equal(body.exit_status, 0);
            CONTAINS(body.err, last_words);
        } else {
            EXITS(body, 0);
        }
    }
}

void *mock_symbol(const char *name, const char *symbol) {
    char path[OS_PATH_MAX];
    snprintf(path, sizeof path, BUILD_DIR "/tests/hip_mock/%d/lib%s.so.%d", body_major(), name,
             version_of(name, body_major()));
    void *library = os_library_open(path);
    if (!library) FAIL("%s", os_library_error());
    return os_library_symbol(library, symbol);
}

aw_stream *stream_on(const char *id) {
    aw_device *device;
    aw_stream *stream;
    OK(aw_device_open(id, &device));
    OK(aw_stream_create(device, NULL, &stream));
    aw_device_close(device);
    return stream;
}
