/* Files and directories on POSIX. */
#include "base/os/os.h"
#include "base/os/posix/posix.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

int posix_write_all(int file, const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t written = write(file, bytes, size);
        if (written >= 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) { /* an inherited descriptor may be non-blocking */
            poll(&(struct pollfd){.fd = file, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

int posix_memory_file_create(const void *bytes, size_t size, int *file) {
    *file = memfd_create("anywarp", MFD_CLOEXEC);
    if (*file < 0) return errno;
    int error = posix_write_all(*file, bytes, size);
    if (error) close(*file);
    return error;
}

int os_file_stat(const char *path, os_file_status *status) {
    struct stat found;
    if (stat(path, &found) != 0) return errno;
    *status = (os_file_status){
        .size = (uint64_t)found.st_size,
        .modified = found.st_mtime,
        .is_directory = S_ISDIR(found.st_mode),
        .is_regular = S_ISREG(found.st_mode),
        .is_private = found.st_uid == geteuid() && !(found.st_mode & (S_IWGRP | S_IWOTH)),
    };
    return 0;
}

int os_file_open(const char *path, int *descriptor) {
    *descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return *descriptor < 0 ? errno : 0;
}

static int read_all(int file, size_t limit, char **bytes, size_t *size) {
    struct stat found;
    if (fstat(file, &found) != 0) return errno;
    if ((uint64_t)found.st_size > limit) return EFBIG;
    /* Pipes and the kernel's own files do not know their size. */
    for (size_t capacity = (size_t)found.st_size + 4096;; capacity *= 2) {
        char *grown = realloc(*bytes, capacity + 1);
        if (!grown) return ENOMEM;
        *bytes = grown;
        while (*size < capacity) {
            ssize_t count = read(file, grown + *size, capacity - *size);
            if (count < 0 && errno == EINTR) continue;
            if (count < 0) return errno;
            *size += (size_t)count;
            grown[*size] = '\0';
            if (*size > limit) return EFBIG;
            if (count == 0) return 0;
        }
    }
}

int os_file_read(const char *path, size_t limit, char **bytes, size_t *size) {
    *bytes = NULL;
    *size = 0;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return errno;
    int error = read_all(file, limit, bytes, size);
    close(file);
    if (error) {
        free(*bytes);
        *bytes = NULL;
    }
    return error;
}

int os_directory_list(const char *path, void (*visit)(void *context, const char *name),
                      void *context) {
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0) return errno;
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.') visit(context, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return 0;
}

int os_directory_create(const char *path) {
    char prefix[OS_PATH_MAX];
    if (snprintf(prefix, sizeof prefix, "%s/", path) >= OS_PATH_MAX) return ENAMETOOLONG;
    for (char *slash = strchr(prefix + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(prefix, 0700) != 0 && errno != EEXIST) return errno;
        *slash = '/';
    }
    return 0;
}

int os_directory_create_temporary(char path[OS_PATH_MAX]) {
    const char *parent = os_environment("TMPDIR");
    snprintf(path, OS_PATH_MAX, "%s/anywarp-XXXXXX", parent ? parent : "/tmp");
    return mkdtemp(path) ? 0 : errno;
}

static int remove_entry(const char *path, const struct stat *status UNUSED, int type UNUSED,
                        struct FTW *walk UNUSED) {
    remove(path);
    return 0;
}

void os_directory_remove(const char *path) { nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS); }

bool os_cache_directory(char path[OS_PATH_MAX]) {
    const char *cache = os_environment("XDG_CACHE_HOME"), *home = os_environment("HOME");
    if (cache) return snprintf(path, OS_PATH_MAX, "%s/anywarp", cache) < OS_PATH_MAX;
    return home && snprintf(path, OS_PATH_MAX, "%s/.cache/anywarp", home) < OS_PATH_MAX;
}

void os_each_match(const char *pattern, bool (*visit)(void *context, const char *path),
                   void *context) {
    glob_t matches;
    if (glob(pattern, 0, NULL, &matches) != 0) return;
    for (size_t i = 0; i < matches.gl_pathc; i++)
        if (!visit(context, matches.gl_pathv[i])) break;
    globfree(&matches);
}
