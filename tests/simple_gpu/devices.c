/* The CPU, and what only the mocks of HIP are sure to have: two GPUs, and managed memory. */
#include "simple_gpu/arrays.h"

#include "base/os/os.h"

static void check_on_the_host(void *stream) {
    double *ones = filled(SLOW_ELEMENTS, 1), *slow = filled(SLOW_ELEMENTS, 0);
    double *last = slow + SLOW_ELEMENTS - 1;
    *last = 1;
    gpu_set_stream(NULL, stream);
    add_slowly(NULL, ones, slow);
    assert_true(*last == SLOW_SIZE + 1);
    gpu_copy(ones, slow, SLOW_ELEMENTS * sizeof *slow);
    assert_true(*last == 1);
    release(ones), release(slow);
}

TEST(any_machine_has_a_cpu_whose_calls_are_done_when_they_return) {
    if (!is_alone(__func__, AW_NAMES("ANYWARP_DEVICE=cpu"), NULL)) return;
    assert_int_equal(gpu_ndevices(), 0);
    gpu_set_device(3);
    void *stream;
    gpu_stream_create(&stream);
    check_on_the_host(stream);
}

TEST(mocks_managed_memory_is_ready_after_the_default_stream_or_a_handles_end) {
    if (!is_alone(__func__, AW_NAMES("ANYWARP_SIMPLE_GPU_MEMORY=managed"), NULL)) return;
    check_on_the_host(NULL);

    double *ones = filled(SLOW_ELEMENTS, 1), *slow = filled(SLOW_ELEMENTS, 0);
    void *handle, *stream;
    gpu_blas_create(&handle), gpu_stream_create(&stream);
    gpu_set_stream(handle, stream);
    add_slowly(handle, ones, slow);
    gpu_blas_destroy(&handle);
    assert_true(slow[SLOW_ELEMENTS - 1] == SLOW_SIZE);
}

TEST(mocks_named_device_is_the_only_one) {
    if (!is_alone(__func__, AW_NAMES("ANYWARP_DEVICE=hip:1"), NULL)) return;
    assert_int_equal(gpu_ndevices(), 1);
    aw_device *second;
    size_t before, after;
    OK(aw_device_open("hip:1", &second));
    OK(aw_device_memory(second, &before, NULL));
    double *array = filled(SLOW_ELEMENTS, 0);
    OK(aw_device_memory(second, &after, NULL));
    assert_true(before - after >= SLOW_ELEMENTS * sizeof *array);
    release(array);
}

static void *allocate(void *array) { return *(double **)array = filled(SLOW_ELEMENTS, 1); }

/* The mocks end a process whose kernel touches another device's memory. */
TEST(mocks_handles_and_memory_remember_their_device) {
    assert_int_equal(gpu_ndevices(), 2);
    void *second;
    gpu_set_device(1);
    gpu_blas_create(&second);
    double *ones = filled(SLOW_ELEMENTS, 1), *slow = filled(SLOW_ELEMENTS, 0), *on_first;
    os_thread fresh;
    assert_int_equal(os_thread_start(allocate, &on_first, &fresh), 0);
    os_thread_join(fresh);

    gpu_set_device(0);
    double *sum = filled(SLOW_ELEMENTS, 0);
    add_slowly(second, ones, slow);
    check_all(slow, SLOW_ELEMENTS, SLOW_SIZE);
    add_slowly(NULL, on_first, sum);
    add_slowly(second, ones, slow);
    gpu_copy(slow, sum, SLOW_ELEMENTS * sizeof *sum);
    check_all(sum, SLOW_ELEMENTS, 2 * SLOW_SIZE);
    release(ones), release(slow), release(on_first), release(sum);
    gpu_blas_destroy(&second);
}
