#include "output.h"

#include "program.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#include <io.h>
#include <windows.h>

/* Windows's stat does not tell files apart. */
static bool is_open_on(int descriptor, const char *path) {
    HANDLE named =
        CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, NULL);
    if (named == INVALID_HANDLE_VALUE) return false;
    BY_HANDLE_FILE_INFORMATION a, b;
    bool is_same = GetFileInformationByHandle(named, &a) &&
                   GetFileInformationByHandle((HANDLE)_get_osfhandle(descriptor), &b) &&
                   a.dwVolumeSerialNumber == b.dwVolumeSerialNumber &&
                   a.nFileIndexHigh == b.nFileIndexHigh && a.nFileIndexLow == b.nFileIndexLow;
    CloseHandle(named);
    return is_same;
}

static int inherited_descriptor(const char *path) {
    return is_open_on(STDOUT_FILENO, path) ? STDOUT_FILENO : -1;
}
#else
static bool is_open_on(int descriptor, const char *path) {
    struct stat a, b;
    return stat(path, &a) == 0 && fstat(descriptor, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* One that is open for writing on this file, as with `-o /dev/stdout >>log`, or else -1. */
static int inherited_descriptor(const char *path) {
    enum { MOST_DESCRIPTORS = 1024 };
    for (int descriptor = 0; descriptor < MOST_DESCRIPTORS; descriptor++)
        if (is_open_on(descriptor, path) && (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY)
            return descriptor;
    return -1;
}
#endif

static bool is_regular(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

void check_output(const char *path, const char *input) {
    if (!input || !is_regular(path)) return;
    bool is_piped = !strcmp(input, "-");
    if (!is_piped && !is_regular(input)) return; /* opening a pipe would use it up */
    int descriptor = is_piped ? STDIN_FILENO : open(input, O_RDONLY);
    if (descriptor < 0) return; /* reading it will say why */
    if (is_open_on(descriptor, path))
        quit(EXIT_BAD_INPUT, "%s is the input, and the output would replace it", path);
    if (!is_piped) close(descriptor);
}

FILE *open_output(const char *path) {
    fflush(stdout);
    /* Opening such a file afresh would empty it. */
    int inherited = inherited_descriptor(path), copy = inherited < 0 ? -1 : dup(inherited);
    FILE *file = inherited < 0 ? fopen(path, "w") : copy < 0 ? NULL : fdopen(copy, "w");
    if (!file) quit(EXIT_FAILURE, "cannot write %s: %s", path, strerror(errno));
    return file;
}

void close_output(FILE *file, const char *path) {
    if (ferror(file) || fclose(file))
        quit(EXIT_FAILURE, "cannot write %s: %s", path, strerror(errno));
    printf("wrote %s\n", path);
}
