/* Falling back on the vendor's routines where there is no compiler for ours. */
#include "hip/harness.h"

#include "runtime/runtime.h"

/* As another thread does when it misses the cache on a machine without a compiler. */
static void lose_the_compiler(void *device, aw_log_level level, const char *message) {
    (void)level;
    if (strstr(message, "from the cache") || strstr(message, "gemm.cu for"))
        ((aw_device *)device)->lacks_compiler = true;
}

HIP_TEST(batches_run_once_when_another_thread_finds_no_compiler) {
    aw_stream *stream = stream_on("hip:0");
    aw_device *device = aw_stream_device(stream);
    double *cells;
    OK(aw_alloc(device, AW_MEMORY_MAPPED, 6 * sizeof *cells, &cells));
    memcpy(cells, (double[]){2, 2, 3, 3, 100, 100}, 6 * sizeof *cells);
    aw_set_log(AW_LOG_DEBUG, lose_the_compiler, device);
    OK(aw_dgemm_strided(stream, AW_NO_TRANS, AW_NO_TRANS, 1, 1, 1, 1, cells, 1, 1, cells + 2, 1, 1,
                        1, cells + 4, 1, 1, 2));
    aw_set_log(AW_LOG_OFF, NULL, NULL);
    OK(aw_stream_wait(stream));
    assert_true(device->lacks_compiler);
    assert_true(cells[4] == 106 && cells[5] == 106);
    OK(aw_free(device, cells));
    aw_stream_destroy(stream);
}
