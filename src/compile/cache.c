#include "compile/cache.h"

#include "base/os/file_stamp.h"
#include "compile/bundle.h"
#include "compile/compilers.h"
#include "compile/eviction.h"
#include "compile/translation.h"
#include "compile/wire.h"

#include <inttypes.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static bool find_folder(char folder[OS_PATH_MAX]) {
    const char *chosen = os_environment("ANYWARP_CACHE_DIR");
    char base[OS_PATH_MAX];
    if (!chosen && !os_cache_directory(base)) return false;
    /* A folder for each user lets a machine's users share one setting. */
    if (snprintf(folder, OS_PATH_MAX, "%s/kernels-%lu", chosen ? chosen : base, os_user_number()) >=
        OS_PATH_MAX)
        return false;
    os_file_status status;
    int error = os_file_stat(folder, &status);
    if (error && !(error = os_directory_create(folder))) error = os_file_stat(folder, &status);
    /* Whoever can write an entry can run code in this process. */
    if (!error && status.is_private) return true;
    log_message(AW_LOG_WARNING, "not using the kernel cache %s: %s", folder,
                error ? os_error_text(error) : "others can write to it");
    return false;
}

static bool flags_come_from_environment(const compiler_traits *compiler) {
    const char *const *name = compiler->flag_variables;
    while (*name && !os_environment(*name)) name++;
    if (*name) log_message(AW_LOG_WARNING, "not using the kernel cache, since %s is set", *name);
    return *name != NULL;
}

static void put_variable(buffer *to, const char *name) {
    const char *value = os_environment(name);
    wire_put_text(to, value ? value : "");
}

/* False if they may not be all that the compiler reads. */
static bool put_files(buffer *to, const compile_target *target, const aw_compile_options *options) {
    translation unit;
    if (translation_create(target, options, &unit) != AW_OK) return false;
    wire_put_strings(to, &unit.names);
    wire_put_strings(to, &unit.texts);
    translation_free(&unit);
    if (unit.may_read_disk)
        log_message(AW_LOG_WARNING,
                    "not using the kernel cache for %s, which may include a file from the disk",
                    options->name);
    return !unit.may_read_disk;
}

static void put_settings(buffer *to, const compile_target *target,
                         const aw_compile_options *options) {
    for (const char *const *name = options->kernels; *name; name++) wire_put_text(to, *name);
    wire_put_text(to, "");
    for (const char *const *name = options->globals; *name; name++) wire_put_text(to, *name);
    strings flags = {0};
    traits_of(target)->add_flags(target, options->flags, &flags);
    wire_put_strings(to, &flags);
    to->failed |= flags.failed;
    strings_free(&flags);
    buffer_print(to, " %s %s %d %d ", aw_version(), target->arch, target->runtime_major,
                 target->is_for_this_machine);
    if (target->backend != AW_BACKEND_CPU) return;
    /* Machines with different CPUs often share a home folder. */
    char features[512];
    os_cpu_features(features, sizeof features);
    wire_put_text(to, features);
    put_variable(to, "ANYWARP_CXX");
}

static bool hash_inputs(const compile_target *target, const aw_compile_options *options,
                        char key[CACHE_KEY_DIGITS + 1]) {
    buffer inputs = {0};
    bool is_whole = put_files(&inputs, target, options);
    put_settings(&inputs, target, options);
    XXH128_hash_t hash = XXH3_128bits(buffer_text(&inputs), inputs.size);
    snprintf(key, CACHE_KEY_DIGITS + 1, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    is_whole &= !inputs.failed;
    buffer_free(&inputs);
    return is_whole;
}

static bool find_path(const compile_target *target, const char *key, cache_entry *entry) {
    const compiler_traits *compiler = traits_of(target);
    buffer identity = {0};
    compiler->identify(target, &identity);
    bool is_absent = identity.size == 0;
    for (const char *const *name = compiler->part_variables; *name; name++)
        put_variable(&identity, *name);
    if (!is_absent || !cache_latest(entry->folder, key, entry->path, sizeof entry->path))
        snprintf(entry->path, sizeof entry->path, "%s/%s-%016" PRIx64 ".awb", entry->folder, key,
                 XXH3_64bits(buffer_text(&identity), identity.size));
    bool is_whole = !identity.failed;
    buffer_free(&identity);
    return is_whole;
}

aw_status cache_locate(const compile_target *target, const aw_compile_options *options,
                       cache_entry *entry) {
    char key[CACHE_KEY_DIGITS + 1];
    TRY(cache_limit(&entry->limit));
    entry->is_usable = entry->limit > 0 && !(options->flags & AW_COMPILE_NO_CACHE) &&
                       !flags_come_from_environment(traits_of(target)) &&
                       find_folder(entry->folder) && hash_inputs(target, options, key) &&
                       find_path(target, key, entry);
    return AW_OK;
}

bool cache_read(const cache_entry *entry, image *cached) {
    char *bytes;
    size_t size;
    os_file_status file;
    if (!entry->is_usable || os_file_stat(entry->path, &file) ||
        os_file_read(entry->path, file.size, &bytes, &size))
        return false;
    bundle opened;
    aw_status status = bundle_read(bytes, size, &opened);
    free(bytes);
    if (status != AW_OK) {
        log_message(AW_LOG_WARNING, "ignoring %s: %s", entry->path, aw_last_error());
        return false;
    }
    *cached = opened.images[0];
    opened.images[0] = (image){0};
    bundle_free(&opened);
    os_file_touch(entry->path);
    log_message(AW_LOG_DEBUG, "took a module from the cache: %s", entry->path);
    return true;
}

void cache_write(const cache_entry *entry, const image *compiled) {
    if (!entry->is_usable) return;
    if (compiled->has_hidden_inputs) {
        log_message(
            AW_LOG_WARNING,
            "not writing to the kernel cache, since the compiler included a file from the disk");
        return;
    }
    buffer bytes = {0};
    int error = 0;
    /* One that cannot stay must not push out the rest. */
    if (bundle_write(compiled, 1, &bytes) == AW_OK && bytes.size <= entry->limit)
        error = os_file_replace(entry->path, bytes.bytes, bytes.size, true);
    if (error)
        log_message(AW_LOG_WARNING, "cannot write to the kernel cache %s: %s", entry->folder,
                    os_error_text(error));
    buffer_free(&bytes);
    cache_evict(entry->folder, entry->limit);
}
