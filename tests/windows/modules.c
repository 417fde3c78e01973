/* Kernels on the CPU, whose modules are DLLs. */
#include "windows/tests.h"

static const char source[] = "__global__ void reverse(double *x) {\n"
                             "    __shared__ double passed[256];\n"
                             "    double own = exp10(x[threadIdx.x]);\n"
                             "    passed[threadIdx.x] = x[threadIdx.x];\n"
                             "    __syncthreads();\n"
                             "    x[threadIdx.x] = own + passed[255 - threadIdx.x];\n"
                             "}\n";

static void use_once(aw_device *device, aw_stream *stream, double *x) {
    aw_module *module;
    aw_kernel *kernel;
    OK(aw_module_compile(
        device, AW_COMPILE_OPTIONS(.source = source, .kernels = AW_NAMES("reverse")), &module));
    OK(aw_module_kernel(module, "reverse", &kernel));
    for (int i = 0; i < 256; i++) x[i] = i % 2;
    OK(aw_launch(stream, kernel, AW_SHAPE(.grid = {1}, .block = {256}), AW_ARGS(x)));
    OK(aw_stream_wait(stream));
    for (int i = 0; i < 256; i++) assert_true(x[i] == (i % 2 ? 10 : 2));
    aw_module_destroy(module);
    OK(aw_device_wait(device));
}

static DWORD first_free_slot(void) {
    DWORD slot = TlsAlloc();
    TlsFree(slot);
    return slot;
}

static void refuse(void *unused, const char *name) { (void)unused, FAIL("%s is left", name); }

TEST(module_runs_and_leaves_no_file_or_thread_local_slot_behind) {
    const char *scratch = temporary_folder(), *before = os_environment("TMP");
    aw_device *device;
    aw_stream *stream;
    double *x;
    OK(aw_device_open("cpu", &device));
    OK(aw_stream_create(device, NULL, &stream));
    OK(aw_alloc(device, AW_MEMORY_MAPPED, 256 * sizeof *x, &x));
    os_environment_set("TMP", scratch);
    use_once(device, stream, x);
    DWORD slot = first_free_slot();
    for (int i = 0; i < 3; i++) use_once(device, stream, x);
    os_environment_set("TMP", before);
    assert_int_equal(first_free_slot(), slot);
    assert_int_equal(os_directory_list(scratch, refuse, NULL), 0);
}
