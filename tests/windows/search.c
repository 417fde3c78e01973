/* Where DLLs and programs are looked for. tests/loader has what is the same as on Linux. */
#include "windows/tests.h"

#include "base/library.h"

#define DRIVER BUILD_DIR "/tests/loader/cuda_old/bin/nvcuda.dll"

static void enter(const char *folder) { assert_true(SetCurrentDirectoryW(to_utf16(folder))); }

static aw_status open_named(const char *name, const char *beside, library *found) {
    return library_open(
        &(library_search){.title = "it", .names = AW_NAMES(name), .beside = beside, .remedy = ""},
        found);
}

TEST(search_leaves_out_the_current_directory) {
    const char *folder = text_of("%s/" FOREIGN, temporary_folder()), *path = os_environment("PATH");
    copy_file(DRIVER, text_of("%s/planted.dll", folder));
    copy_file(ANYWARP, text_of("%s/planted.exe", folder));
    enter(folder);
    /* Windows's own search does find it. */
    assert_true(FreeLibrary(LoadLibraryW(L"planted.dll")));

    library found;
    char program[OS_PATH_MAX];
    os_environment_set("PATH", ".;;..\\" FOREIGN);
    FAILS(AW_ERROR_NO_LIBRARY, "was not found", open_named("planted.dll", NULL, &found));
    assert_false(os_find_program("planted", program));

    enter(BUILD_DIR);
    os_environment_set("PATH", text_of(".;\"%s\"", folder));
    OK(open_named("planted.dll", NULL, &found));
    assert_string_equal(found.path, text_of("%s/planted.dll", folder));
    assert_true(os_find_program("planted", program));
    os_environment_set("PATH", path);
}

TEST(search_for_what_a_dll_needs_leaves_it_out_too) {
    const char *blas = temporary_folder();
    copy_file(MOCKS "/6/hipblas.dll", text_of("%s/hipblas.dll", blas));
    enter(MOCKS "/6");
    library found;
    FAILS(AW_ERROR_NO_LIBRARY, "a DLL that it needs", open_named("hipblas.dll", blas, &found));
    enter(BUILD_DIR);
    copy_file(MOCKS "/6/amdhip64_6.dll", text_of("%s/amdhip64_6.dll", blas));
    OK(open_named("hipblas.dll", blas, &found));
}

/* That is how cuBLASLt is found, through cuBLAS. */
TEST(search_for_a_symbol_takes_in_what_a_dll_links_to) {
    void *blas = os_library_open(MOCKS "/7/libhipblas.dll"), *runtime = os_library_if_loaded(HIP_7);
    assert_true(blas && runtime);
    assert_null(GetProcAddress(blas, "hipSetDevice"));
    assert_non_null(os_library_symbol(blas, "hipSetDevice"));
    assert_ptr_equal(os_library_symbol(blas, "hipSetDevice"),
                     GetProcAddress(runtime, "hipSetDevice"));
    assert_null(os_library_symbol(runtime, "hipblasCreate"));
}

TEST(search_by_the_command_ignores_a_planted_driver) {
    enter(BUILD_DIR "/tests/loader/cuda_old/bin");
    process devices = process_run(AW_NAMES(ANYWARP, "devices"), NULL);
    enter(BUILD_DIR);
    EXITS(devices, 0);
    CONTAINS(devices.out, "no nvcuda.dll");
    CONTAINS(devices.out, "no amdhip64_7.dll or amdhip64_6.dll");
}

TEST(search_takes_the_latest_minor_version) {
    assert_true(name_matches(HIPRTC_7, "hiprtc07013.dll"));
    assert_false(name_matches(HIPRTC_7, "hiprtc-builtins0701.dll"));
    const char *folder = temporary_folder();
    for (const char *const *version = AW_NAMES("0702", "0715", "0800"); *version; version++)
        copy_file(DRIVER, text_of("%s/hiprtc%s.dll", folder, *version));
    library found;
    OK(open_named(HIPRTC_7, folder, &found));
    assert_string_equal(os_path_name(found.path), "hiprtc0715.dll");
    assert_true(library_find_loaded(AW_NAMES(HIPRTC_7), &found));
    assert_false(library_find_loaded(AW_NAMES(HIPRTC_6), &found));
}
