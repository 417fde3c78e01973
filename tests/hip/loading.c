/* Installs of ROCm that are partial, old, or mixed. */
#include "hip/harness.h"
#include "hip/tour.h"

#include "base/os/os.h"

#include <elf.h>
#include <unistd.h>

/* On either device, since neither has everything. It prints what is unsupported on both, and why
 * anything else fails. */
static void check_what_is_lacking(const stop *stops) {
    const char *lacking = "";
    for (const stop *at = stops; at->name; at++) {
        bool is_usable = false;
        for (const char *const *id = AW_NAMES("hip:0", "hip:1"); *id && !is_usable; id++) {
            aw_status promised = tour_ask(at, *id), status = tour_visit(at, *id);
            if (status != AW_OK && status != AW_ERROR_UNSUPPORTED)
                FAIL("%s: %s: %s", at->name, aw_status_name(status), aw_last_error());
            if (at->question != NOTHING_TO_ASK) assert_int_equal(promised, status);
            is_usable = status == AW_OK;
        }
        if (!is_usable) lacking = text_of("%s%s%s", lacking, *lacking ? " " : "", at->name);
    }
    const char *expected = os_environment("HIP_TEST_LACKING");
    assert_string_equal(lacking, expected ? expected : "");
}

HIP_TEST(loading_a_whole_install_gives_every_feature) { check_what_is_lacking(tour); }
HIP_TEST(loading_a_whole_install_gives_every_routine) { check_what_is_lacking(dense_tour); }

static const char whole_tour[] = "loading_a_whole_install_gives_every_feature";
static const char every_routine[] = "loading_a_whole_install_gives_every_routine";

/* What goes with each symbol that anywarp can do without. Every other one is required. */
static const struct {
    const char *lacking, *symbols;
} optional[] = {
    {"", "hipDeviceGetUuid hipDeviceGetPCIBusId hipDeviceGetStreamPriorityRange "
         "hipGetDeviceProperties hipPointerGetAttributes hipStreamIsCapturing hipblasSetWorkspace"},
    {"occupancy", "hipModuleOccupancyMaxActiveBlocksPerMultiprocessor"},
    {"peers", "hipDeviceCanAccessPeer hipDeviceEnablePeerAccess"},
    {"managed", "hipMallocManaged"},
    {"host-functions", "hipLaunchHostFunc"},
    {"pools", "hipMemPoolCreate hipMemPoolDestroy hipMemPoolSetAttribute hipMemPoolGetAttribute "
              "hipMemPoolTrimTo hipMallocFromPoolAsync hipFreeAsync"},
    {"graphs", "hipStreamBeginCapture hipStreamEndCapture hipGraphDestroy hipGraphLaunch "
               "hipGraphInstantiateWithFlags hipGraphExecDestroy"},
    {"pitched textures", "hipDrvMemcpy3DAsync"},
    {"registration", "hipHostRegister hipHostUnregister hipHostGetDevicePointer"},
    {"textures", "hipArray3DCreate hipArrayDestroy hipTexObjectCreate hipTexObjectDestroy"},
    {"external-memory",
     "hipImportExternalMemory hipExternalMemoryGetMappedBuffer hipDestroyExternalMemory"},
    /* Only Windows has these to lose. */
    {"", "hipDestroyExternalSemaphore hipImportExternalSemaphore "
         "hipSignalExternalSemaphoresAsync hipWaitExternalSemaphoresAsync"},
    {"tf32", "hipblasSetMathMode"},
    {"fp16", "hipblasGemmEx_v2 hipblasGemmEx"},
    {"Ddot-async Sdot-async", "hipblasSetPointerMode"},
    {"Ddot Ddot-async", "hipblasDdot"},
    {"Sdot Sdot-async", "hipblasSdot"},
    {"Dsyrk Dpotrf", "hipblasDsyrk"},
    {"Ssyrk Spotrf", "hipblasSsyrk"},
    {"DgemmStridedBatched Dpotrf", "hipblasDgemmStridedBatched"},
    {"SgemmStridedBatched Spotrf", "hipblasSgemmStridedBatched"},
    /* Our own kernels do these. */
    {"", "hipblasDtrsv hipblasStrsv hipblasDtrsm hipblasStrsm hipblasDtrsmBatched "
         "hipblasStrsmBatched hipblasDnrm2 hipblasSnrm2 hipblasDnrm2_64 hipblasSnrm2_64"},
};

/* The stop of the dense tour that is named after this symbol, if any. */
static const char *routine_of(const char *symbol) {
    for (const stop *at = dense_tour; at->name; at++)
        if (!strcmp(symbol, text_of("hipblas%s", at->name))) return at->name;
    return NULL;
}

