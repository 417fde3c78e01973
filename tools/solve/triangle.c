/* From the entries of a file to the lower triangle of the symmetric matrix that they mean. */
#include "solve/lines.h"
#include "solve/system.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* How far (i, j) and (j, i) may differ, as a fraction of sqrt(a_ii a_jj), which bounds them
 * unless the matrix is indefinite. */
static const double double_tolerance = 1e-12, float_tolerance = 4e-6;

#define not_spd(file, line, ...) \
    fail_on_line(AW_ERROR_NOT_POSITIVE_DEFINITE, (file)->name, line, __VA_ARGS__)

/* All that a file lists for one element, [0], and for its mirror above the diagonal, [1]. */
typedef struct element {
    int32_t row, column;
    double sums[2];
    int64_t lines[2]; /* of the first entry, or 0 */
} element;

typedef struct assembly {
    const market *file;
    bool is_indefinite;
    int32_t *order, *spare; /* of the entries */
    double *diagonal;
    bool is_listed[2];        /* anything but zeros below the diagonal, and above it */
    element mirrored, single; /* the first of each kind off the diagonal */
    int64_t averaged;
} assembly;

static int32_t lower_row(const market_entry *entry) { return MAX(entry->row, entry->column); }
static int32_t lower_column(const market_entry *entry) { return MIN(entry->row, entry->column); }

static aw_status refuse_missing_diagonal(const market *file, int32_t row) {
    return fail(AW_ERROR_NOT_POSITIVE_DEFINITE,
                "%s is not positive definite: row %d has nothing on the diagonal" TRY_SYMMETRIC,
                file->name, row + 1);
}

static bool leaves_a_row_empty(const market *file) { return 2LL * file->count < file->rows; }

/* With fewer entries than rows some row is bare, and memory for each row must not be taken. */
static aw_status refuse_too_few_entries(const market *file) {
    bool *is_filled = calloc((size_t)file->count + 1, sizeof *is_filled);
    if (!is_filled) return out_of_host_memory();
    for (int32_t i = 0; i < file->count; i++) {
        const market_entry *entry = &file->entries[i];
        if (entry->row == entry->column && entry->row < file->count) is_filled[entry->row] = true;
    }
    int32_t row = 0;
    while (is_filled[row]) row++;
    free(is_filled);
    return not_spd(file, file->size_line,
                   "the matrix is not positive definite: it has %d rows but only %d entries, and "
                   "row %d has nothing on the diagonal%s",
                   file->rows, file->count, row + 1, leaves_a_row_empty(file) ? "" : TRY_SYMMETRIC);
}

/* A stable counting sort. `places` has an element for each row, and one more. */
static void sort_by(const market *file, int32_t (*key)(const market_entry *), int32_t *places,
                    const int32_t *from, int32_t *to) {
    for (int64_t i = 0; i <= file->rows; i++) places[i] = 0;
    for (int32_t i = 0; i < file->count; i++) places[key(&file->entries[i]) + 1]++;
    for (int32_t i = 0; i < file->rows; i++) places[i + 1] += places[i];
    for (int32_t i = 0; i < file->count; i++) to[places[key(&file->entries[from[i]])]++] = from[i];
}

static void survey(assembly *self) {
    for (int32_t i = 0; i < self->file->count; i++) {
        const market_entry *entry = &self->file->entries[i];
        self->order[i] = i;
        if (entry->row == entry->column)
            self->diagonal[entry->row] += entry->value;
        else if (entry->value != 0)
            self->is_listed[entry->row < entry->column] = true;
    }
}

/* Sums the entries for one element, and moves `at` past them. */
static element next_element(const assembly *self, int32_t *at) {
    const market_entry *entry = &self->file->entries[self->order[*at]];
    element found = {.row = lower_row(entry), .column = lower_column(entry)};
    for (; *at < self->file->count; ++*at) {
        entry = &self->file->entries[self->order[*at]];
        if (lower_row(entry) != found.row || lower_column(entry) != found.column) break;
        bool is_above = entry->row < entry->column;
        found.sums[is_above] += entry->value;
        if (!found.lines[is_above]) found.lines[is_above] = entry->line;
    }
    return found;
}

