/* Imports. Only the CPU can import a plain file; tests/vulkan has an exporter for GPUs. */
#include "conformance/conformance.h"

#include <anywarp/external.h>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { FILE_WORDS = 3000, FILE_BYTES = FILE_WORDS * 4 };

#define INVALID(words, call) FAILS(AW_ERROR_INVALID_ARGUMENT, words, call)
#define IMPORT(...) \
    aw_external_memory_import(device, AW_EXTERNAL_MEMORY_OPTIONS(__VA_ARGS__), &memory)

/* Each word holds its own index. */
static int numbered_file(void) {
    int fd = memfd_create("exported", MFD_CLOEXEC);
    int words[FILE_WORDS];
    for (int i = 0; i < FILE_WORDS; i++) words[i] = i;
    assert_int_equal(write(fd, words, sizeof words), sizeof words);
    return fd;
}

static int word_in(int fd, off_t index) {
    int word = -1;
    assert_int_equal(pread(fd, &word, sizeof word, 4 * index), sizeof word);
    return word;
}

static void need_file_imports(void) {
    if (info->backend != AW_BACKEND_CPU) skip_because("a GPU cannot import a plain file");
    OK(aw_device_supports(device, AW_FEATURE_EXTERNAL_MEMORY));
}

TEST(external_memory_is_shared_both_ways) {
    need_file_imports();
    aw_kernel *negate =
        kernel_of("__global__ void negate(int *x) { x[threadIdx.x] *= -1; }", "negate");
    int fd = numbered_file(), given = dup(fd);
    aw_external_memory *memory;
    OK(IMPORT(.fd = given, .allocation_bytes = FILE_BYTES, .offset = 4400, .bytes = 400,
              .flags = AW_EXTERNAL_DEDICATED));
    assert_int_equal(close(given), 0);
    assert_int_equal(pwrite(fd, &(int){42}, 4, 4404), 4);
    OK(aw_launch(stream, negate, AW_SHAPE(.grid = {1}, .block = {100}),
                 AW_ARGS(aw_external_memory_pointer(memory))));
    aw_external_memory_destroy(memory); /* the queued kernel still needs it */
    OK(aw_stream_wait(stream));
    assert_int_equal(word_in(fd, 1099), 1099);
    assert_int_equal(word_in(fd, 1100), -1100);
    assert_int_equal(word_in(fd, 1101), -42);
    assert_int_equal(word_in(fd, 1199), -1199);
    assert_int_equal(word_in(fd, 1200), 1200);
    close(fd);
}

TEST(external_memory_has_bounds_and_is_not_for_aw_free) {
    need_file_imports();
    int fd = numbered_file(), words[3];
    aw_external_memory *memory;
    OK(IMPORT(.fd = fd, .allocation_bytes = FILE_BYTES, .offset = FILE_BYTES - 8));
    void *pointer = aw_external_memory_pointer(memory);
    INVALID("has only 8", aw_copy(stream, words, pointer, 12));
    assert_int_equal(aw_free(device, pointer), AW_ERROR_INVALID_ARGUMENT);
    OK(aw_fill(stream, pointer, &(int){5}, 4, 1));
    OK(aw_copy(stream, words, pointer, 8));
    assert_memory_equal(words, ((int[]){5, FILE_WORDS - 1}), 8);
    aw_external_memory_destroy(memory);
    assert_int_equal(close(fd), 0);
}

TEST(external_memory_takes_options_that_end_before_the_win32_handle) {
    need_file_imports();
    int fd = numbered_file();
    aw_external_memory_options old = {.struct_size =
                                          offsetof(aw_external_memory_options, win32_handle),
                                      .fd = fd,
                                      .allocation_bytes = FILE_BYTES,
                                      .win32_handle = &old};
    aw_external_memory *memory;
    OK(aw_external_memory_import(device, &old, &memory));
    aw_external_memory_destroy(memory);
    assert_int_equal(close(fd), 0);
}

TEST(external_memory_refuses_unfit_files) {
    need_file_imports();
    int fd = numbered_file();
    aw_external_memory *memory;
    INVALID("has only 12000", IMPORT(.fd = fd, .allocation_bytes = FILE_BYTES + 1));
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    int read_only = open(path, O_RDONLY | O_CLOEXEC);
    FAILS(AW_ERROR_SYSTEM, "reading and writing",
          IMPORT(.fd = read_only, .allocation_bytes = FILE_BYTES));
    assert_int_equal(close(read_only), 0);
    assert_int_equal(close(fd), 0);
}

TEST(external_memory_refuses_bad_options) {
    NEEDS(aw_device_supports(device, AW_FEATURE_EXTERNAL_MEMORY));
    int fd = numbered_file();
    aw_external_memory *memory;
    INVALID("allocation_bytes", IMPORT(.fd = fd));
    INVALID("offset", IMPORT(.fd = fd, .allocation_bytes = 64, .offset = 64));
    INVALID("offset", IMPORT(.fd = fd, .allocation_bytes = 64, .offset = 1, .bytes = 64));
    INVALID("offset", IMPORT(.fd = fd, .allocation_bytes = 64, .offset = 2, .bytes = SIZE_MAX));
    INVALID("unknown flag", IMPORT(.fd = fd, .allocation_bytes = 64, .flags = 2));
    INVALID("not an open file descriptor", IMPORT(.fd = -1, .allocation_bytes = 64));
    INVALID("only on Windows", IMPORT(.fd = fd, .allocation_bytes = 64, .win32_handle = &fd));
    INVALID("options is NULL", aw_external_memory_import(device, NULL, &memory));
    assert_null(memory);
    assert_null(aw_external_memory_pointer(memory));
    assert_int_equal(close(fd), 0);
}

TEST(external_semaphores_refuse_bad_options_or_are_unsupported) {
    aw_semaphore *semaphore;
    const aw_semaphore_options *closed = AW_SEMAPHORE_OPTIONS(.fd = -1);
    if (aw_device_supports(device, AW_FEATURE_EXTERNAL_SEMAPHORES) == AW_OK) {
        INVALID("not an open file descriptor", aw_semaphore_import(device, closed, &semaphore));
        INVALID("kind 2", aw_semaphore_import(device, AW_SEMAPHORE_OPTIONS(.kind = 2), &semaphore));
    } else {
        FAILS(AW_ERROR_UNSUPPORTED, "semaphores", aw_semaphore_import(device, closed, &semaphore));
    }
    assert_null(semaphore);
    INVALID("semaphore is NULL", aw_semaphore_signal(NULL, stream, 0));
    INVALID("semaphore is NULL", aw_stream_wait_semaphore(stream, NULL, 0));
}
