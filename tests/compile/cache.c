/* The disk cache, seen from whole processes. */
#include "support/process.h"

#include "base/library_names.h"
#include "compile/cache.h"
#include "compile/eviction.h"

#include <glob.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

static process start_square(const char *cache, const char *setting) {
    return process_start(AW_NAMES(BUILD_DIR "/bin/square"),
                         AW_NAMES(text_of("ANYWARP_CACHE_DIR=%s", cache), "ANYWARP_DEVICE=cpu",
                                  "ANYWARP_LOG=debug", setting));
}

/* Gives the log. */
static const char *run_square(const char *cache, const char *setting) {
    process square = start_square(cache, setting);
    process_finish(&square);
    EXITS(square, 0);
    return square.err;
}

static const char *only_entry(const char *cache) {
    glob_t found;
    assert_int_equal(glob(text_of("%s/*/*", cache), 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    const char *path = text_of("%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

static const char *folder_of(const char *path) {
    return text_of("%.*s", (int)(strrchr(path, '/') - path), path);
}

TEST(cache_is_private_and_needs_no_compiler) {
    const char *cache = temporary_folder();
    CONTAINS(run_square(cache, NULL), "compiled kernel.cu");
    CONTAINS(run_square(cache, "PATH=/nowhere"), "from the cache");
    struct stat status;
    assert_int_equal(stat(folder_of(only_entry(cache)), &status), 0);
    assert_int_equal(status.st_mode & 0777, 0700);
    CONTAINS(run_square(cache, "ANYWARP_CPU_WARP=64"), "compiled kernel.cu");
}

TEST(cache_miss_without_a_compiler_says_what_to_install) {
    process square = start_square(temporary_folder(), "PATH=/nowhere");
    process_finish(&square);
    EXITS(square, 1);
    CONTAINS(square.err, "Install g++");
}

TEST(cache_takes_32_cold_processes) {
    const char *cache = text_of("%s/not/made/yet", temporary_folder());
    const char *quickest = "ANYWARP_CXX=c++";
    process squares[32];
    for (size_t i = 0; i < COUNT_OF(squares); i++) squares[i] = start_square(cache, quickest);
    for (size_t i = 0; i < COUNT_OF(squares); i++) process_finish(&squares[i]);
    for (size_t i = 0; i < COUNT_OF(squares); i++) EXITS(squares[i], 0);
    only_entry(cache);
    CONTAINS(run_square(cache, quickest), "from the cache");
}

TEST(cache_entry_that_is_damaged_is_made_again) {
    const char *cache = temporary_folder();
    run_square(cache, NULL);
    const char *entry = only_entry(cache);
    const off_t lengths[] = {0, 20, 2000};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        assert_int_equal(truncate(entry, lengths[i]), 0);
        CONTAINS(run_square(cache, NULL), "ignoring");
    }
    FILE *file = fopen(entry, "r+");
    assert_non_null(file);
    assert_int_equal(fseek(file, 1000, SEEK_SET), 0);
    fputs("damage", file);
    fclose(file);
    CONTAINS(run_square(cache, NULL), "checksum");
    CONTAINS(run_square(cache, NULL), "from the cache");
}

TEST(cache_that_cannot_be_written_only_costs_time) {
    /* Permissions do not stop root, but these stop anyone. */
    const char *cache = temporary_folder(), *file = text_of("%s/file", temporary_folder());
    write_file(file, "");
    CONTAINS(run_square(file, NULL), "not using the kernel cache");
    run_square(cache, NULL);
    const char *entry = only_entry(cache);
    assert_int_equal(unlink(entry), 0);
    assert_int_equal(mkdir(entry, 0700), 0);
    CONTAINS(run_square(cache, NULL), "cannot write to the kernel cache");
}

TEST(cache_that_others_can_write_is_not_trusted) {
    const char *cache = temporary_folder();
    run_square(cache, NULL);
    assert_int_equal(chmod(folder_of(only_entry(cache)), 0777), 0);
    const char *log = run_square(cache, NULL);
    CONTAINS(log, "others can write");
    CONTAINS(log, "compiled kernel.cu");
}

TEST(cache_is_none_the_worse_for_a_process_killed_while_compiling) {
    const char *cache = temporary_folder(), *compiler = text_of("%s/c++", temporary_folder());
    write_file(compiler, "#!/bin/sh\n"
                         "c++ \"$@\" || exit\n"
                         "[ -e \"$0.ran\" ] || { touch \"$0.ran\"; kill -KILL $PPID; }\n");
    assert_int_equal(chmod(compiler, 0700), 0);
    const char *setting = text_of("ANYWARP_CXX=%s", compiler);
    process killed =
        process_run(AW_NAMES(BUILD_DIR "/bin/square"),
                    AW_NAMES(text_of("ANYWARP_CACHE_DIR=%s", cache), setting, "ANYWARP_DEVICE=cpu",
                             text_of("TMPDIR=%s", temporary_folder())));
    EXITS(killed, 128 + SIGKILL);
    CONTAINS(run_square(cache, setting), "compiled kernel.cu");
    only_entry(cache);
    CONTAINS(run_square(cache, setting), "from the cache");
}

static compile_target target_like(aw_backend backend, const char *arch, int lanes, int major) {
    return (compile_target){
        .backend = backend, .arch = arch, .warp_size = lanes, .runtime_major = major};
}

static const char *key_of(compile_target target, const aw_compile_options *given) {
    aw_compile_options options;
    cache_entry entry;
    OK(compile_options_read(given, &options));
    OK(cache_locate(&target, &options, &entry));
    assert_true(entry.is_usable);
    return text_of("%s", entry.path);
}

TEST(cache_key_changes_with_every_field) {
#define KEY(...) key_of(usual, AW_COMPILE_OPTIONS(__VA_ARGS__))
#define PLAIN .source = "a", .kernels = AW_NAMES("k")
    const compile_target usual = target_like(AW_BACKEND_HIP, "gfx942", 64, 6);
    const aw_compile_options *plain = AW_COMPILE_OPTIONS(PLAIN);
    const char *keys[] = {
        key_of(usual, plain),
        key_of(target_like(AW_BACKEND_CUDA, "gfx942", 64, 6), plain),
        key_of(target_like(AW_BACKEND_HIP, "gfx90a", 64, 6), plain),
        key_of(target_like(AW_BACKEND_HIP, "gfx942", 32, 6), plain),
        key_of(target_like(AW_BACKEND_HIP, "gfx942", 64, 7), plain),
        KEY(.source = "b", .kernels = AW_NAMES("k")),
        KEY(.source = "a", .kernels = AW_NAMES("kx")),
        KEY(.source = "a", .kernels = AW_NAMES("k", "x")),
        KEY(PLAIN, .globals = AW_NAMES("x")),
        KEY(PLAIN, .name = "x"),
        KEY(PLAIN, .flags = AW_COMPILE_FAST_MATH),
        KEY(PLAIN, .flags = AW_COMPILE_NO_FUSION),
        KEY(PLAIN, .defines = AW_NAMES("x")),
        KEY(PLAIN, .defines = AW_NAMES("x=2")),
        KEY(PLAIN, .defines = AW_NAMES("x", "x")),
        KEY(PLAIN, .headers = AW_HEADERS({"x", "y"})),
        KEY(PLAIN, .headers = AW_HEADERS({"y", "x"})),
        KEY(PLAIN, .headers = AW_HEADERS({"xy", ""})),
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        for (size_t j = 0; j < i; j++)
            if (!strcmp(keys[i], keys[j])) FAIL("keys %zu and %zu are the same", j, i);
    assert_string_equal(KEY(.source = text_of("a"), .kernels = AW_NAMES(text_of("k"))), keys[0]);
}

/* No compiler is loaded for a key, so any file can stand for one. */
static void check_key_follows(compile_target target, const char *const *files,
                              const char *variable) {
    const aw_compile_options *plain = AW_COMPILE_OPTIONS(PLAIN);
    target.runtime_folder = temporary_folder();
    for (; *files; files++) {
        const char *before = key_of(target, plain),
                   *path = text_of("%s/%s", target.runtime_folder, *files);
        write_file(path, "one release");
        const char *first = key_of(target, plain);
        assert_string_not_equal(first, before);
        assert_string_equal(key_of(target, plain), first);
        write_file(path, "a later release");
        assert_string_not_equal(key_of(target, plain), first);
    }
    aw_compile_options options;
    cache_entry entry;
    OK(compile_options_read(plain, &options));
    setenv(variable, "-include extra.h", 1);
    OK(cache_locate(&target, &options, &entry));
    unsetenv(variable);
    assert_false(entry.is_usable);
}

TEST(cache_key_follows_the_vendors_compilers) {
    check_key_follows(target_like(AW_BACKEND_CUDA, "sm_90", 32, 13), AW_NAMES(NVRTC_12, NVRTC_13),
                      "NVRTC_APPEND_FLAGS");
    check_key_follows(target_like(AW_BACKEND_HIP, "gfx942", 64, 6),
                      AW_NAMES(HIPRTC_6, "libamd_comgr.so.2"), "HIPRTC_COMPILE_OPTIONS_APPEND");
}

static void write_script(const char *path, const char *command) {
    write_file(path, text_of("#!/bin/sh\nexec %s \"$@\"\n", command));
    assert_int_equal(chmod(path, 0700), 0);
}

TEST(cache_follows_the_compiler_on_the_path) {
    const char *cache = temporary_folder(), *folder = temporary_folder();
    const char *script = text_of("%s/c++", folder),
               *path = text_of("PATH=%s:%s", folder, getenv("PATH"));
    run_square(cache, NULL);
    write_script(script, "g++ -DRELEASE=1");
    CONTAINS(run_square(cache, path), "compiled kernel.cu");
    CONTAINS(run_square(cache, path), "from the cache");
    write_script(script, "g++ -DRELEASE=2");
    CONTAINS(run_square(cache, path), "compiled kernel.cu");
    CONTAINS(run_square(cache, NULL), "from the cache");
    CONTAINS(run_square(cache, text_of("COMPILER_PATH=%s", folder)), "compiled kernel.cu");
}

TEST(cache_keeps_nothing_from_a_compiler_that_includes_a_file_of_its_own) {
    const char *cache = temporary_folder(), *folder = text_of("%s/a b", temporary_folder());
    const char *script = text_of("%s/c++", folder), *setting = text_of("ANYWARP_CXX=%s", script);
    write_file(text_of("%s/extra.h", folder), "");
    write_script(script, text_of("c++ -include '%s/extra.h'", folder));
    for (int round = 0; round < 2; round++)
        CONTAINS(run_square(cache, setting), "compiled kernel.cu");
    run_square(cache, text_of("TMPDIR=%s", folder));
    CONTAINS(run_square(cache, NULL), "from the cache");
}

enum { FILLER_BYTES = 100 << 10 };

static const char *add_filler(const char *folder, const char *name, time_t used) {
    const char *path = text_of("%s/%s", folder, name);
    write_file(path, text_of("%*s", FILLER_BYTES, ""));
    assert_int_equal(utime(path, &(struct utimbuf){used, used}), 0);
    return path;
}

static bool exists(const char *path) { return access(path, F_OK) == 0; }

TEST(cache_evicts_what_was_used_longest_ago) {
    const char *cache = temporary_folder();
    run_square(cache, NULL);
    const char *entry = only_entry(cache), *folder = folder_of(entry);
    assert_int_equal(utime(entry, &(struct utimbuf){1000, 1000}), 0);
    const char *users_own = add_filler(folder, "notes.awb", 2000),
               *abandoned = add_filler(folder, text_of("%032d-0.awb.7.partial", 1), 3000),
               *older = add_filler(folder, text_of("%032d.awb", 3), 4000),
               *newer = add_filler(folder, text_of("%032d-0.awb", 2), 5000);
    CONTAINS(run_square(cache, NULL), "from the cache");
    setenv("ANYWARP_CACHE_SIZE", "199k", 1);
    run_square(cache, "ANYWARP_CPU_WARP=64");
    unsetenv("ANYWARP_CACHE_SIZE");
    assert_true(exists(entry) && exists(newer) && exists(users_own));
    assert_false(exists(older) || exists(abandoned));
    CONTAINS(run_square(cache, "ANYWARP_CPU_WARP=64"), "from the cache");
}

TEST(cache_with_room_for_one_serves_processes_that_evict_each_other) {
    const char *cache = temporary_folder();
    run_square(cache, NULL);
    struct stat entry;
    assert_int_equal(stat(only_entry(cache), &entry), 0);
    setenv("ANYWARP_CACHE_SIZE", text_of("%lld", entry.st_size * 3ll / 2), 1);
    process squares[8];
    for (size_t i = 0; i < COUNT_OF(squares); i++)
        squares[i] = start_square(cache, i % 2 ? "ANYWARP_CPU_WARP=32" : "ANYWARP_CPU_WARP=64");
    unsetenv("ANYWARP_CACHE_SIZE");
    for (size_t i = 0; i < COUNT_OF(squares); i++) process_finish(&squares[i]);
    for (size_t i = 0; i < COUNT_OF(squares); i++) EXITS(squares[i], 0);
    glob_t found = {0};
    glob(text_of("%s/*/*", cache), 0, NULL, &found);
    assert_in_range(found.gl_pathc, 0, 1);
    globfree(&found);
}

TEST(cache_size_is_read_or_refused) {
    const struct {
        const char *text;
        uint64_t bytes;
    } sizes[] = {{"", 256 << 20},      {"0", 0},           {"1000", 1000},
                 {"2K", 2048},         {"3m", 3 << 20},    {"5G", 5ull << 30},
                 {"1.5G", 3 << 29},    {".5kb", 512},      {"7B", 7},
                 {"8GiB", 8ull << 30}, {"2.t", 2ull << 40}};
    uint64_t limit;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        setenv("ANYWARP_CACHE_SIZE", sizes[i].text, 1);
        OK(cache_limit(&limit));
        assert_int_equal(limit, sizes[i].bytes);
    }
    for (const char *const *text = AW_NAMES("-1", "G", ".", "1.5.2G", "1Gi", "1iB", "1GBB", "1e3",
                                            " 1", "99999999999G", "99999999999999999999");
         *text; text++) {
        setenv("ANYWARP_CACHE_SIZE", *text, 1);
        FAILS(AW_ERROR_INVALID_ARGUMENT, "ANYWARP_CACHE_SIZE is", cache_limit(&limit));
    }
    unsetenv("ANYWARP_CACHE_SIZE");
}

static int value_with(aw_stream *stream, const char *header) {
    aw_module *module;
    int *on_device, value;
    OK(aw_module_compile(aw_stream_device(stream),
                         AW_COMPILE_OPTIONS(.source = "#include \"a.h\"\n"
                                                      "template <class T> __global__ void k() {}",
                                            .kernels = AW_NAMES("k<int>"), .globals = AW_NAMES("x"),
                                            .headers = AW_HEADERS({"a.h", header})),
                         &module));
    OK(aw_module_global(module, "x", &on_device, NULL));
    OK(aw_copy(stream, &value, on_device, sizeof value));
    aw_module_destroy(module);
    return value;
}

static void count_hits(void *hits, aw_log_level level, const char *message) {
    (void)level;
    *(int *)hits += strstr(message, "from the cache") != NULL;
}

TEST(cache_follows_the_edit_of_a_header) {
    aw_device *device;
    aw_stream *stream;
    static int hits;
    OK(aw_device_open("cpu", &device));
    OK(aw_stream_create(device, NULL, &stream));
    assert_int_equal(value_with(stream, "__device__ int x = 1;"), 1);
    assert_int_equal(value_with(stream, "__device__ int x = 2;"), 2);
    aw_set_log(AW_LOG_DEBUG, count_hits, &hits);
    assert_int_equal(value_with(stream, "__device__ int x = 1;"), 1);
    aw_set_log(AW_LOG_OFF, NULL, NULL);
    assert_int_equal(hits, 1);
    aw_stream_destroy(stream);
    aw_device_close(device);
}
