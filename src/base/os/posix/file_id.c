#include "base/os/file_id.h"

#include <sys/stat.h>

bool os_file_identify(const char *path, os_file_id *id) {
    struct stat found;
    if (stat(path, &found) != 0 || S_ISDIR(found.st_mode)) return false;
    *id = (os_file_id){found.st_dev, found.st_ino};
    return true;
}

bool os_folder_identify(const char *path, os_file_id *id) {
    struct stat found;
    if (stat(path, &found) != 0 || !S_ISDIR(found.st_mode)) return false;
    *id = (os_file_id){found.st_dev, found.st_ino};
    return true;
}

bool os_stream_identify(FILE *stream, os_file_id *id) {
    struct stat found;
    if (fstat(fileno(stream), &found) != 0 || !S_ISREG(found.st_mode)) return false;
    *id = (os_file_id){found.st_dev, found.st_ino};
    return true;
}
