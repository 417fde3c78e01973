#include "base/os/own_file.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>

bool os_own_file(char path[OS_PATH_MAX]) {
    static const char marker = 0;
    Dl_info info;
    struct link_map *map;
    bool is_library = dladdr1(&marker, &info, (void **)&map, RTLD_DL_LINKMAP) && *map->l_name;
    return realpath(is_library ? map->l_name : "/proc/self/exe", path) != NULL;
}
