/* Other processes read, write and evict meanwhile. A reader keeps a file that it has open, and a
 * file that is gone is only a miss, so nothing needs a lock. */
#include "compile/eviction.h"

#include "base/buffer.h"
#include "base/number.h"
#include "base/os/file_stamp.h"
#include "base/os/os.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_LIMIT = 256 << 20, NAME_CAPACITY = 128 };

aw_status cache_limit(uint64_t *limit) {
    const char *text = os_environment("ANYWARP_CACHE_SIZE");
    *limit = DEFAULT_LIMIT;
    if (!text || parse_size(text, limit)) return AW_OK;
    return invalid("ANYWARP_CACHE_SIZE is \"%s\", but must be a size such as 500M or 2G", text);
}

typedef struct cache_file {
    os_stamp stamp;
    char name[NAME_CAPACITY];
} cache_file;

typedef struct listing {
    const char *folder, *prefix;
    buffer files;
} listing;

/* What a killed writer left is named after its entry, so it counts and goes like one. */
static void add_file(void *context, const char *name) {
    listing *self = context;
    cache_file file;
    char path[OS_PATH_MAX + NAME_CAPACITY];
    if (strspn(name, "0123456789abcdef") != CACHE_KEY_DIGITS || !strstr(name, ".awb") ||
        strncmp(name, self->prefix, strlen(self->prefix)) != 0 ||
        snprintf(file.name, sizeof file.name, "%s", name) >= NAME_CAPACITY)
        return;
    snprintf(path, sizeof path, "%s/%s", self->folder, name);
    if (os_file_stamp(path, &file.stamp)) buffer_append(&self->files, &file, sizeof file);
}

static int latest_first(const void *a, const void *b) {
    uint64_t first = ((const cache_file *)a)->stamp.modified,
             second = ((const cache_file *)b)->stamp.modified;
    return (first < second) - (first > second);
}

/* The caller frees them. */
static cache_file *list_files(const char *folder, const char *prefix, size_t *count) {
    listing found = {.folder = folder, .prefix = prefix};
    os_directory_list(folder, add_file, &found);
    *count = found.files.size / sizeof(cache_file);
    if (*count) qsort(found.files.bytes, *count, sizeof(cache_file), latest_first);
    return (cache_file *)found.files.bytes;
}

void cache_evict(const char *folder, uint64_t limit) {
    size_t count;
    cache_file *files = list_files(folder, "", &count);
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += files[i].stamp.size;
        if (total <= limit) continue;
        char path[OS_PATH_MAX + NAME_CAPACITY];
        snprintf(path, sizeof path, "%s/%s", folder, files[i].name);
        os_directory_remove(path);
    }
    free(files);
}

bool cache_latest(const char *folder, const char *prefix, char *path, size_t capacity) {
    size_t count, i = 0;
    cache_file *files = list_files(folder, prefix, &count);
    while (i < count && strstr(files[i].name, ".partial")) i++;
    if (i < count) snprintf(path, capacity, "%s/%s", folder, files[i].name);
    free(files);
    return i < count;
}
