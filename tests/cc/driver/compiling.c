#include "driver.h"

#include <signal.h>

static int count_of(const char *text, const char *words) {
    int count = 0;
    for (; (text = strstr(text, words)); text++) count++;
    return count;
}

/* 1 + 2^-12 squared is 1 + 2^-11 + 2^-24, whose last term only a fused multiply-add keeps. */
TEST(both_sides_are_read_and_what_they_share_is_said_once) {
    enter_new_folder();
    write_here("on device.h", "");
    write_here("on_host.h", "");
    write_here("a.cu", "#ifdef __CUDA_ARCH__\n#include \"on device.h\"\n#warning arch\n"
                       "#else\n#include \"on_host.h\"\n#endif\n"
                       "#warning everywhere\n"
                       "#include <cstdio>\n"
                       "__global__ void k(float a, float b) { printf(\"%a\\n\", a * a - b); }\n"
                       "int main(int, char **words) {\n"
                       "    k<<<1, 1>>>(0x1.001p0f, 0x1.002p0f);\n"
                       "    cudaDeviceSynchronize();\n"
                       "    puts(words[1]);\n"
                       "}\n");
    process run =
        CC("a.cu", "-MMD", "-fmad=false", "--targets=cpu,compute_90", "-run", "-run-args", "word");
    EXITS(run, 0);
    assert_string_equal(run.out, "0x0p+0\nword\n");
    assert_int_equal(count_of(run.err, "warning: everywhere"), 1);
    assert_int_equal(count_of(run.err, "warning: arch"), 1);
    assert_string_equal(contents_of("a.d"), "a.out: a.cu \\\n  on_host.h \\\n  on\\ device.h\n");
    PRINTS("1\n", "grep", "-ac", "^.target sm_90", "a.out");
}

TEST(a_failed_build_names_the_line_and_leaves_nothing) {
    enter_new_folder();
    write_here("a.cu", "__global__ void child() {}\n"
                       "__global__ void parent() { child<<<1, 1>>>(); }\n");
    for (const char *const *flag = AW_NAMES("-c", "-dc"); *flag; flag++) {
        process run = process_run(AW_NAMES(text_of("%s/bin/nvcc", TOOLKIT), *flag, "-MD", "a.cu"),
                                  AW_NAMES("TMPDIR=."));
        EXITS(run, 1);
        CONTAINS(run.err, "a.cu:2:");
        CONTAINS(run.err, "anywarp lacks dynamic parallelism");
        PRINTS("a.cu\n", "ls", "-A");
    }
}

TEST(a_kernel_that_calls_the_runtime_is_told_what_is_lacking) {
    enter_new_folder();
    write_here("a.cu", "__global__ void kernel() { cudaGetLastError(); }\n"
                       "void host() { cudaGetLastError(1); }\n");
    process run = RUN(text_of("%s/bin/nvcc", TOOLKIT), "-c", "a.cu");
    EXITS(run, 1);
    CONTAINS(run.err, "a.cu:1:28: error: anywarp lacks dynamic parallelism");
    CONTAINS(run.err, "a.cu:2:15: error: no matching function");
}

TEST(nvcc_does_not_stop_at_warnings_that_only_clang_gives) {
    enter_new_folder();
    write_here("a.cu", "struct s { int a, b; s() : b(1), a(2) {} };\n");
    process run = RUN(text_of("%s/bin/nvcc", TOOLKIT), "-Xcompiler", "-Wall,-Werror", "-c", "a.cu");
    EXITS(run, 0);
    CONTAINS(run.err, "warning: field 'b'");
}

