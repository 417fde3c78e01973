/* Making a CSR matrix. Products trust its offsets and indices, so every one is checked here. */
#include "linalg/sparse.h"

#include "runtime/allocations.h"
#include "runtime/uses.h"

#include <inttypes.h>
#include <stdlib.h>

enum { INDICES_AT_A_TIME = 1 << 20 };

static const char caller[] = "aw_csr_create";

static aw_status check_count(const char *name, int64_t count, uint64_t flags) {
    TRY(check_size(caller, name, count));
    /* One more must fit too: there are rows + 1 offsets, and the last may be nonzeros + 1. */
    bool is_wide = flags & AW_CSR_WIDE_INDICES;
    if (count < (is_wide ? INT64_MAX : INT32_MAX)) return AW_OK;
    return invalid("%s: %s is %" PRId64 ", which is too large for indices of %d bits", caller, name,
                   count, is_wide ? 64 : 32);
}

static aw_status check_options(const aw_csr_options *given) {
    if (given->format != AW_FORMAT_FP64 && given->format != AW_FORMAT_FP32)
        return invalid("%s: format is %" PRId64 ", but must be AW_FORMAT_FP64 or AW_FORMAT_FP32",
                       caller, given->format);
    if (given->flags & ~(uint64_t)(AW_CSR_WIDE_INDICES | AW_CSR_ONE_BASED | AW_CSR_CHANGING))
        return invalid("%s: flags has unknown bits: %#" PRIx64, caller, given->flags);
    TRY(check_count("rows", given->rows, given->flags));
    TRY(check_count("columns", given->columns, given->flags));
    TRY(check_count("nonzeros", given->nonzeros, given->flags));
    /* Repeated indices could make it so, but cuSPARSE refuses that. */
    int64_t cells;
    if (!__builtin_mul_overflow(given->rows, given->columns, &cells) && given->nonzeros > cells)
        return invalid("%s: nonzeros is %" PRId64 ", which is more than rows x columns", caller,
                       given->nonzeros);
    return AW_OK;
}

static void list_arrays(const aw_csr *a, matrix_argument arrays[CSR_ARRAY_COUNT]) {
    arrays[0] = array_argument("values", a->values, a->nonzeros, value_size(a));
    arrays[1] = array_argument("row_offsets", a->row_offsets, a->rows + 1, index_size(a));
    arrays[2] = array_argument("column_indices", a->column_indices, a->nonzeros, index_size(a));
}

static bool is_allocated(const void *start) { return allocations_find(start, &(allocation){0}); }

typedef struct index_array {
    const char *name;
    const void *start;
    int64_t count, highest;
    bool is_offsets; /* which never fall, and run from the base to `highest` */
} index_array;

/* `piece` is host memory for INDICES_AT_A_TIME of them. */
static aw_status check_indices(aw_stream *stream, const aw_csr *a, index_array array, void *piece) {
    int64_t lowest = a->base;
    for (int64_t first = 0; first < array.count; first += INDICES_AT_A_TIME) {
        int64_t end = MIN(first + INDICES_AT_A_TIME, array.count);
        TRY(aw_copy(stream, piece, (const char *)array.start + (size_t)first * index_size(a),
                    (size_t)(end - first) * index_size(a)));
        for (int64_t i = first; i < end; i++) {
            int64_t value = index_at(a->is_wide, piece, i - first);
            int64_t highest = array.is_offsets && i == 0 ? a->base : array.highest;
            if (array.is_offsets && i == array.count - 1) lowest = array.highest;
            if (value < lowest || value > highest)
                return invalid("%s: %s[%" PRId64 "] is %" PRId64 ", but must be from %" PRId64
                               " to %" PRId64,
                               caller, array.name, i, value, lowest, highest);
            if (array.is_offsets) lowest = value;
        }
    }
    return AW_OK;
}

static aw_status check_arrays(aw_stream *stream, aw_csr *a) {
    matrix_argument whole[CSR_ARRAY_COUNT];
    list_arrays(a, whole);
    for (size_t i = 0; i < CSR_ARRAY_COUNT; i++) {
        TRY(check_matrix(caller, stream, &whole[i]));
        a->was_allocated[i] = is_allocated(whole[i].start);
    }
    if (a->is_changing) return AW_OK;
    const index_array arrays[] = {
        {"row_offsets", a->row_offsets, a->rows + 1, a->base + a->nonzeros, true},
        {"column_indices", a->column_indices, a->nonzeros, a->base + a->columns - 1, false},
    };
    void *piece = malloc(INDICES_AT_A_TIME * index_size(a));
    aw_status status = piece ? AW_OK : out_of_host_memory();
    for (size_t i = 0; i < COUNT_OF(arrays) && status == AW_OK; i++)
        status = check_indices(stream, a, arrays[i], piece);
    free(piece);
    return status;
}

aw_status aw_csr_create(aw_stream *stream, const aw_csr_options *options, aw_csr **matrix) {
    REQUIRE(matrix);
    *matrix = NULL;
    TRY(stream_ready(stream, __func__));
    REQUIRE(options);
    aw_csr_options given;
    TRY(READ_OPTIONS(&given, options, flags));
    TRY(check_options(&given));
    if (!(given.flags & AW_CSR_CHANGING)) TRY(refuse_capture(stream, __func__));

    aw_csr *made = malloc(sizeof *made);
    if (!made) return out_of_host_memory();
    *made = (aw_csr){.device = stream->device,
                     .rows = given.rows,
                     .columns = given.columns,
                     .nonzeros = given.nonzeros,
                     .base = given.flags & AW_CSR_ONE_BASED ? 1 : 0,
                     .row_offsets = given.row_offsets,
                     .column_indices = given.column_indices,
                     .values = given.values,
                     .is_double = given.format == AW_FORMAT_FP64,
                     .is_wide = given.flags & AW_CSR_WIDE_INDICES,
                     .is_changing = given.flags & AW_CSR_CHANGING,
                     .lock = OS_MUTEX_INIT};
    TRY_OR_UNDO(check_arrays(stream, made), free(made));
    device_retain(made->device);
    *matrix = made;
    return AW_OK;
}

aw_status csr_check_use(const char *user, const aw_stream *stream, const aw_csr *matrix,
                        const matrix_argument *output) {
    matrix_argument arrays[CSR_ARRAY_COUNT];
    list_arrays(matrix, arrays);
    for (size_t i = 0; i < CSR_ARRAY_COUNT; i++) {
        if (matrix->was_allocated[i] && !is_allocated(arrays[i].start))
            return invalid("%s: the matrix's %s have been freed", user, arrays[i].name);
        TRY(check_matrix(user, stream, &arrays[i]));
        TRY(check_apart(user, output, &arrays[i]));
    }
    return capture_uses(stream, matrix);
}

static void end_matrix(aw_device *device, void *context) {
    aw_csr *matrix = context;
    if (matrix->by_column) cpu_sparse_forget(matrix);
    if (matrix->plans) gpu_sparse_forget(matrix);
    free(matrix);
    aw_device_close(device);
}

void aw_csr_destroy(aw_csr *matrix) {
    if (!matrix || runtime_is_forked) return;
    end_graphs_using(matrix, "a CSR matrix that was destroyed");
    device_after_work(matrix->device, end_matrix, matrix);
}
