/* Writing whole files on POSIX. */
#include "base/os/file_id.h"
#include "base/os/os.h"
#include "base/os/posix/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { PARTIAL_PATH_MAX = OS_PATH_MAX + 64, MOST_LINKS = 40 };

typedef enum destination_kind {
    NEW_FILE,
    REGULAR_FILE,
    STREAM,        /* a device, a pipe, or the link of another process's descriptor */
    OWN_DESCRIPTOR /* opening its link afresh would give a second position in the file */
} destination_kind;

/* Where a path leads. */
typedef struct destination {
    destination_kind kind;
    char path[OS_PATH_MAX]; /* past all links but a descriptor's */
    struct stat status;     /* unless it is new */
    int descriptor;
} destination;

static void folder_of(const char *path, char folder[OS_PATH_MAX]) {
    snprintf(folder, OS_PATH_MAX, "%.*s.", (int)(os_path_name(path) - path), path);
}

static bool is_same_inode(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* A link in /proc leads to an open file. Its text is only what that file was once called. */
static bool is_descriptor_link(const char *link) {
    char folder[OS_PATH_MAX];
    folder_of(link, folder);
    struct statfs system;
    return statfs(folder, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

/* A shell's /proc/$$/fd/1 counts too, where this process has inherited it. */
static bool find_own_descriptor(destination *self) {
    char *end;
    self->descriptor = (int)strtol(os_path_name(self->path), &end, 10);
    struct stat own;
    return !*end && fstat(self->descriptor, &own) == 0 && is_same_inode(&own, &self->status);
}

static int find_destination(const char *path, destination *self) {
    if (!*path) return ENOENT;
    if (snprintf(self->path, OS_PATH_MAX, "%s", path) >= OS_PATH_MAX) return ENAMETOOLONG;
    /* The kernel goes first, since it refuses the links that strangers plant in shared folders. */
    if (stat(path, &self->status) != 0) {
        if (errno != ENOENT) return errno;
        self->kind = NEW_FILE;
    } else if (S_ISDIR(self->status.st_mode)) {
        return EISDIR;
    } else {
        self->kind = S_ISREG(self->status.st_mode) ? REGULAR_FILE : STREAM;
    }
    for (int links = 0; links <= MOST_LINKS; links++) {
        char target[OS_PATH_MAX];
        ssize_t length = readlink(self->path, target, sizeof target);
        if (length <= 0) return 0;
        if (self->kind != NEW_FILE && is_descriptor_link(self->path)) {
            self->kind = find_own_descriptor(self) ? OWN_DESCRIPTOR : STREAM;
            return 0;
        }
        ptrdiff_t kept = target[0] == '/' ? 0 : os_path_name(self->path) - self->path;
        if (kept + length >= OS_PATH_MAX) return ENAMETOOLONG;
        memcpy(self->path + kept, target, (size_t)length);
        self->path[kept + length] = '\0';
    }
    return ELOOP;
}

static int close_after(int error, int file) { return close(file) != 0 && !error ? errno : error; }

static int write_stream(const destination *to, const void *bytes, size_t size) {
    int append = S_ISREG(to->status.st_mode) ? O_APPEND : 0;
    int file = open(to->path, O_WRONLY | O_NOCTTY | O_CLOEXEC | append);
    return file < 0 ? errno : close_after(posix_write_all(file, bytes, size), file);
}

/* What goes past the old end is written first, so that a full disk leaves the old contents. */
static int overwrite(int file, const char *bytes, size_t size) {
    off_t old_size = lseek(file, 0, SEEK_END);
    if (old_size < 0) return errno;
    size_t overlap = (size_t)old_size < size ? (size_t)old_size : size;
    int error = posix_write_all(file, bytes + overlap, size - overlap);
    if (!error && fdatasync(file) != 0) error = errno;
    if (error) return ftruncate(file, old_size) == 0 ? error : errno;
    error = lseek(file, 0, SEEK_SET) < 0 ? errno : posix_write_all(file, bytes, overlap);
    if (!error && (ftruncate(file, (off_t)size) != 0 || fdatasync(file) != 0)) error = errno;
    return error;
}

static int write_in_place(const char *path, const void *bytes, size_t size) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    return file < 0 ? errno : close_after(overwrite(file, bytes, size), file);
}

static int create_partial(const char *path, mode_t mode, char partial[PARTIAL_PATH_MAX]) {
    enum { MOST_OF_NAME = 160 }; /* leaves room for the rest in a name of 255 bytes */
    /* Machines that share a disk can share a process number, so the time is in the name too. */
    static atomic_uint serial;
    snprintf(partial, PARTIAL_PATH_MAX, "%.*s.%d.%u.%.0f.partial",
             (int)(os_path_name(path) - path) + MOST_OF_NAME, path, (int)getpid(), serial++,
             os_seconds() * 1e9);
    return open(partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

/* Without its access control list, a mode can grant the group more than it had. */
static bool copy_permissions(const destination *from, int file) {
    static const char name[] = "system.posix_acl_access";
    char list[4096];
    ssize_t size = getxattr(from->path, name, list, sizeof list);
    if (size < 0 && errno == ERANGE) return false;
    if (size < 0) fremovexattr(file, name); /* one that the folder handed down */
    return fchown(file, from->status.st_uid, from->status.st_gid) == 0 &&
           (size < 0 || fsetxattr(file, name, list, (size_t)size, 0) == 0) &&
           fchmod(file, from->status.st_mode & ALLPERMS) == 0;
}

/* `old` is NULL unless there are permissions to keep. */
static int write_and_rename(const char *path, const destination *old, const void *bytes,
                            size_t size, bool is_private) {
    char partial[PARTIAL_PATH_MAX];
    int file = create_partial(path, is_private || old ? 0600 : 0666, partial);
    if (file < 0) return errno;
    int error = old && !copy_permissions(old, file) ? EPERM : posix_write_all(file, bytes, size);
    /* Private files are caches and scratch. A user's must survive the loss of power. */
    if (!error && !is_private && fdatasync(file) != 0) error = errno;
    error = close_after(error, file);
    if (!error && rename(partial, path) != 0) error = errno;
    if (error) unlink(partial);
    return error;
}

/* The folder is closed to us, the owner is another, or the file is mounted on its own. */
static bool forbids_new_file(int error) {
    return error == EACCES || error == EROFS || error == EPERM || error == EBUSY;
}

static int write_regular(const destination *to, const void *bytes, size_t size) {
    if (to->status.st_nlink > 1) return write_in_place(to->path, bytes, size);
    int error = write_and_rename(to->path, to, bytes, size, false);
    return forbids_new_file(error) ? write_in_place(to->path, bytes, size) : error;
}

int os_file_replace(const char *path, const void *bytes, size_t size, bool is_private) {
    if (is_private && !os_file_is_stream(path))
        return write_and_rename(path, NULL, bytes, size, true);
    destination to = {0};
    int error = find_destination(path, &to);
    if (error) return error;
    switch (to.kind) {
    case NEW_FILE: return write_and_rename(to.path, NULL, bytes, size, false);
    case REGULAR_FILE: return write_regular(&to, bytes, size);
    case STREAM: return write_stream(&to, bytes, size);
    default: return posix_write_all(to.descriptor, bytes, size);
    }
}

static int check_folder(const char *path) {
    char partial[PARTIAL_PATH_MAX];
    int file = create_partial(path, 0600, partial);
    if (file < 0) return errno;
    /* A full disk may still take an empty file. */
    int error = close_after(posix_write_all(file, "", 1), file);
    unlink(partial);
    return error;
}

int os_file_check_writable(const char *path) {
    destination to = {0};
    int error = find_destination(path, &to);
    if (error) return error;
    if (to.kind == NEW_FILE) return check_folder(to.path);
    if (to.kind == OWN_DESCRIPTOR)
        return (fcntl(to.descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY ? EBADF : 0;
    if (access(to.path, W_OK) != 0) return errno;
    if (to.kind == STREAM) return 0;
    error = check_folder(to.path);
    return forbids_new_file(error) ? 0 : error;
}

bool os_file_is_stream(const char *path) {
    destination to = {0};
    return find_destination(path, &to) == 0 && (to.kind == STREAM || to.kind == OWN_DESCRIPTOR);
}

/* A file that is still to be made is known by its folder and its name. */
static bool locate(const char *path, destination *to) {
    if (find_destination(path, to) != 0) return false;
    char folder[OS_PATH_MAX];
    folder_of(to->path, folder);
    return to->kind != NEW_FILE || stat(folder, &to->status) == 0;
}

bool os_is_same_destination(const char *a, const char *b) {
    destination first = {0}, second = {0};
    return locate(a, &first) && locate(b, &second) &&
           is_same_inode(&first.status, &second.status) &&
           (first.kind != NEW_FILE || !strcmp(os_path_name(first.path), os_path_name(second.path)));
}
