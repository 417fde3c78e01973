/* Reading a program's headers from disk, as NVRTC does and anywarp does not. */
#include "stored_program.h"

#include "base/sources.h"

static bool holds_file(const char *folder, const char *name) {
    char path[OS_PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", *folder ? folder : ".", name) < OS_PATH_MAX &&
           os_file_identify(path, &(os_file_id){0});
}

/* The language has what kernels want from there, and those headers suit only their own vendor. */
static bool is_a_vendors_folder(const char *folder) {
    return holds_file(folder, "cuda_runtime.h") || holds_file(folder, "hip/hip_runtime.h");
}

/* Headers that were passed count as beside the source. */
static bool gather(const stored_program *given, sources *files, stored_program *whole) {
    const char *path = stored_program_first(given, SOURCE_NAME), *header;
    for (size_t at = 0; (header = stored_program_next(given, HEADER_NAME, &at));)
        strings_add(&files->passed, "%s", header);
    bool is_read = true;
    for (size_t i = 0; is_read && i < given->count; i++) {
        const char *item = given->items[i];
        buffer copy = {0};
        if (*item == SOURCE || *item == HEADER_TEXT) {
            buffer_append(&copy, item, 1);
            is_read = sources_follow(files, path, *item == SOURCE ? "" : given->items[i - 1] + 1,
                                     item + 1, &copy);
        } else {
            buffer_print(&copy, "%s", item);
        }
        strings_take(whole, &copy);
    }
    if (!is_read || !sources_read(files)) return false;
    for (size_t i = 0; i < files->texts.count; i++) {
        stored_program_add(whole, HEADER_NAME, files->names.items[i]);
        stored_program_add(whole, HEADER_TEXT, files->texts.items[i]);
    }
    return true;
}

cudaError_t stored_program_add_includes(stored_program *self, const strings *folders) {
    if (self->failed || folders->failed) return no_host_memory();
    sources files = {0};
    for (size_t i = 0; i < folders->count; i++)
        if (!is_a_vendors_folder(folders->items[i]))
            strings_add(&files.folders, "%s", folders->items[i]);
    stored_program given = *self;
    *self = (stored_program){0};
    cudaError_t error = cudaSuccess;
    if (!gather(&given, &files, self))
        error = refuse(cudaErrorInvalidValue, "%s", buffer_text(&files.problem));
    strings_free(&given);
    sources_free(&files);
    return !error && self->failed ? no_host_memory() : error;
}
