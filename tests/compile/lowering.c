/* Which compiler a kernel for the CPU gets, in a build that has anywarp-lower. */
#include "support/process.h"

static const char *compile_on_cpu(const char *program, const char *source, const char *setting) {
    const char *folder = temporary_folder(), *file = text_of("%s/k.cu", folder);
    write_file(file, text_of("__global__ void k(int *x) {\n%s\n}", source));
    process ran = process_run(AW_NAMES(program, "compile", file, "--kernel", "k", "--target", "cpu",
                                       "-o", text_of("%s/k.awb", folder)),
                              AW_NAMES("ANYWARP_LOG=warning", "ANYWARP_CXX", setting));
    return text_of("exit %d: %s", ran.exit_status, ran.err);
}

static const char command[] = BUILD_DIR "/bin/anywarp";
static const char only_clang[] = "#ifndef __CUDA__\n#error not lowered\n#endif";

TEST(lowering_is_the_default_unless_a_compiler_is_named_or_clang_is_missing) {
    assert_string_equal(compile_on_cpu(command, only_clang, NULL), "exit 0: ");
    CONTAINS(compile_on_cpu(command, only_clang, "ANYWARP_CXX=c++"), "not lowered");
    CONTAINS(compile_on_cpu(command, only_clang, "ANYWARP_LLVM_BIN=/nonexistent"), "not lowered");
}

TEST(lowering_is_found_through_the_command_by_a_program_that_lives_elsewhere) {
    const char *copy = text_of("%s/copy", temporary_folder());
    process copied = process_run(AW_NAMES("cp", command, copy), NULL);
    EXITS(copied, 0);
    const char *path = text_of("PATH=" BUILD_DIR "/bin:%s", getenv("PATH"));
    assert_string_equal(compile_on_cpu(copy, only_clang, path), "exit 0: ");
}

TEST(lowering_leaves_the_hosts_own_code_to_the_plain_compiler) {
    const char *said =
        compile_on_cpu(command, "int getpid() asm(\"getpid\"); *x = getpid();", NULL);
    CONTAINS(said, "exit 0");
    CONTAINS(said, "compiled as plain C++");
}

TEST(lowering_of_another_release_is_refused) {
    process ran = process_run(AW_NAMES(BUILD_DIR "/lib/anywarp/toolkit/bin/anywarp-lower", "device",
                                       "--for-version=0.0.1"),
                              NULL);
    EXITS(ran, 1);
    CONTAINS(ran.err, "and not 0.0.1");
}
