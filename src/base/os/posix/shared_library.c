/* Shared libraries on Linux. */
#include "base/os/os.h"
#include "base/os/posix/posix.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

void *os_library_open(const char *path) {
    return dlopen(path, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
}

void *os_library_if_loaded(const char *name) { return dlopen(name, RTLD_LAZY | RTLD_NOLOAD); }

const char *os_library_error(void) {
    const char *message = dlerror();
    return message ? message : "unknown error";
}

/* The loader's message starts with the file at fault, which may be a dependency. */
bool os_library_is_absent(const char *path, const char *error) {
    return !strncmp(error, path, strlen(path)) && strstr(error, "cannot open shared object");
}

void os_library_trust_folder(const char *folder UNUSED) {} /* their run paths do that */

void *os_library_symbol(void *library, const char *name) { return dlsym(library, name); }

bool os_library_path(void *library, char path[OS_PATH_MAX]) {
    struct link_map *map;
    if (dlinfo(library, RTLD_DI_LINKMAP, &map) != 0) return false;
    return snprintf(path, OS_PATH_MAX, "%s", map->l_name) < OS_PATH_MAX;
}

/* By the process's number: a debugger opens this path too, and under "self" would hang on a file of
 * its own. */
static void descriptor_path(int file, char path[DESCRIPTOR_PATH_MAX]) {
    char process[12] = "";
    bool is_known = readlink("/proc/self", process, sizeof process - 1) > 0;
    snprintf(path, DESCRIPTOR_PATH_MAX, "/proc/%s/fd/%d", is_known ? process : "self", file);
}

/* The loader knows a library by its path. So the descriptor in that path stays open while the
 * library is loaded, or the next image would be taken for this one. */
const char *os_image_load(const void *bytes, size_t size, os_image *image) {
    int error = posix_memory_file_create(bytes, size, &image->file);
    if (error) return os_error_text(error);
    char path[DESCRIPTOR_PATH_MAX];
    descriptor_path(image->file, path);
    image->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (image->library) return NULL;
    close(image->file);
    return os_library_error();
}

void os_image_unload(os_image image) {
    char path[DESCRIPTOR_PATH_MAX];
    descriptor_path(image.file, path);
    dlclose(image.library);
    if (!os_library_if_loaded(path)) close(image.file);
}