static const char *tour_that_needs(const char *symbol) {
    bool is_dense = routine_of(symbol) || strstr(symbol, "PointerMode");
    return is_dense ? every_routine : whole_tour;
}

static const char *lacking_without(const char *symbol, int major) {
    if (major == 6 && !strcmp(symbol, "hipblasGemmEx")) return ""; /* it must never be called */
    for (size_t i = 0; i < COUNT_OF(optional); i++)
        if (strstr(text_of(" %s ", optional[i].symbols), text_of(" %s ", symbol)))
            return optional[i].lacking;
    return routine_of(symbol);
}

static void check_without(const char *symbol, int major, const char *folder) {
    const char *path = text_of("ANYWARP_LIBRARY_PATH=%s:%s", folder, mocks_of(major));
    const char *lacking = lacking_without(symbol, major);
    /* Only a cache miss needs hipRTC. */
    const char *cache =
        strncmp(symbol, "hiprtc", 6) ? NULL : text_of("ANYWARP_CACHE_DIR=%s", folder);
    process run =
        run_body(major, tour_that_needs(symbol),
                 AW_NAMES(path, text_of("HIP_TEST_LACKING=%s", lacking ? lacking : ""), cache));
    if (run.exit_status != (lacking ? 0 : 1))
        FAIL("HIP %d without %s:\n%s%s", major, symbol, run.out, run.err);
    if (lacking) return;
    CONTAINS(run.err, aw_status_name(AW_ERROR_MISSING_SYMBOL));
    CONTAINS(run.err, text_of("lacks the required symbol %s\n", symbol));
}

/* Takes each export out of a copy of the library, by spoiling its name. */
static void check_without_each_symbol_of(const char *name, int major) {
    const char *folder = temporary_folder(),
               *file = text_of("lib%s.so.%d", name, version_of(name, major));
    char *bytes;
    size_t size, checked = 0;
    HIP_OK(os_file_read(text_of("%s/%s", mocks_of(major), file), SIZE_MAX, &bytes, &size));
    const Elf64_Shdr *sections = (void *)(bytes + ((Elf64_Ehdr *)bytes)->e_shoff),
                     *table = sections;
    while (table->sh_type != SHT_DYNSYM) table++;
    const Elf64_Sym *symbols = (void *)(bytes + table->sh_offset);
    for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++) {
        char *symbol = bytes + sections[table->sh_link].sh_offset + symbols[i].st_name;
        if (symbols[i].st_shndx == SHN_UNDEF) continue;
        if (strncmp(symbol, "hip", 3) != 0 || !strncmp(symbol, "hipMock", 7)) continue;
        *symbol = '_';
        HIP_OK(os_file_replace(text_of("%s/%s", folder, file), bytes, size, true));
        *symbol = 'h';
        check_without(symbol, major, folder);
        checked++;
    }
    free(bytes);
    assert_true(checked >= 7);
}

TEST(loading_without_each_symbol_in_turn) {
    for (int major = 6; major <= 7; major++) {
        check_without_each_symbol_of("amdhip64", major);
        check_without_each_symbol_of("hiprtc", major);
        check_without_each_symbol_of("hipblas", major);
    }
}

/* Or else the test above would pass it over. */
TEST(loading_finds_each_optional_symbol_in_one_release_at_least) {
    static const char words[] = "lacks the optional symbol";
    process six = run_body(6, whole_tour, AW_NAMES("ANYWARP_LOG=info"));
    process seven = run_body(7, whole_tour, AW_NAMES("ANYWARP_LOG=info"));
    CONTAINS(six.err, text_of("%s hipblasSetWorkspace", words));
    for (const char *at = six.err; (at = strstr(at, words)); at++) {
        const char *line = text_of("%.*s\n", (int)strcspn(at, "\n"), at);
        if (strstr(seven.err, line)) FAIL("each mock %s", line);
    }
}

static const char *const square[] = {BUILD_DIR "/bin/square", NULL};

/* A folder of links to some of the mocks, as a setting. */
static const char *install_of(const char *const *files) {
    const char *folder = temporary_folder();
    for (; *files; files++)
        HIP_OK(symlink(text_of(BUILD_DIR "/tests/hip_mock/%s", *files),
                       text_of("%s%s", folder, strchr(*files, '/'))));
    return text_of("ANYWARP_LIBRARY_PATH=%s", folder);
}

