/* What the roots of each phase add to later phases, listed by where it goes, so that each element
 * has one owner who adds in a fixed order. */
#include "cholesky/analysis/analysis.h"

#include "base/buffer.h"

aw_status index_root_rows(const plan *self, root_rows *found) {
    if (!NEW_ARRAY(found->segment_rows, self->size) || !NEW_ARRAY(found->starts, self->size + 1))
        return out_of_host_memory();
    for (int32_t position = 0, weight; position < self->size; position += weight) {
        weight = self->supervariables.graph.weights[plan_vertex_at(self, position)];
        for (int32_t r = 0; r < weight; r += TARGET_SIZE)
            found->segment_rows[position + r] = (uint8_t)MIN(TARGET_SIZE, weight - r);
    }
    for (int is_filling = 0; is_filling < 2; is_filling++) {
        if (is_filling && !NEW_ARRAY(found->entries, open_buckets(found->starts, self->size)))
            return out_of_host_memory();
        for (int32_t f = 0; f < self->supernode_count; f++) {
            const supernode *root = &self->supernodes[f];
            const int32_t *rows = self->rows + root->rows;
            if (root->parent >= 0) continue;
            for (int32_t r = root->width; r < root->height; r += found->segment_rows[rows[r]]) {
                int64_t at = found->starts[rows[r] + 1]++;
                if (is_filling) found->entries[at] = (root_row){f, r};
            }
        }
    }
    return AW_OK;
}

