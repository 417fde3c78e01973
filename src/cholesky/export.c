/* L as the caller sees it. The supernodes hold zeros that are only padding, so the true pattern is
 * worked out again from the graph of supervariables. */
#include "cholesky/analysis/analysis.h"
#include "cholesky/solver.h"

#include <inttypes.h>

/* Supervariables are numbered here by their rank in the ordering. */
typedef struct block_column {
    int32_t first_row; /* in L */
    int32_t position;  /* of that row, in the supernodes */
    int32_t width;
    int32_t parent;   /* in the elimination tree, or -1 */
    int32_t last_row; /* the last supervariable that was found to have a block in this column */
    int32_t height;   /* rows so far */
} block_column;

typedef struct exporter {
    const plan *plan;
    block_column *columns;
    int32_t *rank_of;
    void *factor; /* a copy on the host */
    scalar type;
    int64_t *starts, *rows;
    double *values;
} exporter;

typedef void block_visitor(const exporter *self, const block_column *row,
                           const block_column *column);

/* Visits the blocks of L row by row. A row has one in each column on the way up the elimination
 * tree from a neighbour, and the tree is found on those same walks. */
static void visit_blocks(const exporter *self, block_visitor *visit) {
    const supervariables *all = &self->plan->supervariables;
    block_column *columns = self->columns;
    for (int32_t i = 0; i < all->graph.size; i++) {
        columns[i].parent = -1;
        columns[i].last_row = i;
        columns[i].height = 0;
        if (visit) visit(self, &columns[i], &columns[i]);
        columns[i].height = columns[i].width;

        const int64_t *edges = &all->graph.starts[all->order[i]];
        for (int64_t edge = edges[0]; edge < edges[1]; edge++)
            for (int32_t j = self->rank_of[all->graph.neighbours[edge]];
                 j < i && columns[j].last_row != i; j = columns[j].parent) {
                if (visit) visit(self, &columns[i], &columns[j]);
                columns[j].height += columns[i].width;
                columns[j].last_row = i;
                if (columns[j].parent < 0) columns[j].parent = i;
            }
    }
}

static void write_block(const exporter *self, const block_column *row, const block_column *column) {
    const plan *of = self->plan;
    int64_t from = plan_locate(of, row->position, column->position);
    int32_t leading = of->supernodes[of->supernode_at[column->position]].leading;
    for (int32_t c = 0; c < column->width; c++, from += leading) {
        int64_t to = self->starts[column->first_row + c] + column->height - c;
        for (int32_t r = row == column ? c : 0; r < row->width; r++) {
            self->rows[to + r] = row->first_row + r;
            self->values[to + r] = scalar_at(self->factor, self->type, from + r);
        }
    }
}

static void write_factor(const exporter *self, const pattern *matrix) {
    const supervariables *all = &self->plan->supervariables;
    for (int32_t rank = 0, first_row = 0; rank < all->graph.size; rank++) {
        int32_t vertex = all->order[rank];
        self->rank_of[vertex] = rank;
        self->columns[rank] =
            (block_column){.first_row = first_row,
                           .position = self->plan->position_of[first_row_of(matrix, all, vertex)],
                           .width = all->graph.weights[vertex]};
        first_row += all->graph.weights[vertex];
    }

    visit_blocks(self, NULL); /* for the heights */
    int64_t *start = self->starts;
    *start = 0;
    for (int32_t rank = 0; rank < all->graph.size; rank++)
        for (int32_t c = 0; c < self->columns[rank].width; c++, start++)
            start[1] = start[0] + self->columns[rank].height - c;
    visit_blocks(self, write_block);
}

/* In mixed precision, the stored factor is S L. */
static aw_status unscale(aw_stream *stream, const aw_cholesky *solver, int64_t member,
                         const exporter *self) {
    int64_t rows = solver->info.rows;
    double *scales = calloc((size_t)rows + 1, sizeof *scales);
    if (!scales) return out_of_host_memory();
    aw_status status = aw_copy(stream, scales, solver->factor.guards.scales + member * rows,
                               (size_t)rows * sizeof *scales);
    for (int64_t i = 0; status == AW_OK && i < self->starts[rows]; i++)
        self->values[i] /= scales[solver->info.order[self->rows[i]]];
    free(scales);
    return status;
}

aw_status aw_cholesky_export(aw_stream *stream, aw_cholesky *solver, int64_t member,
                             int64_t *starts, int64_t *rows, double *values) {
    TRY(solver_ready(stream, solver, __func__));
    REQUIRE(starts);
    REQUIRE(rows);
    REQUIRE(values);
    if (member < 0 || member >= solver->info.members)
        return invalid("%s: member is %" PRId64 ", but the batch has %" PRId64, __func__, member,
                       solver->info.members);
    TRY(solver_is_past(stream, solver, solver->info.stage_count, __func__));
    TRY(refuse_capture(stream, __func__));

    size_t vertex_count = (size_t)solver->analysis->plan.supervariables.graph.size;
    scalar type = solver->factor.factor_type;
    size_t bytes = (size_t)solver->info.storage_size * scalars[type].bytes;
    exporter self = {.plan = &solver->analysis->plan,
                     .columns = calloc(vertex_count + 1, sizeof(block_column)),
                     .rank_of = calloc(vertex_count + 1, sizeof(int32_t)),
                     .factor = malloc(bytes + 1),
                     .type = type,
                     .starts = starts,
                     .rows = rows,
                     .values = values};
    const char *source = (const char *)solver->factor.values + (size_t)member * bytes;
    aw_status status = self.columns && self.rank_of && self.factor
                           ? aw_copy(stream, self.factor, source, bytes)
                           : out_of_host_memory();
    if (status == AW_OK) write_factor(&self, &solver->analysis->pattern);
    if (status == AW_OK && solver->factor.guards.scales)
        status = unscale(stream, solver, member, &self);
    free(self.columns);
    free(self.rank_of);
    free(self.factor);
    return status;
}
