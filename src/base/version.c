#include "base/version.h"

#include <string.h>

#define QUOTE(major, minor, patch) #major "." #minor "." #patch
#define VERSION_TEXT(...) QUOTE(__VA_ARGS__)
const char *aw_version(void) {
    return VERSION_TEXT(AW_VERSION_MAJOR, AW_VERSION_MINOR, AW_VERSION_PATCH);
}

static bool all_zero(const unsigned char *bytes, size_t from, size_t to) {
    while (from < to && bytes[from] == 0) from++;
    return from >= to;
}

aw_status read_options(void *to, size_t size, const void *from, size_t first_size,
                       const char *caller) {
    memset(to, 0, size);
    if (!from) return AW_OK;
    size_t given = *(const size_t *)from;
    if (given == 0 && all_zero(from, 0, first_size)) return AW_OK;
    if (given < first_size || given > 4096)
        return invalid("%s: the options' struct_size is %zu; set it to their sizeof", caller,
                       given);
    if (!all_zero(from, size, given))
        return fail(AW_ERROR_VERSION, "%s: an option is set that anywarp %s does not have", caller,
                    aw_version());
    memcpy(to, from, MIN(given, size));
    return AW_OK;
}
