/* From a wrong checksum to a wrong cell, with the bits that it has and should have. */
#include "burn/matrix/load.h"

#include <inttypes.h>

/* Modulo 2^64, by Newton's method: three bits are right at first, and each step doubles them. */
static uint64_t inverse_of(uint64_t odd) {
    uint64_t inverse = odd;
    for (int step = 0; step < 5; step++) inverse *= 2 - odd * inverse;
    return inverse;
}

/* Whether the cell alone could explain the row's excess, by a right value of a possible size. */
static bool is_suspect(const burn_matrix *self, size_t column, uint64_t excess) {
    const burn_problem *problem = self->problem;
    uint64_t limit = (uint64_t)1 << burn_formats[problem->format].accumulator_bits;
    uint64_t right =
        (uint64_t)self->row[column].whole - excess * inverse_of(problem->tables.weights[column]);
    return right + limit < 2 * limit;
}

/* Recomputing a whole row is slow, so the suspects go first. Gives n if every cell is right. */
static size_t find_wrong_column(const burn_matrix *self, size_t row, uint64_t excess) {
    const burn_problem *problem = self->problem;
    for (int suspects = 1; suspects >= 0; suspects--)
        for (size_t column = 0; column < problem->n; column++)
            if (is_suspect(self, column, excess) == suspects &&
                self->row[column].whole != burn_problem_whole(problem, row, column))
                return column;
    return problem->n;
}

static aw_status fetch_row(burn_matrix *self, aw_stream *stream, const void *result, size_t row,
                           burn_cell *cells) {
    burn_workspace *workspace = self->workspace;
    size_t n = self->problem->n;
    TRY(aw_launch(stream, self->read_row, AW_SHAPE(.grid = {1}, .block = {BURN_BLOCK}),
                  AW_ARGS(result, n, row, workspace->tables.a.line_exponents,
                          workspace->tables.b.line_exponents, workspace->row)));
    return aw_copy(stream, cells, workspace->row, n * sizeof *cells);
}

static void describe_cell(const burn_matrix *self, size_t row, size_t column, uint64_t right,
                          const char *relation, json_t *evidence) {
    int digits = 2 * (int)aw_format_describe(self->problem->format)->result_bytes;
    char expected[20], actual[20];
    snprintf(expected, sizeof expected, "0x%0*" PRIx64, MIN(digits, 16), right);
    snprintf(actual, sizeof actual, "0x%0*" PRIx64, MIN(digits, 16), self->row[column].bits);
    json_object_update_new(evidence, json_pack("{s:I, s:s, s:s}", "column", (json_int_t)column,
                                               "expected_bits", expected, "actual_bits", actual));
    json_object_set_new(evidence, "summary",
                        json_sprintf("row %" PRIu64 ", column %" PRIu64 " holds %s %s %s", row,
                                     column, actual, relation, expected));
}

static aw_status compare_with_first(burn_matrix *self, const burn_slot *slot, size_t row,
                                    json_t *evidence) {
    size_t n = self->problem->n;
    TRY(fetch_row(self, slot->stream, self->repeats.first_result, (row + slot->shift.rows) % n,
                  self->first_row));
    for (size_t column = 0; column < n; column++) {
        uint64_t first = self->first_row[(column + slot->shift.columns) % n].bits;
        if (self->row[column].bits == first) continue;
        describe_cell(self, row, column, first, "where an earlier repeat gave", evidence);
        break;
    }
    return AW_OK;
}

/* The host takes nk steps to recompute a row, so of many wrong rows it studies an even sample. */
aw_status burn_matrix_looks_rounded(burn_matrix *matrix, const burn_slot *slot, bool *is_rounded) {
    const size_t most_steps = (size_t)1 << 30;
    const burn_problem *problem = matrix->problem;
    size_t n = problem->n, wrong_rows = 0;
    for (size_t row = 0; row < n; row++) wrong_rows += slot->sums[row] != problem->checksums[row];
    size_t stride = 1 + wrong_rows * n * problem->k / most_steps;
    *is_rounded = false;
    for (size_t row = 0, seen = 0; row < n; row++) {
        if (slot->sums[row] == problem->checksums[row] || seen++ % stride) continue;
        TRY(fetch_row(matrix, slot->stream, slot->result, row, matrix->row));
        for (size_t column = 0; column < n; column++)
            if (!burn_problem_is_near(problem, row, column, matrix->row[column].bits)) return AW_OK;
    }
    *is_rounded = true;
    return AW_OK;
}

aw_status burn_matrix_investigate(burn_matrix *matrix, const burn_slot *slot,
                                  const uint64_t *expected, burn_tally *tally) {
    if (!tally->evidence || json_array_size(tally->evidence) >= BURN_MAX_EVIDENCE) return AW_OK;
    size_t n = matrix->problem->n, line = 0, wrong_rows = 0;
    for (size_t i = n; i-- > 0;)
        if (slot->sums[i] != expected[i]) line = i, wrong_rows++;
    size_t row = (line - slot->shift.rows) & (n - 1);

    /* This stands if the row reads right the second time, or cannot be read. */
    json_t *evidence =
        json_pack("{s:o, s:s, s:I, s:I, s:I, s:I}", "summary",
                  json_sprintf("row %" PRIu64 " had a wrong checksum", row), "operands",
                  slot->is_repeat ? "full-entropy" : "exact", "seed",
                  (json_int_t)matrix->options.seed, "pass", (json_int_t)tally->passes, "wrong_rows",
                  (json_int_t)wrong_rows, "row", (json_int_t)row);
    if (json_array_append_new(tally->evidence, evidence) != 0) return AW_OK;
    TRY(fetch_row(matrix, slot->stream, slot->result, row, matrix->row));
    if (expected == matrix->repeats.first_sums)
        return compare_with_first(matrix, slot, row, evidence);
    /* Where the chip rounds, the host cannot tell which cell changed. */
    bool has_no_key = slot->is_repeat || matrix->has_rounded[matrix->problem->format];
    size_t column =
        has_no_key ? n : find_wrong_column(matrix, row, slot->sums[row] - expected[row]);
    if (column < n)
        describe_cell(matrix, row, column, burn_problem_bits(matrix->problem, row, column),
                      "instead of", evidence);
    return AW_OK;
}
