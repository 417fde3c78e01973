#include "linalg/check.h"

#include <inttypes.h>

aw_status check_size(const char *caller, const char *name, int64_t size) {
    if (size >= 0) return AW_OK;
    return invalid("%s: %s is %" PRId64 ", but cannot be negative", caller, name, size);
}

aw_status check_transpose(const char *caller, const char *name, aw_transpose letter,
                          bool *is_transposed) {
    int given = (int)letter;
    *is_transposed = given == 'T' || given == 't' || given == 'C' || given == 'c';
    if (*is_transposed || given == 'N' || given == 'n') return AW_OK;
    return invalid("%s: %s is %d, which is not one of the letters N, T and C", caller, name, given);
}

aw_status check_letter(const char *caller, const char *name, int given, const char *letters,
                       bool *is_second) {
    int capital = given >= 'a' ? given - 'a' + 'A' : given;
    *is_second = capital == letters[1];
    if (*is_second || capital == letters[0]) return AW_OK;
    return invalid("%s: %s is %d, which is neither the letter %c nor %c", caller, name, given,
                   letters[0], letters[1]);
}
