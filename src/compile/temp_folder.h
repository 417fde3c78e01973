/* A temporary folder in which a compiler runs as a program of its own. */
#ifndef COMPILE_TEMP_FOLDER_H
#define COMPILE_TEMP_FOLDER_H

#include "base/buffer.h"
#include "base/os/os.h"
#include "base/status.h"

typedef struct temp_folder {
    char path[OS_PATH_MAX];
} temp_folder;

aw_status temp_folder_open(temp_folder *self);
void temp_folder_close(const temp_folder *self); /* removes it all */

/* `name` may have folders in it. */
aw_status temp_folder_write(const temp_folder *self, const char *name, const void *bytes,
                            size_t size);
aw_status temp_folder_read(const temp_folder *self, const char *name, buffer *to);

/* As os_run. What the program prints is added to `log`. */
aw_status temp_folder_run(const temp_folder *self, const void *program, size_t size,
                          const char *const *arguments, buffer *log, os_exit *exit);

#endif