TEST(loading_an_old_or_empty_hip_never_falls_back_when_hip_is_named) {
    static const char *const cases[][2] = {
        {"HIP_MOCK_VERSION=50731921", "too old: it is HIP 5.7"},
        {"HIP_MOCK_VERSION=80000000", "too new: it is HIP 8.0"},
        {"HIP_MOCK_DEVICES=", "finds no device"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        process run = run_over_mocks(6, square, AW_NAMES("ANYWARP_DEVICE=hip", cases[i][0]));
        EXITS(run, 1);
        CONTAINS(run.err, cases[i][1]);
    }
}

TEST(loading_takes_every_library_from_one_release) {
    const char *both =
        install_of(AW_NAMES("6/libamdhip64.so.6", "6/libhiprtc.so.6", "6/libhipblas.so.2",
                            "7/libhiprtc.so.7", "7/libhipblas.so.3"));
    const char *cold = text_of("ANYWARP_CACHE_DIR=%s", temporary_folder());
    process run = run_body(6, whole_tour, AW_NAMES(both, cold, "ANYWARP_LOG=info"));
    EXITS(run, 0);
    CONTAINS(run.err, "libhipblas.so.2");

    both = text_of("ANYWARP_LIBRARY_PATH=%s:%s", mocks_of(6), mocks_of(7));
    run = run_body(6, whole_tour, AW_NAMES(both, "ANYWARP_LOG=info"));
    EXITS(run, 0);
    assert_null(strstr(run.err, mocks_of(7)));
}

static void use_all_but_hiprtc_and_hipblas(void) {
    for (const stop *at = tour; at->name; at++) {
        bool is_blas = at->question == ASK_FOR_FORMAT;
        if (is_blas || strstr("kernels occupancy textures", at->name))
            FAILS(AW_ERROR_NO_LIBRARY, is_blas ? "libhipblas.so.3" : "libhiprtc.so.7",
                  tour_visit(at, "hip:1"));
        else
            OK(tour_visit(at, "hip:1"));
    }
}

/* Runs a test's body over these files alone, with no kernel in the cache. */
static void run_body_over_only(const char *test, const char *const *files) {
    if (!access("/opt/rocm", F_OK)) skip_because("this machine's own ROCm would be found");
    process run =
        run_body(7, test,
                 AW_NAMES(install_of(files), "ROCM_PATH", "HIP_PATH", "CONDA_PREFIX",
                          "LD_LIBRARY_PATH", text_of("ANYWARP_CACHE_DIR=%s", temporary_folder())));
    EXITS(run, 0);
}

TEST(loading_the_runtime_alone_names_what_is_missing_when_it_is_needed) {
    if (body_major())
        use_all_but_hiprtc_and_hipblas();
    else
        run_body_over_only(__func__, AW_NAMES("7/libamdhip64.so.7"));
}

static void use_hipblas_alone(void) {
    for (const stop *at = dense_tour; at->name; at++) {
        if (strstr(at->name, "potrf") || strstr(at->name, "nrm2"))
            FAILS(AW_ERROR_NO_LIBRARY, "libhiprtc.so.7", tour_visit(at, "hip:1"));
        else
            OK(tour_visit(at, "hip:1"));
    }
}

TEST(loading_hipblas_alone_gives_it_the_small_matrices_too) {
    if (body_major())
        use_hipblas_alone();
    else
        run_body_over_only(__func__, AW_NAMES("7/libamdhip64.so.7", "7/libhipblas.so.3"));
}

TEST(loading_a_cached_kernel_needs_no_hiprtc) {
    const char *cache = text_of("ANYWARP_CACHE_DIR=%s", temporary_folder());
    process run = run_over_mocks(7, square, AW_NAMES("ANYWARP_DEVICE=hip", cache));
    EXITS(run, 0);
    run = run_over_mocks(7, square,
                         AW_NAMES("ANYWARP_DEVICE=hip", cache, "ANYWARP_LOG=debug",
                                  install_of(AW_NAMES("7/libamdhip64.so.7"))));
    EXITS(run, 0);
    CONTAINS(run.err, "from the cache");
}

/* A second copy would not know the program's stream, and the mock would end the process. */
HIP_TEST(loading_shares_the_runtime_that_the_program_has_loaded) {
    hipStream_t native;
    int *memory, found = 0;
    HIP_OK(HIP(hipStreamCreateWithPriority)(&native, hipStreamNonBlocking, 0));
    HIP_OK(HIP(hipMalloc)((void **)&memory, sizeof *memory));
    HIP_OK(HIP(hipMemsetD32Async)(memory, 77, 1, native));
    HIP_OK(setenv("ANYWARP_LIBRARY_PATH", mocks_of(body_major() == 6 ? 7 : 6), true));
    aw_device *device;
    aw_stream *stream;
    OK(aw_device_open("hip", &device));
    OK(aw_stream_wrap(device, native, &stream));
    OK(aw_copy(stream, &found, memory, sizeof found));
    assert_int_equal(found, 77);
    aw_stream_destroy(stream);
    aw_device_close(device);
    assert_int_equal(HIP(hipMockLiveObjects)(), 2);
}
