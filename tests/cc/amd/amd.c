/* What `anywarp cc` makes for AMD's default targets. */
#include "compile/amd_code.h"
#include "compile/targets.h"
#include "support/process.h"

#include "base/os/os.h"
#include "compile/bundle.h"

static process run_on(const char *chip, const char *argument) {
    return process_run(AW_NAMES(BUILD_DIR "/bin/cc_amd_reports", argument),
                       AW_NAMES(text_of("ANYWARP_TEST_AMD_TARGET=%s", chip), "ANYWARP_DEVICE=hip:0",
                                "ANYWARP_LIBRARY_PATH=" HIP_LIBRARIES,
                                "LD_PRELOAD=" STAND_IN ":" HIP_LIBRARIES "/libstdc++.so.6"));
}

#define CHIPS AW_NAMES("gfx90a", "gfx942", "gfx1100", "gfx1201")

TEST(printf_writes_each_conversion) {
    const char *rest = "100%  |   cu|  -7|2.72|-1099511627776|ff00000000|z%|constant|a string that "
                       "is longer than the seven words of one packet can hold\n";
    for (const char *const *chip = CHIPS; *chip; chip++) {
        process finished = run_on(*chip, NULL);
        EXITS(finished, 0);
        size_t length = 0;
        for (const char *const *line =
                 AW_NAMES(text_of("0: %s", rest), text_of("33: %s", rest), "12 arguments\n");
             *line; length += strlen(*line++))
            CONTAINS(finished.out, *line);
        assert_int_equal(strlen(finished.out), length);
    }
}

TEST(assert_says_what_failed_and_traps) {
    for (const char *const *chip = CHIPS; *chip; chip++) {
        process finished = run_on(*chip, "fail");
        CONTAINS(finished.err, "reports.cu:13: void insist(int): block: [0,0,0], thread: [37,0,0] "
                               "Assertion `threadIdx.x != forbidden` failed.\n");
        CONTAINS(finished.err, "found a trap");
    }
}

enum { ABI_VERSION_AT = 8, CODE_OBJECT_5 = 3, CODE_OBJECT_6 = 4 };

TEST(releases_on_mi300_wait_for_their_write_back) {
    char *bytes;
    size_t size;
    bundle opened;
    assert_int_equal(os_file_read(BUILD_DIR "/bin/cc_amd_fences", BUNDLE_MAX_BYTES, &bytes, &size),
                     0);
    OK(bundle_read(bytes, size, &opened));
    assert_int_equal(opened.count, 2);
    compile_target target = target_for("gfx942");
    for (const image *code = opened.images; code < opened.images + opened.count; code++) {
        assert_int_equal(code->code[ABI_VERSION_AT],
                         strcmp(code->target, "gfx942") == 0 ? CODE_OBJECT_5 : CODE_OBJECT_6);
        assert_int_equal(code->symbol_count, 4);
        for (size_t i = 0; i < code->symbol_count; i++) {
            fence_counts found = count_write_backs(
                disassemble_amd_kernel(&target, code, code->symbols[i].link_name));
            assert_int_equal(found.all, 1);
            assert_int_equal(found.unawaited, 0);
        }
    }
    bundle_free(&opened);
    free(bytes);
}
