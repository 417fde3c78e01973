/* The rows of a last stage that is not factored: the pattern of the Schur complement. Each of its
 * supervariables is a supernode. */
#include "cholesky/analysis/analysis.h"

#include "base/buffer.h"

/* For the first position of each of those, where it occurs past the pivots of a root. */
typedef struct root_rows {
    int64_t *starts;
    root_row *entries;
} root_rows;

static aw_status index_root_rows(const plan *self, const phase *last, root_rows *found) {
    if (!NEW_ARRAY(found->starts, self->size + 1)) return out_of_host_memory();
    for (int is_filling = 0; is_filling < 2; is_filling++) {
        if (is_filling && !NEW_ARRAY(found->entries, open_buckets(found->starts, self->size)))
            return out_of_host_memory();
        for (int32_t f = 0; f < last->first_supernode; f++) {
            const supernode *root = &self->supernodes[f];
            const int32_t *rows = self->rows + root->rows;
            for (int32_t r = root->width; r < root->height && root->parent < 0; r++) {
                int32_t owner = self->supernode_at[rows[r]];
                if (owner < last->first_supernode || self->supernodes[owner].first != rows[r])
                    continue;
                int64_t at = found->starts[rows[r] + 1]++;
                if (is_filling) found->entries[at] = (root_row){f, r};
            }
        }
    }
    return AW_OK;
}

/* Lists the first positions of the supervariable and of the later ones that it meets in the Schur
 * complement, in any order. */
static int32_t list_met(const pattern *matrix, const root_rows *found, const plan *self,
                        int32_t position, int32_t *marks, int32_t *met) {
    const graph *links = &self->supervariables.graph;
    int32_t vertex = plan_vertex_at(self, position), count = 0;
    marks[position] = met[count++] = position;
    for (int64_t e = links->starts[vertex]; e < links->starts[vertex + 1]; e++) {
        int32_t other =
            self->position_of[first_row_of(matrix, &self->supervariables, links->neighbours[e])];
        if (other > position) marks[met[count++] = other] = position;
    }
    for (int64_t o = found->starts[position]; o < found->starts[position + 1]; o++) {
        const supernode *root = &self->supernodes[found->entries[o].supernode];
        const int32_t *rows = self->rows + root->rows;
        for (int32_t r = found->entries[o].row; r < root->height;
             r += self->supernodes[self->supernode_at[rows[r]]].width) {
            if (marks[rows[r]] != position) marks[met[count++] = rows[r]] = position;
        }
    }
    return count;
}

static aw_status list_with(const pattern *matrix, root_rows *found, int32_t *marks, buffer *rows,
                           plan *self) {
    const phase *last = &self->phases[plan_phase_count(self) - 1];
    int32_t *met = marks + self->size;
    TRY(index_root_rows(self, last, found));
    set_to_none(marks, self->size);
    buffer_append(rows, self->rows, (size_t)self->row_count * sizeof *self->rows);
    for (int32_t f = last->first_supernode; f < last->end_supernode && !rows->failed; f++) {
        supernode *own = &self->supernodes[f];
        int32_t count = list_met(matrix, found, self, own->first, marks, met);
        sort_ascending(met, count);
        for (int32_t i = 0; i < count; i++) {
            int32_t end = met[i] + self->supernodes[self->supernode_at[met[i]]].width;
            for (int32_t position = met[i]; position < end; position++, own->height++)
                buffer_append(rows, &position, sizeof position);
        }
        TRY(claim_memory(self, own->height, sizeof *self->rows));
        own->rows = self->row_count;
        self->row_count += own->height;
        self->nonzeros += (int64_t)own->width * (2 * (int64_t)own->height - own->width + 1) / 2;
    }
    return rows->failed ? out_of_host_memory() : AW_OK;
}

aw_status list_unfactored_rows(const pattern *matrix, plan *self) {
    if (self->factored_stages == self->stage_count) return AW_OK;
    int32_t *marks;
    if (!RAW_ARRAY(marks, 2 * (int64_t)self->size)) return out_of_host_memory();
    root_rows found = {0};
    buffer rows = {0};
    aw_status status = list_with(matrix, &found, marks, &rows, self);
    FREE_ALL(marks, found.starts, found.entries, self->rows);
    self->rows = (int32_t *)rows.bytes;
    return status;
}
