/* The spelling of paths, on every system. */
#include "base/os/os.h"

#include <string.h>

static bool is_separator(char c) { return c && strchr(OS_FOLDER_SEPARATORS, c); }

const char *os_path_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !is_separator(name[-1])) name--;
    return name;
}

bool os_path_is_absolute(const char *path) {
    if (!OS_IS_WINDOWS) return is_separator(path[0]);
    /* C:\folder or \\server\share */
    if (path[0] && path[1] == ':') return is_separator(path[2]);
    return is_separator(path[0]) && is_separator(path[1]);
}
