#include "driver.h"

TEST(a_link_joins_device_code_from_objects_and_archives) {
    enter_new_folder();
    write_here("twice.cu", "__device__ int twice(int n) { return 2 * n; }\n");
    write_here("main.cu", "#include <cstdio>\n"
                          "extern __device__ int twice(int);\n"
                          "__global__ void k(int n) { printf(\"%d\\n\", twice(n)); }\n"
                          "int main() { k<<<1, 1>>>(21); return cudaDeviceSynchronize(); }\n");
    SUCCEEDS(CC("-dc", "main.cu"));
    SUCCEEDS(CC("-lib", "-rdc=true", "twice.cu", "-o", "libtwice.a"));
    SUCCEEDS(CC("main.o", "-L.", "-ltwice", "-o", "whole"));
    PRINTS("42\n", "./whole");

    SUCCEEDS(CC("-dlink", "main.o", "libtwice.a"));
    SUCCEEDS(CC("main.o", "libtwice.a", "a_dlink.o", "-o", "in_steps"));
    PRINTS("42\n", "./in_steps");
    assert_null(strstr(RUN("readelf", "-d", "in_steps").out, "anywarp"));
}

/* The last error is the runtime's own state. */
TEST(a_program_and_the_libraries_that_it_loads_share_one_runtime) {
    enter_new_folder();
    write_here("plugin.c", "#include <cuda_runtime.h>\n"
                           "void err(void) { cudaSetDevice(-5); }\n");
    write_here("main.c",
               "#include <cuda_runtime.h>\n#include <dlfcn.h>\n"
               "int main(void) {\n"
               "    if (cudaGetLastError()) return 1;\n"
               "    ((void (*)(void))dlsym(dlopen(\"./plugin.so\", RTLD_NOW), \"err\"))();\n"
               "    return cudaGetLastError() != cudaErrorInvalidDevice;\n"
               "}\n");
    SUCCEEDS(CC("-shared", "plugin.c", "-o", "plugin.so"));
    SUCCEEDS(CC("main.c"));
    SUCCEEDS(RUN("./a.out"));
    SUCCEEDS(CC("main.c", "-cudart", "shared"));
    SUCCEEDS(RUN("./a.out"));
    CONTAINS(RUN("readelf", "-d", "a.out").out, "libanywarp-compat.so");
}

TEST(a_library_that_we_lack_is_an_error_only_if_it_is_called) {
    enter_new_folder();
    write_here("sdk/libcudnn.so", "not a library");
    write_here("a.c", "int cudnnGetVersion(void);\nint main(void) { return CALL; }\n");
    SUCCEEDS(CC("a.c", "-DCALL=0", "-Lsdk", "-lcudnn", "-lcudart"));
    process run = CC("a.c", "-DCALL=cudnnGetVersion()", "-Lsdk", "-lcudnn", "-o", "b.out");
    EXITS(run, 1);
    CONTAINS(run.err, "-lcudnn was left out of the link: anywarp lacks");
    assert_int_not_equal(access("b.out", F_OK), 0);
}

TEST(openmp_runs_on_the_host) {
    enter_new_folder();
    write_here("a.c", "#include <omp.h>\n"
                      "int main(void) {\n"
                      "    int sum = 0;\n"
                      "#pragma omp parallel num_threads(3) reduction(+ : sum)\n"
                      "    sum += omp_get_thread_num();\n"
                      "#pragma omp parallel for schedule(dynamic) reduction(+ : sum)\n"
                      "    for (int i = 0; i < 5; i++) sum += i;\n"
                      "    return sum != 13;\n"
                      "}\n");
    process run = CC("a.c", "-Xcompiler", "-fopenmp", "-lgomp", "-run");
    if (strstr(run.err, "Install libomp")) skip_for_lack_of("libomp-22-dev");
    EXITS(run, 0);
}
