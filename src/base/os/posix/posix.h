/* Shared by the POSIX implementation files. */
#ifndef BASE_OS_POSIX_POSIX_H
#define BASE_OS_POSIX_POSIX_H

#include <stddef.h>

enum { DESCRIPTOR_PATH_MAX = 48 };

int posix_write_all(int file, const char *bytes, size_t size);

/* A file that lives in memory, so that a full, read-only or noexec disk does not matter. */
int posix_memory_file_create(const void *bytes, size_t size, int *file);

#endif
