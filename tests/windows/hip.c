/* Over the mocks, in which a file mapping stands for what Vulkan would export. */
#include "windows/tests.h"

#include <anywarp/external.h>

#include "linalg/gpu/blas.h"
#include "runtime/runtime.h"

enum { BYTES = 65536 };

static aw_device *device;
static aw_stream *stream;

static void use(const char *id) {
    aw_stream_destroy(stream);
    aw_device_close(device);
    OK(aw_device_open(id, &device));
    OK(aw_stream_create(device, NULL, &stream));
}

static HANDLE export(volatile uint64_t **words) {
    HANDLE mapping = CreateFileMappingW(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0, BYTES, NULL);
    *words = MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, BYTES);
    assert_non_null(*words);
    return mapping;
}

#define IMPORT(...) \
    aw_external_memory_import(device, AW_EXTERNAL_MEMORY_OPTIONS(__VA_ARGS__), &memory)

TEST(hip_and_the_cpu_import_memory_by_its_handle) {
    for (const char *const *id = AW_NAMES("hip:0", "cpu"); *id; id++) {
        use(*id);
        volatile uint64_t *words;
        int handles = open_handles();
        HANDLE handle = export(&words);
        assert_int_equal(open_handles(), handles + 1);
        aw_external_memory *memory;
        FAILS(AW_ERROR_INVALID_ARGUMENT, "win32_handle", IMPORT(.fd = 1, .allocation_bytes = 8));
        assert_int_not_equal(IMPORT(.win32_handle = handle, .allocation_bytes = 2 * BYTES), AW_OK);
        OK(IMPORT(.win32_handle = handle, .allocation_bytes = BYTES, .offset = 80));
        assert_true(CloseHandle(handle));
        assert_int_equal(open_handles(), handles);

        uint64_t *imported = aw_external_memory_pointer(memory);
        words[10] = 42;
        OK(aw_copy(stream, imported + 1, imported, 8));
        assert_int_equal(words[11], 42);
        aw_external_memory_destroy(memory);
        FAILS(AW_ERROR_INVALID_ARGUMENT, "not an open handle",
              IMPORT(.win32_handle = INVALID_HANDLE_VALUE, .allocation_bytes = BYTES));
    }
}

static aw_semaphore *import_semaphore(aw_semaphore_kind kind, volatile uint64_t **state) {
    int handles = open_handles();
    HANDLE handle = export(state);
    aw_semaphore *semaphore;
    OK(aw_semaphore_import(device, AW_SEMAPHORE_OPTIONS(.win32_handle = handle, .kind = kind),
                           &semaphore));
    assert_true(CloseHandle(handle));
    assert_int_equal(open_handles(), handles);
    return semaphore;
}

TEST(hip_takes_turns_by_semaphores) {
    use("hip:0");
    volatile uint64_t *counter, *flag;
    aw_semaphore *timeline = import_semaphore(AW_SEMAPHORE_TIMELINE, &counter);
    aw_semaphore *binary = import_semaphore(AW_SEMAPHORE_BINARY, &flag);
    const uint64_t turn = (uint64_t)5 << 32;
    OK(aw_stream_wait_semaphore(stream, timeline, turn));
    OK(aw_semaphore_signal(timeline, stream, turn + 1));
    OK(aw_semaphore_signal(binary, stream, 0));
    bool is_done;
    OK(aw_stream_query(stream, &is_done));
    *counter = turn;
    OK(aw_stream_wait(stream));
    assert_false(is_done);
    assert_int_equal(*counter, turn + 1);
    assert_int_equal(*flag, 1);
    aw_semaphore_destroy(timeline);
    aw_semaphore_destroy(binary);
}

TEST(hip_blas_is_found_under_the_name_of_its_release) {
    use("hip:0");
    const blas_vendor *vendor;
    OK(blas_vendor_of(device->backend, &vendor));
    assert_non_null(vendor->api.gemm_ex);
    assert_non_null(os_library_if_loaded(device->backend->runtime_major == 7 ? "libhipblas.dll"
                                                                             : "hipblas.dll"));
}