static aw_status refuse_unsymmetric(const assembly *self, const element *found) {
    bool side = found->lines[1] > found->lines[0];
    int32_t row = (side ? found->column : found->row) + 1;
    int32_t column = (side ? found->row : found->column) + 1;
    bool is_triangular = !self->is_listed[0] || !self->is_listed[1];
    return not_spd(self->file, found->lines[side],
                   "the matrix is not symmetric: row %d, column %d holds %.15g, but row %d, column "
                   "%d holds %.15g%s",
                   row, column, found->sums[side], column, row, found->sums[!side],
                   is_triangular && self->file->symmetry == MARKET_GENERAL
                       ? ". If the file is one triangle of a symmetric matrix, its banner must say "
                         "symmetric, not general"
                       : "");
}

static aw_status settle(assembly *self, const element *found, double *value) {
    double below = found->sums[0], above = found->sums[1];
    if (!isfinite(below) || !isfinite(above))
        return fail_on_line(
            AW_ERROR_INVALID_ARGUMENT, self->file->name, found->lines[isfinite(below) ? 1 : 0],
            "the sum of this entry and its duplicates is out of range for a double");
    *value = below;
    if (found->row == found->column) return AW_OK;
    if (self->file->symmetry == MARKET_SYMMETRIC) {
        bool is_mirrored = found->lines[0] && found->lines[1];
        element *first = is_mirrored ? &self->mirrored : &self->single;
        if (!first->row && (below != 0 || above != 0)) *first = *found;
        if (!is_mirrored) {
            *value = below + above;
            return AW_OK;
        }
    }
    if (below == above) return AW_OK;
    double scale =
        sqrt(fabs(self->diagonal[found->row])) * sqrt(fabs(self->diagonal[found->column]));
    if (self->is_indefinite) scale = fmax(scale, fmax(fabs(below), fabs(above)));
    /* Rounding does not empty a whole triangle. */
    bool is_float = self->file->holds_floats && self->is_listed[0] && self->is_listed[1];
    if (fabs(below - above) > (is_float ? float_tolerance : double_tolerance) * scale)
        return refuse_unsymmetric(self, found);
    self->averaged++;
    *value = below / 2 + above / 2;
    return AW_OK;
}

/* Under a symmetric banner, a whole matrix is plain enough. A mix of the two ways is not. */
static aw_status judge_mirrors(const assembly *self, buffer *warnings) {
    const element *twice = &self->mirrored, *once = &self->single;
    if (twice->row && once->row)
        return fail_on_line(AW_ERROR_INVALID_ARGUMENT, self->file->name,
                            MAX(twice->lines[0], twice->lines[1]),
                            "this entry mirrors that of line %" PRId64 ", but that of line %" PRId64
                            " has no mirror, so it is unclear whether the two add up. A symmetric "
                            "file lists one of (i, j) and (j, i)",
                            MIN(twice->lines[0], twice->lines[1]), once->lines[0] + once->lines[1]);
    if (twice->row)
        buffer_print(warnings,
                     "%s says symmetric, but lists both triangles. They agree, and "
                     "were not added up\n",
                     self->file->name);
    if (self->averaged)
        buffer_print(warnings,
                     "%s is symmetric only to rounding. %" PRId64 " of its pairs of "
                     "elements took their mean\n",
                     self->file->name, self->averaged);
    return AW_OK;
}

static aw_status check_diagonal(const assembly *self) {
    const market *file = self->file;
    int32_t row = 0;
    while (row < file->rows && self->diagonal[row] > 0) row++;
    if (row == file->rows) return AW_OK;
    for (int32_t i = 0; i < file->count; i++)
        if (file->entries[i].row == row && file->entries[i].column == row)
            return not_spd(file, file->entries[i].line,
                           "the matrix is not positive definite: row %d has %.15g on the "
                           "diagonal" TRY_SYMMETRIC,
                           row + 1, self->diagonal[row]);
    return refuse_missing_diagonal(file, row);
}

