#include "runtime/matrix_argument.h"

#include "base/region.h"
#include "runtime/allocations.h"

#include <inttypes.h>

static bool is_untouched(const matrix_argument *matrix) {
    return matrix->is_unused || matrix->rows == 0 || matrix->columns == 0;
}

static size_t bytes_of(const matrix_argument *matrix, int64_t elements) {
    size_t bytes;
    return __builtin_mul_overflow(elements, matrix->element_bytes, &bytes) ? SIZE_MAX : bytes;
}

static region region_of(const matrix_argument *matrix) {
    return (region){matrix->start,
                    bytes_of(matrix, matrix->rows),
                    {(size_t)matrix->columns, bytes_of(matrix, matrix->leading)},
                    {(size_t)matrix->count, bytes_of(matrix, matrix->stride)}};
}

static matrix_argument list_of(const matrix_argument *matrix) {
    return array_argument(matrix->name, matrix->start, matrix->count, sizeof(void *));
}

static aw_status check_memory(const char *caller, const aw_stream *stream,
                              const matrix_argument *matrix) {
    const char *name = matrix->name;
    if ((uintptr_t)matrix->start % matrix->element_bytes)
        return invalid("%s: %s is not aligned to %zu bytes", caller, name, matrix->element_bytes);
    if (matrix->stride < 0)
        return invalid("%s: stride_%s is %" PRId64 ", so it runs backwards", caller, name,
                       matrix->stride);
    region whole = region_of(matrix), member = {whole.start, whole.width, .runs = whole.runs};
    if (region_extent(&member) == SIZE_MAX)
        return invalid("%s: %s is too large: %" PRId64 " columns, and ld%s is %" PRId64, caller,
                       name, matrix->columns, name, matrix->leading);
    size_t bytes = region_extent(&whole);
    if (bytes == SIZE_MAX)
        return invalid("%s: count x stride_%s is larger than any memory", caller, name);
    aw_status status = check_buffer(stream, matrix->start, bytes, name);
    return status == AW_OK ? AW_OK : fail(status, "%s: %s", caller, aw_last_error());
}

aw_status check_matrix(const char *caller, const aw_stream *stream, const matrix_argument *matrix) {
    if (matrix->leading < matrix->rows)
        return invalid("%s: ld%s is %" PRId64 ", but %s has %" PRId64 " rows", caller, matrix->name,
                       matrix->leading, matrix->name, matrix->rows);
    if (is_untouched(matrix)) return AW_OK;
    if (!matrix->is_listed) return check_memory(caller, stream, matrix);
    matrix_argument list = list_of(matrix);
    return check_memory(caller, stream, &list);
}

aw_status check_vector(const char *caller, const aw_stream *stream, matrix_argument *vector) {
    if (vector->leading == 0 || vector->leading == INT64_MIN)
        return invalid("%s: inc%s cannot be %" PRId64, caller, vector->name, vector->leading);
    if (vector->leading < 0) vector->leading = -vector->leading;
    return check_matrix(caller, stream, vector);
}

aw_status check_members_apart(const char *caller, const matrix_argument *output) {
    if (is_untouched(output) || output->is_listed) return AW_OK;
    region members = region_of(output);
    if (!region_slices_overlap(&members)) return AW_OK;
    return invalid("%s: stride_%s is %" PRId64 ", so the members overlap", caller, output->name,
                   output->stride);
}

/* The other triangle is not the routine's, so another operand may be kept there. */
static bool triangle_overlaps(const matrix_argument *triangle, const region *other) {
    bool is_lower = triangle->part == LOWER_TRIANGLE;
    region column = region_of(triangle);
    column.runs.count = 1;
    for (int64_t j = 0; j < triangle->columns; j++) {
        int64_t first = is_lower ? j + triangle->skips_diagonal : 0;
        int64_t end = is_lower ? triangle->rows : j + !triangle->skips_diagonal;
        column.start = (const void *)((uintptr_t)triangle->start +
                                      bytes_of(triangle, j * triangle->leading + first));
        column.width = bytes_of(triangle, end - first);
        if (regions_overlap(&column, other)) return true;
    }
    return false;
}

static bool elements_overlap(const matrix_argument *a, const matrix_argument *b) {
    region all_of_a = region_of(a), all_of_b = region_of(b);
    if (!regions_overlap(&all_of_a, &all_of_b)) return false;
    if (a->part != WHOLE_MATRIX) return triangle_overlaps(a, &all_of_b);
    return b->part == WHOLE_MATRIX || triangle_overlaps(b, &all_of_a);
}

static bool overlap(matrix_argument a, matrix_argument b) {
    if (!a.is_listed || !b.is_listed) {
        if (a.is_listed) a = list_of(&a);
        if (b.is_listed) b = list_of(&b);
        return elements_overlap(&a, &b);
    }
    /* The host cannot read the pointers, but one that is in both lists starts a member of each. */
    matrix_argument list_a = list_of(&a), list_b = list_of(&b);
    a.start = b.start;
    a.count = b.count = 1;
    return elements_overlap(&list_a, &list_b) && elements_overlap(&a, &b);
}

aw_status check_apart(const char *caller, const matrix_argument *output,
                      const matrix_argument *other) {
    if (is_untouched(output) || is_untouched(other) || !overlap(*output, *other)) return AW_OK;
    return invalid("%s: %s is written, so it must not overlap %s", caller, output->name,
                   other->name);
}
