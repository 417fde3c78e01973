#include "telemetry/sysfs.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static char *read_formatted(size_t *size, const char *format, va_list arguments) {
    enum { LARGEST_FILE = 1 << 20 };
    char path[OS_PATH_MAX], *bytes;
    size_t unwanted;
    if (vsnprintf(path, sizeof path, format, arguments) >= OS_PATH_MAX) return NULL;
    return os_file_read(path, LARGEST_FILE, &bytes, size ? size : &unwanted) ? NULL : bytes;
}

char *sysfs_read(size_t *size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *bytes = read_formatted(size, format, arguments);
    va_end(arguments);
    return bytes;
}

double sysfs_leading_number(const char *text) {
    if (!text) return NAN;
    char *end;
    long long number = strtoll(text, &end, 10);
    return end == text ? NAN : (double)number;
}

double sysfs_number(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = read_formatted(NULL, format, arguments);
    va_end(arguments);
    double number = sysfs_leading_number(text);
    free(text);
    return number;
}

double sysfs_link_width(const char *device, const char *which) {
    double lanes = sysfs_number("%s/%s_link_width", device, which);
    return lanes >= 1 && lanes <= 32 ? lanes : NAN;
}

void sysfs_each(const char *folder, const char *pattern, sysfs_visit *visit, void *context) {
    char whole[OS_PATH_MAX];
    if (snprintf(whole, sizeof whole, "%s/%s", folder, pattern) < OS_PATH_MAX)
        os_each_match(whole, visit, context);
}

typedef struct word_search {
    const char *word;
    char *path;
} word_search;

static bool skip_unless_word(void *context, const char *path) {
    word_search *search = context;
    char *text = sysfs_read(NULL, "%s", path);
    bool matches = text && !strncasecmp(text, search->word, strlen(search->word));
    free(text);
    if (matches) snprintf(search->path, OS_PATH_MAX, "%s", path);
    return !matches;
}

bool sysfs_find(const char *folder, const char *pattern, const char *word, size_t cut,
                char stem[OS_PATH_MAX]) {
    *stem = '\0';
    sysfs_each(folder, pattern, skip_unless_word, &(word_search){word, stem});
    if (*stem) stem[strlen(stem) - cut] = '\0';
    return *stem;
}
