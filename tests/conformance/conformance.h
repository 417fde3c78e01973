/* The suite that says how every backend behaves. Each TEST runs once on each device, through the
 * public API alone. A test's name starts with its subject: memory_, kernel_, gemm_. */
#ifndef TESTS_CONFORMANCE_H
#define TESTS_CONFORMANCE_H

#include "support/check.h"

/* Open during each test. */
extern aw_device *device;
extern const aw_device_info *info;
extern aw_stream *stream;

/* Skips the test, giving the library's reason, unless the call succeeds. */
#define NEEDS(call)                                               \
    do {                                                          \
        if ((call) != AW_OK) skip_because("%s", aw_last_error()); \
    } while (0)

/* For what may disturb others on a shared GPU, such as managed memory or a fault. */
void needs_exclusive_use(const char *why);

/* Whether the tests' interpreter of AMD's machine code runs the kernels. It is so slow that tests
 * take smaller problems there, and one that is large by its nature says why and is skipped. */
bool is_interpreted(void);
void needs_speed(const char *why);

/* What these give lasts until the test ends. Host memory starts as zeros. */
void *host_memory(size_t bytes);
unsigned char *random_bytes(size_t count, uint64_t seed);
void *memory_of_kind(aw_memory_kind kind, size_t bytes);
void *upload(const void *from, size_t bytes);
void *download(const void *from, size_t bytes);
aw_module *module_of(const aw_compile_options *options);
aw_kernel *kernel_in(aw_module *module, const char *name);
aw_kernel *kernel_of(const char *source, const char *name);

/* Keeps a stream from getting on with its work until release_streams. */
void hold_stream(aw_stream *held);
void release_streams(void);

#endif
