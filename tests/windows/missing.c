/* What is missing disables its own feature, and nothing else. A library is looked for only once,
 * so each test of a GPU's has a process to itself. */
#include "windows/tests.h"

#include <anywarp/blas.h>
#include <anywarp/sensors.h>

#include "base/library_names.h"

#include <jansson.h>
#include <math.h>
#include <zlib.h>

static aw_device *device;
static aw_stream *stream;
static double *x, dot;

static void open_gpu(void) {
    OK(aw_device_open("hip:0", &device));
    OK(aw_stream_create(device, NULL, &stream));
    OK(aw_alloc(device, AW_MEMORY_DEVICE, sizeof *x, &x));
}

static void check_copies_work(void) {
    double back = 0;
    OK(aw_copy(stream, x, &(double){3}, sizeof *x));
    OK(aw_copy(stream, &back, x, sizeof *x));
    assert_true(back == 3);
}

TEST(missing_companions_leave_the_runtime_usable) {
    const char *folder = temporary_folder();
    copy_file(MOCKS "/7/" HIP_7, text_of("%s/" HIP_7, folder));
    assert_int_equal(os_environment_set("ANYWARP_LIBRARY_PATH", folder), 0);
    open_gpu();
    FAILS(AW_ERROR_NO_LIBRARY, "no hiprtc07*.dll", aw_device_supports(device, AW_FEATURE_COMPILER));
    FAILS(AW_ERROR_NO_LIBRARY, "no libhipblas.dll or hipblas.dll",
          aw_ddot(stream, 1, x, 1, x, 1, &dot));
    aw_sensors *sensors;
    FAILS(AW_ERROR_UNSUPPORTED, "only on Linux",
          aw_sensors_open(AW_BACKEND_HIP, NULL, aw_device_describe(device)->pci_address, &sensors));
    aw_sensors_close(sensors);
    check_copies_work();
}

/* As with a new driver and an old SDK. */
TEST(missing_blas_is_not_replaced_by_that_of_another_release) {
    assert_non_null(os_library_open(MOCKS "/7/" HIP_7));
    assert_int_equal(os_environment_set("ANYWARP_LIBRARY_PATH", MOCKS "/6"), 0);
    open_gpu();
    FAILS(AW_ERROR_VERSION, "hipblas.dll belongs with another HIP",
          aw_ddot(stream, 1, x, 1, x, 1, &dot));
    check_copies_work();
}

static const char *gzipped_matrix(void) {
    const char *path = text_of("%s\\" FOREIGN ".mtx", temporary_folder());
    gzFile file = gzopen_w(to_utf16(path), "wb");
    gzputs(file, "%%MatrixMarket matrix coordinate real symmetric\r\n"
                 "3 3 5\r\n1 1 4\r\n2 1 1\r\n2 2 3\r\n3 2 1\r\n3 3 2\r\n");
    assert_int_equal(gzclose(file), Z_OK);
    return path;
}

/* With no compiler and no BLAS in reach either. */
static process solve(const char *ordering) {
    return process_run(AW_NAMES(ANYWARP, "solve", "--device=cpu", "--json", "--ordering", ordering,
                                gzipped_matrix()),
                       AW_NAMES("PATH", "WINEPATH"));
}

TEST(command_solve_has_both_orderings) {
    static const char *const orderings[] = {"amd", "nd"};
    for (size_t i = 0; i < COUNT_OF(orderings); i++) {
        process solved = solve(orderings[i]);
        EXITS(solved, 0);
        json_t *all = json_loads(solved.out, 0, NULL);
        assert_float_equal(json_real_value(json_object_get(all, "logdet")), log(18), 1e-6);
        assert_string_equal(json_string_value(json_object_get(all, "ordering")), orderings[i]);
        json_decref(all);
    }
}
