/* The commands, with the mocks of HIP 7 in reach. */
#include "windows/tests.h"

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
    CONTAINS(report.out, FOREIGN ".json");
    CONTAINS(report.out, "\"id\":\"hip:0\"");
}

TEST(command_burn_sees_a_flipped_bit_and_a_crash) {
    process flipped = burn("--inject", "flip"), crashed = burn("--inject", "crash");
    EXITS(flipped, 1);
    EXITS(crashed, 1);
    CONTAINS(crashed.out, "the worker ended with");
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
