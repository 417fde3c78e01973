/* What stands for PTX here, the headers that a program includes, and names that were not listed. */
#include "checks.h"

#include <nvrtc.h>

#define STORED SOURCE_DIR "/tests/cuda_hip/format-1.ptx"
#define WRITES(value) "extern \"C\" __global__ void write(int *x) { *x = " value "; }\n"

static nvrtcResult result;

/* Gives the PTX, or else the log. */
static const char *compiled(const char *name, const char *source, const char *const *options) {
    nvrtcProgram program;
    size_t bytes = 0;
    int count = 0;
    while (options && options[count]) count++;
    WORKS(nvrtcCreateProgram(&program, source, name, 0, NULL, NULL));
    result = nvrtcCompileProgram(program, count, options);
    WORKS((result ? nvrtcGetProgramLogSize : nvrtcGetPTXSize)(program, &bytes));
    char *text = (char *)text_of("%*s", (int)bytes, "");
    WORKS((result ? nvrtcGetProgramLog : nvrtcGetPTX)(program, text));
    WORKS(nvrtcDestroyProgram(&program));
    return text;
}

static CUmodule loaded(const char *image) {
    CUmodule module;
    if (cuModuleLoadData(&module, image)) FAIL("%s\n%s", aw_compat_last_error(), image);
    return module;
}

static int written_by(CUmodule module, const char *name) {
    CUfunction function;
    int *device, value = 0;
    size_t bytes = sizeof device;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &device, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                     CU_LAUNCH_PARAM_END};
    WORKS(cudaMalloc((void **)&device, sizeof value));
    WORKS(cuModuleGetFunction(&function, module, name));
    WORKS(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, NULL, extra));
    bytes--;
    REFUSES(CUDA_ERROR_INVALID_VALUE, "was given 7",
            cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, NULL, extra));
    WORKS(cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost));
    WORKS(cudaFree(device));
    WORKS(cuModuleUnload(module));
    return value;
}

/* Programs keep PTX in files and caches. This one must load in every release. */
TEST(the_first_format_still_loads) {
    CUmodule module;
    WORKS(cuModuleLoad(&module, STORED));
    assert_int_equal(written_by(module, "ns::scaled<3>"), 3 * 5 + 2);
}

TEST(a_program_loads_with_the_line_ends_of_windows_and_with_no_last_one) {
    const char *text = "";
    for (const char *at = contents_of(STORED); at[1]; at++)
        text = text_of("%s%s%c", text, *at == '\n' ? "\r" : "", *at);
    CUmodule module;
    WORKS(cuModuleLoadData(&module, text));
    assert_int_equal(written_by(module, "ns::scaled<3>"), 3 * 5 + 2);
}

TEST(a_damaged_program_is_refused) {
    const char *whole = contents_of(STORED);
    CUmodule module;
    for (int kept = 0; kept < (int)strlen(whole) - 1; kept++)
        assert_int_equal(cuModuleLoadData(&module, text_of("%.*s", kept, whole)),
                         CUDA_ERROR_INVALID_IMAGE);
    const char *rest = strchr(whole, '\n');
    REFUSES(CUDA_ERROR_INVALID_IMAGE, "later anywarp",
            cuModuleLoadData(&module, text_of("// anywarp program 2%s", rest)));

    char log[100] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)sizeof log};
    assert_int_equal(
        cuModuleLoadDataEx(&module, text_of("// anywarp program 1 %s", rest), 2, options, values),
        CUDA_ERROR_INVALID_IMAGE);
    CONTAINS(log, "cut short or changed");
    assert_int_equal((size_t)values[1], strlen(log));
}

TEST(a_bundle_loads_from_memory_with_no_size) {
    void *bundle;
    size_t size;
    OK(aw_bundle_compile(AW_COMPILE_OPTIONS(.source = WRITES("9"), .kernels = AW_NAMES("write")),
                         AW_NAMES("cpu"), &bundle, &size));
    assert_int_equal(written_by(loaded(bundle), "write"), 9);
    aw_bundle_free(bundle);
}

TEST(headers_come_from_beside_the_source_and_from_folders_as_editors_save_them) {
    const char *root = temporary_folder();
    write_file(text_of("%s/near.h", root), "\xef\xbb\xbf#include <deep/far.h>\r\n#define NEAR 1");
    write_file(text_of("%s/a b/deep/far.h", root), "#include \"next.h\" // caf\xe9\n");
    write_file(text_of("%s/a b/deep/next.h", root), "#pragma once\n#define FAR 20\n");
    write_file(text_of("%s/sdk/cuda_runtime.h", root), "#error only for nvcc\n");
    const char *image = compiled(
        text_of("%s/main.cu", root),
        "#include <cuda_runtime.h>\n#include \"near.h\"\n#if 0\n#include \"absent.h\"\n#endif\n" //
        WRITES("NEAR + FAR + GIVEN"),
        AW_NAMES(text_of("-I%s/sdk", root), "-I", text_of("%s/a b", root),
                 "--define-macro=GIVEN=300", "-arch=sm_80"));
    write_file(text_of("%s/near.h", root), "#error the program has its own copy\n");
    assert_int_equal(written_by(loaded(image), "write"), 321);
}

