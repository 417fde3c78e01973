/* Computes y += a x in device memory. docs/start/first-kernel.md explains each step. */
#include <anywarp/anywarp.h>
#include <stdio.h>
#include <stdlib.h>

static const char source[] = "__global__ void axpy(int n, float a, const float *x, float *y) {\n"
                             "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                             "    if (i < n) y[i] += a * x[i];\n"
                             "}\n";

static void check(aw_status status) {
    if (status == AW_OK) return;
    fprintf(stderr, "%s\n", aw_last_error());
    exit(EXIT_FAILURE);
}

int main(void) {
    aw_device *device;
    aw_stream *stream;
    check(aw_device_open(NULL, &device));
    check(aw_stream_create(device, NULL, &stream));
    printf("running on %s\n", aw_device_describe(device)->name);

    aw_module *module;
    aw_kernel *axpy;
    check(aw_module_compile(
        device, AW_COMPILE_OPTIONS(.source = source, .kernels = AW_NAMES("axpy")), &module));
    check(aw_module_kernel(module, "axpy", &axpy));

    int n = 4;
    float x[] = {1, 2, 3, 4}, y[] = {10, 20, 30, 40};
    float *device_x, *device_y;
    check(aw_alloc(device, AW_MEMORY_DEVICE, sizeof x, &device_x));
    check(aw_alloc(device, AW_MEMORY_DEVICE, sizeof y, &device_y));
    check(aw_copy(stream, device_x, x, sizeof x));
    check(aw_copy(stream, device_y, y, sizeof y));

    const aw_shape *shape = AW_SHAPE(.grid = {1}, .block = {256});
    check(aw_launch(stream, axpy, shape, AW_ARGS(n, 2.0f, device_x, device_y)));
    check(aw_copy(stream, y, device_y, sizeof y));
    printf("y = %g %g %g %g\n", y[0], y[1], y[2], y[3]);

    /* Two mistakes, on purpose: an int for a float, and a copy past the end. */
    if (aw_launch(stream, axpy, shape, AW_ARGS(n, 2, device_x, device_y)) != AW_OK)
        puts(aw_last_error());
    if (aw_copy(stream, device_y + 1, y, sizeof y) != AW_OK) puts(aw_last_error());

    check(aw_free(device, device_x));
    check(aw_free(device, device_y));
    aw_module_destroy(module);
    aw_stream_destroy(stream);
    aw_device_close(device);
}
