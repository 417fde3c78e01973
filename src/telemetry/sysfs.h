/* Reading the kernel's small files. A file's path is given as for printf. */
#ifndef TELEMETRY_SYSFS_H
#define TELEMETRY_SYSFS_H

#include "base/common.h"
#include "base/os/os.h"

/* The caller frees it. NULL if the file cannot be read. `size` may be NULL. */
char *sysfs_read(size_t *size, const char *format, ...) PRINTF_LIKE(2);

/* The integer that the file starts with, or NaN. */
double sysfs_number(const char *format, ...) PRINTF_LIKE(1);

/* The integer that the text starts with, or NaN. The text may be NULL. */
double sysfs_leading_number(const char *text);

/* The lanes of a PCI device's link, or NaN. `which` is "current", "max" or, for the port that the
 * device is plugged into, "../max". */
double sysfs_link_width(const char *device, const char *which);

typedef bool sysfs_visit(void *context, const char *path);

/* os_each_match, for a pattern below a folder. */
void sysfs_each(const char *folder, const char *pattern, sysfs_visit *visit, void *context);

/* Finds the first matching file whose text starts with `word`, in either case, and gives its path
 * without the last `cut` characters: the stem that it shares with the files beside it. */
bool sysfs_find(const char *folder, const char *pattern, const char *word, size_t cut,
                char stem[OS_PATH_MAX]);

#endif
