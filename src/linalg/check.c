#include "linalg/check.h"

#include "runtime/allocations.h"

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

/* From the first element to the end of the last: the last column has no padding. */
static bool find_extent(const matrix_argument *matrix, size_t *bytes) {
    return !__builtin_mul_overflow(matrix->columns - 1, matrix->leading, bytes) &&
           !__builtin_add_overflow(*bytes, matrix->rows, bytes) &&
           !__builtin_mul_overflow(*bytes, matrix->element_bytes, bytes);
}

static aw_status check_extent(const char *caller, const char *name, const void *start,
                              size_t bytes) {
    allocation holder;
    aw_status status = locate_range(start, bytes, name, &holder);
    return status == AW_OK ? AW_OK : fail(status, "%s: %s", caller, aw_last_error());
}

aw_status check_matrix(const char *caller, const matrix_argument *matrix) {
    const char *name = matrix->name;
    if (matrix->leading < matrix->rows)
        return invalid("%s: ld%s is %" PRId64 ", but %s has %" PRId64 " rows", caller, name,
                       matrix->leading, name, matrix->rows);
    if (matrix->is_unused || matrix->rows == 0 || matrix->columns == 0) return AW_OK;
    if ((uintptr_t)matrix->start % matrix->element_bytes)
        return invalid("%s: %s is not aligned to %zu bytes", caller, name, matrix->element_bytes);
    size_t bytes;
    if (!find_extent(matrix, &bytes))
        return invalid("%s: %s is too large: %" PRId64 " columns, and ld%s is %" PRId64, caller,
                       name, matrix->columns, name, matrix->leading);
    return check_extent(caller, name, matrix->start, bytes);
}

aw_status check_vector(const char *caller, matrix_argument vector) {
    if (vector.leading == 0 || vector.leading == INT64_MIN)
        return invalid("%s: inc%s cannot be %" PRId64, caller, vector.name, vector.leading);
    if (vector.leading < 0) vector.leading = -vector.leading;
    return check_matrix(caller, &vector);
}

/* Members may be interleaved, each in the padding of the one before. */
static bool overlaps_next(const matrix_argument *member, int64_t stride) {
    int64_t column = stride / member->leading, row = stride % member->leading;
    return (column < member->columns && row < member->rows) ||
           (column < member->columns - 1 && member->leading - row < member->rows);
}

aw_status check_batch(const char *caller, matrix_argument first, const batch *members,
                      int64_t count, bool is_written) {
    const char *name = first.name;
    bool is_unused = first.is_unused || !first.rows || !first.columns;
    first.is_unused |= members->members != NULL;
    TRY(check_matrix(caller, &first));
    if (is_unused) return AW_OK;
    if (members->members)
        return check_matrix(caller, &(matrix_argument){name, members->members, count, 1, count,
                                                       sizeof(void *), false});
    if (members->stride < 0 || (is_written && count > 1 && overlaps_next(&first, members->stride)))
        return invalid("%s: stride_%s is %" PRId64 ", so %s", caller, name, members->stride,
                       members->stride < 0 ? "it runs backwards" : "the members overlap");
    size_t member_bytes = 0, bytes;
    find_extent(&first, &member_bytes);
    if (__builtin_mul_overflow(count - 1, members->stride, &bytes) ||
        __builtin_mul_overflow(bytes, first.element_bytes, &bytes) ||
        __builtin_add_overflow(bytes, member_bytes, &bytes))
        return invalid("%s: count x stride_%s is larger than any memory", caller, name);
    return check_extent(caller, name, first.start, bytes);
}
