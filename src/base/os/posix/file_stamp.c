#include "base/os/file_stamp.h"

#include "base/os/os.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef void visitor(void *context, const char *path);

bool os_file_stamp(const char *path, os_stamp *stamp) {
    struct stat found;
    if (stat(path, &found) != 0 || !S_ISREG(found.st_mode)) return false;
    *stamp = (os_stamp){(uint64_t)found.st_size, (uint64_t)found.st_mtim.tv_sec * 1000000000 +
                                                     (uint64_t)found.st_mtim.tv_nsec};
    return true;
}

void os_file_touch(const char *path) { utimensat(AT_FDCWD, path, NULL, 0); }

/* Our own run path, LD_LIBRARY_PATH and the system's folders. */
static void visit_search_path(const char *name, visitor *visit, void *context) {
    static const char in_this_object;
    void *object;
    Dl_serinfo sizes;
    if (!dladdr1(&in_this_object, &(Dl_info){0}, &object, RTLD_DL_LINKMAP) ||
        dlinfo(object, RTLD_DI_SERINFOSIZE, &sizes) != 0)
        return;
    Dl_serinfo *search = malloc(sizes.dls_size + sizeof sizes);
    if (!search) return;
    *search = sizes;
    const Dl_serpath *folders = search->dls_serpath;
    unsigned count = dlinfo(object, RTLD_DI_SERINFO, search) == 0 ? search->dls_cnt : 0;
    for (unsigned i = 0; i < count; i++) {
        char path[OS_PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", folders[i].dls_name, name);
        visit(context, path);
    }
    free(search);
}

/* Every format of ldconfig's cache holds whole paths, each between two NULs. */
static void visit_loader_cache(const char *name, visitor *visit, void *context) {
    char *bytes, ending[OS_PATH_MAX];
    size_t size, length = (size_t)snprintf(ending, sizeof ending, "/%s", name) + 1;
    if (length > sizeof ending || os_file_read("/etc/ld.so.cache", 1 << 26, &bytes, &size)) return;
    for (const char *at = bytes; (at = memmem(at, size - (size_t)(at - bytes), ending, length));
         at += length) {
        const char *before = memrchr(bytes, '\0', (size_t)(at - bytes));
        if (before) visit(context, before + 1);
    }
    free(bytes);
}

void os_library_each_place(const char *name, visitor *visit, void *context) {
    if (strchr(name, '/')) {
        visit(context, name);
    } else {
        visit_search_path(name, visit, context);
        visit_loader_cache(name, visit, context);
    }
}
