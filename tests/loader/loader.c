/* Finding the vendors' runtimes, and telling why one cannot be used. */
#include "support/process.h"

#include "base/library.h"

#include <jansson.h>

#define DRIVERS BUILD_DIR "/tests/loader/"
#define LIB OS_CHOOSE("/lib", "/bin")

/* What `anywarp devices` says of a backend that is not available. */
static const char *reason_for(aw_backend backend, const char *setting) {
    process devices = process_run(AW_NAMES(BUILD_DIR "/bin/anywarp" EXE, "devices", "--json"),
                                  AW_NAMES("ANYWARP_LIBRARY_PATH", "ANYWARP_LOG=info", setting));
    EXITS(devices, 0);
    json_t *all = json_loads(devices.out, 0, NULL);
    const json_t *entry = json_array_get(json_object_get(all, "backends"), backend);
    bool is_available = json_is_true(json_object_get(entry, "available"));
    const char *reason = json_string_value(json_object_get(entry, "reason"));
    reason = text_of("%s\n%s", reason ? reason : "", devices.err);
    json_decref(all);
    if (is_available) skip_because("this machine has a real %s device", aw_backend_name(backend));
    return reason;
}

static const char *reason_with(aw_backend backend, const char *driver) {
    return reason_for(
        backend,
        text_of("ANYWARP_LIBRARY_PATH=/nowhere" OS_PATH_LIST_SEPARATOR DRIVERS "%s" LIB, driver));
}

TEST(an_old_runtime_is_called_old) {
    CONTAINS(reason_with(AW_BACKEND_CUDA, "cuda_old"), "too old: it is CUDA 11.8");
}

TEST(a_runtime_of_an_unknown_layout_is_refused) {
    CONTAINS(reason_with(AW_BACKEND_HIP, "hip_8"), "too new: it is HIP 8.0");
}

TEST(a_missing_symbol_is_named) {
    CONTAINS(reason_with(AW_BACKEND_CUDA, "cuda_partial"), "lacks the required symbol cuInit");
}

TEST(no_device_is_told_apart) {
    CONTAINS(reason_with(AW_BACKEND_CUDA, "cuda_empty"), "is installed but finds no device");
    CONTAINS(reason_with(AW_BACKEND_HIP, "hip_7"), "HIP 7.0");
}

TEST(an_absent_library_names_the_places_and_the_remedy) {
    const library_search search = {.title = "the absent one",
                                   .names = AW_NAMES("libabsent.so.2", "libabsent.so.1"),
                                   .roots = AW_NAMES("/opt/absent", "$ANYWARP_UNSET"),
                                   .remedy = "Install absent"};
    library found;
    FAILS(AW_ERROR_NO_LIBRARY, "libabsent.so.2 or libabsent.so.1", library_open(&search, &found));
    CONTAINS(aw_last_error(), "/opt/absent" OS_CHOOSE("/lib64", "/Library/bin") ". Install absent");
}

TEST(a_file_that_does_not_load_is_not_called_absent) {
    const char *root = temporary_folder();
    write_file(text_of("%s" LIB "/libbroken.so.1", root), "not a library");
    const library_search search = {
        .title = "it", .names = AW_NAMES("libbroken.so.1"), .roots = AW_NAMES(root), .remedy = ""};
    library found;
    FAILS(AW_ERROR_NO_LIBRARY, "is there but does not load", library_open(&search, &found));
}

TEST(an_install_prefix_is_searched) {
    /* Wine has none, and MinGW registers tests in reverse: the next has loaded one by now. */
    if (!OS_IS_WINDOWS && aw_backend_probe(AW_BACKEND_HIP) == AW_ERROR_NO_DEVICE)
        skip_because("this machine's own HIP would be found first");
    CONTAINS(reason_for(AW_BACKEND_HIP, "ROCM_PATH=" DRIVERS "hip_6"), "hip_6" LIB "/" HIP_6);
}

TEST(a_copy_that_the_process_has_loaded_comes_first) {
    assert_non_null(os_library_open(DRIVERS "hip_6" LIB "/" HIP_6));
    const library_search search = {
        .title = "HIP", .names = AW_NAMES(HIP_7, HIP_6), .beside = DRIVERS "hip_7" LIB};
    library found;
    OK(library_open(&search, &found));
    assert_null(strstr(found.path, "hip_7"));
}

#ifndef _WIN32
TEST(the_real_hip_has_every_symbol_and_no_device) {
    const char *root = os_environment("ANYWARP_TEST_HIP_ROOT");
    if (!root) skip_for_lack_of("ANYWARP_TEST_HIP_ROOT does not name an install of HIP");
    const char *reason = reason_for(AW_BACKEND_HIP, text_of("ANYWARP_LIBRARY_PATH=%s/lib", root));
    CONTAINS(reason, "is installed but finds no device");
    assert_null(strstr(reason, "lacks the"));
}

TEST(the_real_hip_5_is_too_old) {
    const char *reason = reason_for(AW_BACKEND_HIP, NULL);
    if (strstr(reason, "HIP runtime was not found"))
        skip_for_lack_of("Debian's package libamdhip64-5");
    if (!strstr(reason, "HIP 5.")) skip_because("this machine has a later HIP");
    CONTAINS(reason, "is too old: it is HIP 5.");
}
#endif
