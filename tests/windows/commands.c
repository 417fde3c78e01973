/* The commands, with the doubles of HIP 7 in reach. */
#include "windows/tests.h"

#include <jansson.h>
#include <math.h>

static const char matrix[] = "%%MatrixMarket matrix coordinate real symmetric\r\n"
                             "3 3 5\r\n1 1 4\r\n2 1 1\r\n2 2 3\r\n3 2 1\r\n3 3 2\r\n";

static process burn(const char *option, const char *value) {
    return process_run(AW_NAMES(ANYWARP, "burn", "1", "--device=hip:0", "--tests=memory",
                                "--memory=8M", "--json", option, value),
                       NULL);
}

TEST(command_burn_passes_and_its_record_can_be_read) {
    const char *record = text_of("%s\\" FOREIGN ".json", temporary_folder());
    process burned = burn("--report", record);
    EXITS(burned, 0);
    CONTAINS(burned.out, "\"verdict\": \"pass\"");
    assert_null(strchr(burned.out, '\r'));
    process report = process_run(AW_NAMES(ANYWARP, "report", "--json", record), NULL);
    EXITS(report, 0);
    CONTAINS(report.out, "\"id\": \"hip:0\"");
}

TEST(command_burn_sees_a_flipped_bit_and_a_crash) {
    process flipped = burn("--inject", "flip"), crashed = burn("--inject", "crash");
    EXITS(flipped, 1);
    EXITS(crashed, 1);
    CONTAINS(crashed.out, "the worker ended with");
}

TEST(command_solve_needs_no_compiler_blas_or_ordering_library) {
    const char *path = text_of("%s\\" FOREIGN ".mtx", temporary_folder());
    assert_int_equal(os_file_replace(path, matrix, strlen(matrix), false), 0);
    process solved = process_run(AW_NAMES(ANYWARP, "solve", "--device=cpu", "--json", path),
                                 AW_NAMES("PATH", "WINEPATH"));
    EXITS(solved, 0);
    json_t *all = json_loads(solved.out, 0, NULL);
    assert_float_equal(json_real_value(json_object_get(all, "logdet")), log(18), 1e-6);
    json_decref(all);

    process dissected =
        process_run(AW_NAMES(ANYWARP, "solve", "--device=cpu", "--ordering=nd", path), NULL);
    assert_int_not_equal(dissected.exit_status, 0);
    CONTAINS(dissected.err, "needs METIS");
}

TEST(command_compile_follows_includes_and_names_a_missing_compiler) {
    const char *folder = text_of("%s/" FOREIGN, temporary_folder());
    write_file(text_of("%s/one.cuh", folder), "#define ONE 1\r\n");
    write_file(text_of("%s/k.cu", folder),
               "#include \"one.cuh\"\r\n__global__ void k(float *x) { *x = exp10f(x[ONE]); }\r\n");
    const char *bundle = text_of("%s\\k.awb", folder);
    const char *const *command = AW_NAMES(ANYWARP, "compile", text_of("%s\\k.cu", folder),
                                          "--kernel=k", "--target=cpu,gfx942", "-o", bundle);
    process lacking = process_run(command, AW_NAMES("PATH", "WINEPATH"));
    assert_int_not_equal(lacking.exit_status, 0);
    CONTAINS(lacking.err, "Install MinGW-w64");
    process compiled = process_run(command, NULL);
    EXITS(compiled, 0);
    assert_int_equal(os_file_stat(bundle, &(os_file_status){0}), 0);
}

/* The burn checks a GPU's fused multiply-adds against these, to the bit. */
TEST(command_has_an_fma_that_rounds_once) {
    assert_true(os_fmaf(1 + 0x1p-12f, 1 + 0x1p-12f, 0x1p-100f) == 1 + 0x1p-11f + 0x1p-23f);
    assert_true(os_fma(1 + 0x1p-26, 1 + 0x1p-27, 0x1p-200) == 1 + 0x1p-26 + 0x1p-27 + 0x1p-52);
}