TEST(one_name_may_mean_two_headers_and_two_names_one) {
    const char *root = temporary_folder();
    write_file(text_of("%s/a/first.h", root), "#include \"same.h\"\n#include \"../same.h\"\n");
    write_file(text_of("%s/a/same.h", root), "constexpr int inner = 1;\n");
    write_file(text_of("%s/same.h", root), "#pragma once\nconstexpr int outer = 20;\n");
    const char *source = "#include \"a/first.h\"\n#include \"same.h\"\n" WRITES("inner + outer");
    assert_int_equal(
        written_by(loaded(compiled(text_of("%s/main.cu", root), source, NULL)), "write"), 21);
}

TEST(headers_that_are_passed_hide_those_on_the_disk_and_may_include_others) {
    const char *root = temporary_folder();
    write_file(text_of("%s/next.h", root), "#error the one that was passed is nearer\n");
    write_file(text_of("%s/disk.h", root), "#define DISK 30\n");
    nvrtcProgram program;
    char image[1024];
    WORKS(nvrtcCreateProgram(
        &program, "#include \"a/first.h\"\n" WRITES("NEXT + DISK"), text_of("%s/main.cu", root), 2,
        AW_NAMES("#include \"next.h\"\n#include \"disk.h\"\n", "#define NEXT 4\n"),
        AW_NAMES("a/first.h", "a/next.h")));
    WORKS(nvrtcCompileProgram(program, 0, NULL));
    size_t bytes;
    WORKS(nvrtcGetPTXSize(program, &bytes));
    assert_in_range(bytes, 1, sizeof image);
    WORKS(nvrtcGetPTX(program, image));
    WORKS(nvrtcDestroyProgram(&program));
    assert_int_equal(written_by(loaded(image), "write"), 34);
}

TEST(a_header_that_cannot_be_used_is_named) {
    const char *root = temporary_folder(), *name = text_of("%s/main.cu", root);
    FILE *wide = fopen(text_of("%s/wide.h", root), "wb");
    fwrite("\xff\xfe/\0/\0", 1, 6, wide);
    fclose(wide);
    CONTAINS(compiled(name, "#include \"wide.h\"\n", NULL), "wide.h has a NUL byte");
    assert_int_equal(result, NVRTC_ERROR_COMPILATION);
    CONTAINS(compiled(name, "#include \"absent.h\"\n", NULL), "absent.h");
    CONTAINS(compiled(name, "", AW_NAMES("-rdc=true")), "lacks the option -rdc=true");
}

TEST(a_kernel_under_a_false_condition_is_absent_and_one_from_a_macro_is_found) {
    CUmodule module = loaded(compiled(
        "made.cu",
        "#if 0\n" WRITES(
            "1") "__device__ int unused;\n#endif\n"
                 "#define MAKE(n) extern \"C\" __global__ void made_##n(int *x) { *x = n; }\n"
                 "MAKE(7)\n",
        NULL));
    CUfunction function;
    REFUSES(CUDA_ERROR_NOT_FOUND, "no \"write\"", cuModuleGetFunction(&function, module, "write"));
    assert_int_equal(written_by(module, "made_7"), 7);
}

TEST(a_module_holds_what_the_compiler_found_however_it_was_declared) {
    CUmodule module = loaded(
        compiled("found.cu",
                 "#define VARIABLE(name) __device__ int made_##name = 4;\n"
                 "VARIABLE(count)\n"
                 "__shared__ int of_a_block;\n"
                 "extern \"C\" __device__ int twice(int x) { return 2 * x; }\n"
                 "#define MAKE(n) extern \"C\" __global__ void made_##n(int *x) { *x = "
                 "twice(made_count); }\n"
                 "MAKE(1) MAKE(2)\n"
                 "namespace inner { extern \"C\" __global__ void hidden() { of_a_block = 1; } }\n",
                 NULL));
    CUfunction function;
    CUdeviceptr address;
    size_t bytes;
    WORKS(cuModuleGetFunction(&function, module, "made_1"));
    WORKS(cuModuleGetGlobal(&address, &bytes, module, "made_count"));
    assert_int_equal(bytes, sizeof(int));
    WORKS(cuMemsetD32(address, 5, 1));
    REFUSES(CUDA_ERROR_NOT_FOUND, "\"twice\"", cuModuleGetFunction(&function, module, "twice"));
    REFUSES(CUDA_ERROR_NOT_FOUND, "\"made_count\"",
            cuModuleGetFunction(&function, module, "made_count"));
    REFUSES(CUDA_ERROR_NOT_FOUND, "\"made_2\"",
            cuModuleGetGlobal(&address, NULL, module, "made_2"));
    assert_int_equal(written_by(module, "made_2"), 10);
}

TEST(an_expression_may_name_a_variable) {
    nvrtcProgram program;
    char image[1024];
    const char *lowered;
    CUdeviceptr address;
    size_t bytes;
    WORKS(nvrtcCreateProgram(&program, "namespace n { template <int N> __constant__ char t[N]; }",
                             NULL, 0, NULL, NULL));
    WORKS(nvrtcAddNameExpression(program, "&n::t<7>"));
    WORKS(nvrtcCompileProgram(program, 0, NULL));
    WORKS(nvrtcGetLoweredName(program, "&n::t<7>", &lowered));
    WORKS(nvrtcGetPTX(program, image));
    CUmodule module = loaded(image);
    WORKS(cuModuleGetGlobal(&address, &bytes, module, lowered));
    assert_int_equal(bytes, 7);
    WORKS(cuModuleUnload(module));
    WORKS(nvrtcDestroyProgram(&program));
}
