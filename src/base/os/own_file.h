#ifndef BASE_OS_OWN_FILE_H
#define BASE_OS_OWN_FILE_H

#include "base/os/os.h"

/* The real path of the shared library, or the program, that holds this code. Not on Windows. */
bool os_own_file(char path[OS_PATH_MAX]);

#endif
