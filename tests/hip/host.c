/* Living in a program that uses HIP itself. */
#include "hip/harness.h"
#include "hip/tour.h"

#include "base/os/os.h"

HIP_TEST(host_never_finds_our_errors_as_its_last) {
    for (const stop *at = tour; at->name; at++) {
        bool has_failed = true;
        for (unsigned nth = 1; has_failed; nth++) {
            HIP(hipMockFailAllocation)(nth);
            tour_visit(at, "hip:1");
            hipError_t left = HIP(hipGetLastError)();
            if (left) FAIL("%s, with allocation %u failing, leaves error %u", at->name, nth, left);
            has_failed = HIP(hipMockFailAllocation)(0) == 0;
        }
    }
}

/* On HIP 6, any call that succeeds clears it. */
TEST(host_keeps_its_own_last_error_on_hip_7) {
    if (!body_major()) {
        process run = run_body(7, __func__, NULL);
        EXITS(run, 0);
        return;
    }
    assert_int_equal(HIP(hipSetDevice)(99), hipErrorInvalidDevice);
    for (int round = 0; round < 2; round++)
        for (const stop *at = tour; at->name; at++) {
            if (tour_ask(at, "hip:1") == AW_OK) OK(tour_visit(at, "hip:1"));
            if (HIP(hipPeekAtLastError)() != hipErrorInvalidDevice) FAIL("%s changes it", at->name);
        }
}

static const char *copy_unversioned(const char *folder, const char *name, int version) {
    const char *path = text_of("%s/lib%s.so", folder, name);
    char *bytes;
    size_t size;
    HIP_OK(os_file_read(text_of("%s/lib%s.so.%d", mocks_of(body_major()), name, version), SIZE_MAX,
                        &bytes, &size));
    HIP_OK(os_file_replace(path, bytes, size, true));
    free(bytes);
    return path;
}

static void check_compiler_blas_and_sparse(aw_stream *stream) {
    struct {
        double value, x, y;
        int32_t offsets[2], column;
    } * at, given = {2, -3, 0, {0, 1}, 0};
    OK(aw_alloc(aw_stream_device(stream), AW_MEMORY_MANAGED, sizeof given, &at));
    *at = given;
    aw_csr *a;
    OK(aw_csr_create(stream,
                     AW_CSR_OPTIONS(.rows = 1, .columns = 1, .nonzeros = 1, .values = &at->value,
                                    .row_offsets = at->offsets, .column_indices = &at->column),
                     &a));
    OK(aw_dcsrmv(stream, AW_NO_TRANS, 1, a, &at->x, 0, &at->y));
    double norm;
    OK(aw_dnrm2(stream, 1, &at->y, 1, &norm)); /* a kernel of our own */
    assert_true(norm == 6);
    aw_csr_destroy(a);
}

/* As PyTorch does, it loads its own runtime, from a folder that anywarp is not told of. */
static void use_a_wheel(bool loads_all) {
    const char *folder = temporary_folder(), *other = loads_all ? temporary_folder() : folder;
    int major = body_major();
    const char *files[] = {copy_unversioned(folder, "amdhip64", major),
                           copy_unversioned(other, "hiprtc", major),
                           copy_unversioned(other, "hipblas", major - 4),
                           copy_unversioned(other, "hipsparse", major == 6 ? 1 : 4)};
    for (size_t i = 0; i < (loads_all ? COUNT_OF(files) : 1); i++)
        assert_non_null(os_library_open(files[i]));
    HIP_OK(unsetenv("ANYWARP_LIBRARY_PATH"));
    HIP_OK(setenv("ANYWARP_CACHE_DIR", temporary_folder(), true));
    aw_stream *stream = stream_on("hip:1");
    check_compiler_blas_and_sparse(stream);
    aw_stream_destroy(stream);
}

HIP_TEST(host_may_have_loaded_the_rocm_of_a_wheel) { use_a_wheel(true); }
HIP_TEST(host_may_have_loaded_only_the_runtime_of_a_wheel) { use_a_wheel(false); }