void root_rows_free(root_rows *self) {
    free(self->segment_rows);
    free(self->starts);
    free(self->entries);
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

aw_status list_unfactored_rows(const pattern *matrix, const root_rows *found, plan *self) {
    if (self->factored_stages == self->stage_count) return AW_OK;
    int32_t *marks;
    if (!NEW_ARRAY(marks, 2 * (int64_t)self->size)) return out_of_host_memory();
    int32_t *met = marks + self->size;
    set_to_none(marks, self->size);

    buffer rows = {0};
    buffer_append(&rows, self->rows, (size_t)self->row_count * sizeof *self->rows);
    const phase *last = &self->phases[plan_phase_count(self) - 1];
    for (int32_t f = last->first_supernode; f < last->end_supernode; f++) {
        supernode *own = &self->supernodes[f];
        int32_t count = list_met(matrix, found, self, own->first, marks, met);
        qsort(met, (size_t)count, sizeof *met, ascending);
        for (int32_t i = 0; i < count; i++) {
            int32_t end = met[i] + self->supernodes[self->supernode_at[met[i]]].width;
            for (int32_t position = met[i]; position < end; position++, own->height++)
                buffer_append(&rows, &position, sizeof position);
        }
        own->rows = self->row_count;
        self->row_count += own->height;
        self->nonzeros += (int64_t)own->width * (2 * (int64_t)own->height - own->width + 1) / 2;
    }
    free(marks);
    free(self->rows);
    self->rows = (int32_t *)rows.bytes;
    return rows.failed ? out_of_host_memory() : AW_OK;
}

typedef struct assembly_lists {
    const root_rows *found;
    plan *plan;
    buffer targets, assembly_rows;
    /* For each position. */
    int64_t *unlisted; /* its first occurrence that is not of an earlier phase */
    int64_t *slots;    /* within one column: its count of sources, and then its next source */
    int32_t *met;
} assembly_lists;

static assembly_source source_in(const supernode *root, int32_t row, int32_t column) {
    int32_t order = root->height - root->width;
    if (root->contribution < 0)
        return (assembly_source){root->panel + row, root->leading, row - column, root->width, 0};
    return (assembly_source){.offset = root->contribution + (row - root->width) +
                                       (int64_t)(column - root->width) * order,
                             .leading = order};
}

static void list_targets(assembly_lists *self, int32_t column, const root_row *first,
                         const root_row *end) {
    plan *into = self->plan;
    const uint8_t *segment_rows = self->found->segment_rows;
    int32_t count = 0;
    for (const root_row *at = first; at < end; at++) {
        const supernode *root = &into->supernodes[at->supernode];
        const int32_t *rows = into->rows + root->rows;
        for (int32_t r = at->row; r < root->height; r += segment_rows[rows[r]])
            if (!self->slots[rows[r]]++) self->met[count++] = rows[r];
    }
    for (int32_t i = 0; i < count; i++) {
        int32_t row = self->met[i];
        assembly_target target = {.offset = plan_locate(into, row, column),
                                  .first_source = into->source_count,
                                  .source_count = (int32_t)self->slots[row],
                                  .height = segment_rows[row],
                                  .width = segment_rows[column],
                                  .leading = into->supernodes[into->supernode_at[column]].leading,
                                  .is_diagonal = row == column};
        buffer_append(&self->targets, &target, sizeof target);
        self->slots[row] = target.first_source;
        into->source_count += target.source_count;
    }
    into->target_count += count;
    for (const root_row *at = first; at < end; at++) {
        const supernode *root = &into->supernodes[at->supernode];
        const int32_t *rows = into->rows + root->rows;
        for (int32_t r = at->row; r < root->height; r += segment_rows[rows[r]])
            into->sources[self->slots[rows[r]]++] = source_in(root, r, at->row);
    }
    for (int32_t i = 0; i < count; i++) self->slots[self->met[i]] = 0;
}

static void list_row_sources(assembly_lists *self, int32_t position, const root_row *first,
                             const root_row *end) {
    plan *into = self->plan;
    for (int32_t r = 0; r < self->found->segment_rows[position]; r++, into->assembly_row_count++) {
        assembly_row row = {into->row_source_count, (int32_t)(end - first), r,
                            into->row_at[position + r], 0};
        buffer_append(&self->assembly_rows, &row, sizeof row);
    }
    for (const root_row *at = first; at < end; at++)
        into->row_sources[into->row_source_count++] =
            into->supernodes[at->supernode].rows + at->row;
}

static int busiest_first(const void *a, const void *b) {
    const assembly_target *x = a, *y = b;
    return x->source_count != y->source_count ? y->source_count - x->source_count
                                              : (x->offset > y->offset) - (x->offset < y->offset);
}

static void list_phase(assembly_lists *self, phase *within) {
    plan *into = self->plan;
    const root_rows *found = self->found;
    within->first_target = into->target_count;
    within->first_assembly_row = into->assembly_row_count;
    int32_t next = within->end_supernode;
    for (int32_t position = next < into->supernode_count ? into->supernodes[next].first
                                                         : into->size;
         position < into->size; position += found->segment_rows[position]) {
        int64_t first = self->unlisted[position], end = first;
        while (end < found->starts[position + 1] && found->entries[end].supernode < next) end++;
        self->unlisted[position] = end;
        if (end == first) continue;
        list_targets(self, position, found->entries + first, found->entries + end);
        list_row_sources(self, position, found->entries + first, found->entries + end);
    }
    within->end_target = into->target_count;
    within->end_assembly_row = into->assembly_row_count;
    if (within->end_target > within->first_target && !self->targets.failed)
        qsort((assembly_target *)self->targets.bytes + within->first_target,
              (size_t)(within->end_target - within->first_target), sizeof(assembly_target),
              busiest_first);
}

/* Each pair of a root's segments is a source. */
static int64_t count_sources(const root_rows *found, const plan *self) {
    int32_t phases = self->stage_phases[self->factored_stages];
    int64_t count = 0;
    for (int32_t f = 0; phases && f < self->phases[phases - 1].end_supernode; f++) {
        const supernode *root = &self->supernodes[f];
        int64_t segments = 0;
        for (int32_t r = root->width; r < root->height && root->parent < 0;
             r += found->segment_rows[self->rows[root->rows + r]])
            count += ++segments;
    }
    return count;
}

aw_status list_assemblies(const root_rows *found, plan *into) {
    assembly_lists self = {.found = found, .plan = into};
    bool has_memory = NEW_ARRAY(into->sources, count_sources(found, into)) &&
                      NEW_ARRAY(into->row_sources, found->starts[into->size]) &&
                      NEW_ARRAY(self.unlisted, into->size) && NEW_ARRAY(self.slots, into->size) &&
                      NEW_ARRAY(self.met, into->size);
    if (has_memory) {
        memcpy(self.unlisted, found->starts, (size_t)into->size * sizeof *self.unlisted);
        for (int32_t p = 0; p < plan_phase_count(into); p++) list_phase(&self, &into->phases[p]);
    }
    into->targets = (assembly_target *)self.targets.bytes;
    into->assembly_rows = (assembly_row *)self.assembly_rows.bytes;
    free(self.unlisted);
    free(self.slots);
    free(self.met);
    return has_memory && !self.targets.failed && !self.assembly_rows.failed ? AW_OK
                                                                            : out_of_host_memory();
}