TEST(ptx_has_what_nvidias_compiler_needs) {
    enter_new_folder();
    write_here(
        "a.cu",
        "__global__ void high(unsigned *x) { x[0] = x[1] * __umulhi(x[2], x[3]); }\n"
        "__global__ void sum(const float *__restrict__ x, float *to, int n, int by) {\n"
        "    float sum = 0;\n"
        "    for (int i = threadIdx.x; i < n; i += by) sum += x[i];\n"
        "    *to = sum;\n"
        "}\n"
        "__global__ void in_registers(float *x, int n) {\n"
        "    float a[24] = {}, b[24] = {}, c[24] = {};\n"
        "    while (n--)\n"
        "        for (int k = 0; k < 24; k++) {\n"
        "            a[k] += x[k] * x[n], b[k] += a[k] * x[n + k], c[k] += b[k] * x[n - k];\n"
        "            if (!n) x[k] = c[k];\n"
        "        }\n"
        "}\n");
    SUCCEEDS(CC("--targets=compute_75", "-ptx", "a.cu"));
    const char *ptx = contents_of("a.ptx");
    assert_int_equal(count_of(ptx, ".local"), 0);
    assert_int_equal(count_of(ptx, "{_,"), 0);
    assert_int_equal(count_of(ptx, "shr.u64"), 1);
    assert_in_range(count_of(ptx, "ld.global.nc"), 4 + 1, 8 + 1); /* and the loop's remainder */
}

TEST(a_signal_stops_the_tools_and_leaves_nothing) {
    enter_new_folder();
    write_here("a.c", "");
    write_here("slow", "#!/bin/sh\ntouch \"$TMPDIR/debris\"\nkill -TERM $PPID\nexec sleep 1000\n");
    SUCCEEDS(RUN("chmod", "+x", "slow"));
    process run = process_run(AW_NAMES(text_of("%s/bin/nvcc", TOOLKIT), "-ccbin", "./slow", "a.c"),
                              AW_NAMES("TMPDIR=."));
    EXITS(run, 128 + SIGTERM);
    PRINTS("a.c\nslow\n", "ls", "-A");
}

TEST(no_header_of_an_installed_sdk_gets_in) {
    enter_new_folder();
    write_here("sdk/cuda_runtime_api.h", "#error leaked\n");
    write_here("sdk/cudnn.h", "#error leaked\n");
    write_here("sdk/other.h", "");
    write_here("a.c", "#include <cuda_runtime_api.h>\n#include <other.h>\n#include <cudnn.h>\n");
    const char *nvcc = TOOLKIT "/bin/nvcc";
    process runs[] = {CC("-c", "a.c", "-Isdk"), CC("-c", "a.c", "-Xcompiler", "-isystem,sdk"),
                      process_run(AW_NAMES(nvcc, "-c", "a.c"), AW_NAMES("CPATH=sdk")),
                      process_run(AW_NAMES(nvcc, "-c", "a.c"), AW_NAMES("C_INCLUDE_PATH=sdk"))};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        EXITS(runs[i], 1);
        CONTAINS(runs[i].err, "a.c:3");
        CONTAINS(runs[i].err, "anywarp lacks cuDNN");
        assert_int_equal(count_of(runs[i].err, "error:"), 1);
    }
}

TEST(cpp_is_hip_if_the_name_the_flags_or_the_headers_say_so) {
    enter_new_folder();
    write_here("plain.cpp", "// __global__\n#include <cuda_runtime.h>\n");
    write_here("inner.h", "#include <hip/hip_runtime.h>\n");
    write_here("hip.cpp", "#include \"inner.h\"\n");
    write_here("cuda.cpp", "__global__ void k() {}\n");
    assert_null(strstr(CC("-dryrun", "plain.cpp").err, "-DAW_CC"));
    assert_null(strstr(RUN(TOOLKIT "/bin/nvcc", "-dryrun", "hip.cpp").err, "-DAW_CC"));
    CONTAINS(CC("-dryrun", "hip.cpp").err, "-DAW_CC_HIP");
    CONTAINS(CC("-dryrun", "cuda.cpp", "--offload-arch=gfx90a").err, "-DAW_CC_HIP");
    CONTAINS(RUN(TOOLKIT "/bin/hipcc", "-dryrun", "plain.cpp").err, "-DAW_CC_HIP");
    process cuda = CC("-dryrun", "cuda.cpp");
    CONTAINS(cuda.err, "-DAW_CC=");
    assert_null(strstr(cuda.err, "-DAW_CC_HIP"));
}

TEST(without_clang_it_says_what_to_install) {
    enter_new_folder();
    write_here("a.cu", "");
    process run =
        process_run(AW_NAMES(TOOLKIT "/bin/nvcc", "a.cu"), AW_NAMES("ANYWARP_LLVM_BIN=."));
    EXITS(run, 1);
    CONTAINS(run.err, "Install clang-22");
}