static aw_status measure_rows(const market *file, triangle *self) {
    self->largest = calloc((size_t)self->rows, sizeof *self->largest);
    if (!self->largest) return out_of_host_memory();
    for (int32_t row = 0; row < self->rows; row++) {
        for (int32_t at = self->starts[row]; at < self->starts[row + 1]; at++) {
            double size = fabs(self->values[at]), *mirror = &self->largest[self->columns[at]];
            self->largest[row] = fmax(self->largest[row], size);
            *mirror = fmax(*mirror, size);
        }
    }
    for (int32_t row = 0; row < self->rows; row++)
        if (self->largest[row] == 0)
            return fail(AW_ERROR_SINGULAR, "%s is singular: row %d has nothing but zeros",
                        file->name, row + 1);
    return AW_OK;
}

static aw_status assemble(assembly *self, triangle *result, buffer *warnings) {
    const market *file = self->file;
    survey(self);
    sort_by(file, lower_column, result->starts, self->order, self->spare);
    sort_by(file, lower_row, result->starts, self->spare, self->order);
    result->starts[0] = 0;
    for (int32_t row = 0, at = 0, count = 0; row < file->rows; result->starts[++row] = count) {
        element found = {.column = -1};
        while (at < file->count && lower_row(&file->entries[self->order[at]]) == row) {
            found = next_element(self, &at);
            TRY(settle(self, &found, &result->values[count]));
            result->columns[count++] = found.column;
        }
        if (found.column == row || !self->is_indefinite) continue;
        result->columns[count++] = row;
        result->added_zeros++;
    }
    TRY(judge_mirrors(self, warnings));
    return self->is_indefinite ? measure_rows(file, result) : check_diagonal(self);
}

static aw_status check_header(const market *file, bool is_indefinite) {
    if (file->symmetry == MARKET_SKEW)
        return not_spd(file, file->banner_line, "a skew-symmetric matrix is not %s",
                       is_indefinite ? "symmetric" : "positive definite");
    if (file->rows != file->columns)
        return not_spd(file, file->size_line, "the matrix is not symmetric: %d x %d is not square",
                       file->rows, file->columns);
    if (!is_indefinite) return file->count < file->rows ? refuse_too_few_entries(file) : AW_OK;
    if (leaves_a_row_empty(file))
        return fail_on_line(AW_ERROR_SINGULAR, file->name, file->size_line,
                            "the matrix is singular: it has %d rows but only %d entries",
                            file->rows, file->count);
    if (file->count > INT32_MAX - file->rows)
        return fail_on_line(AW_ERROR_INVALID_ARGUMENT, file->name, file->size_line,
                            "its rows and entries together are over the limit of %d", INT32_MAX);
    return AW_OK;
}

aw_status triangle_from_market(const market *file, aw_matrix_kind kind, triangle *self,
                               buffer *warnings) {
    bool is_indefinite = kind == AW_MATRIX_SYMMETRIC;
    *self = (triangle){.rows = file->rows};
    TRY(check_header(file, is_indefinite));

    size_t rows = (size_t)file->rows, count = (size_t)file->count + (is_indefinite ? rows : 0);
    self->starts = calloc(rows + 1, sizeof *self->starts);
    self->columns = calloc(count, sizeof *self->columns);
    self->values = calloc(count, sizeof *self->values);
    assembly work = {.file = file,
                     .is_indefinite = is_indefinite,
                     .order = calloc(count, sizeof *work.order),
                     .spare = self->columns,
                     .diagonal = calloc(rows, sizeof *work.diagonal)};
    aw_status status = self->starts && self->columns && self->values && work.order && work.diagonal
                           ? assemble(&work, self, warnings)
                           : out_of_host_memory();
    free(work.order);
    free(work.diagonal);
    return status;
}

void triangle_free(triangle *self) {
    free(self->starts);
    free(self->columns);
    free(self->values);
    free(self->largest);
    *self = (triangle){0};
}
