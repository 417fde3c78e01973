/* What the roots of each phase add to later phases, listed by where it goes, so that each element
 * has one owner who adds in a fixed order.
 *
 * A run is a stretch of positions of which each root of the phase has all or none. A strip is a
 * part of a run that is in one supernode and is not too wide. Each strip of columns has a target on
 * the diagonal, and below that one for each run that it meets, or several for a long run:
 *
 *     strip
 *      [\\ ]   the diagonal
 *      [  ]   the rest of the strip's run
 *
 *      [  ]   a later run
 *      [  ] */
#include "cholesky/analysis/analysis.h"

/* Within one strip. */
typedef struct tally {
    int64_t *slots; /* at a target's first row: its count of sources, and then its next source */
    int32_t *met;   /* those rows */
} tally;

/* For one phase. Arrays by position begin at `lowest`. */
typedef struct assembly_lists {
    plan *plan;
    phase *phase;
    int32_t lowest, span; /* the positions that the roots have past their pivots */
    int32_t *run_ends;    /* by position */
    int32_t *strip_at;    /* by position */
    int32_t strip_count;
    int32_t *strip_firsts;
    /* For each strip, and one more. */
    int64_t *root_starts, *work_starts, *target_starts, *source_starts;
    root_row *roots; /* those that have each strip, ascending */
    size_t workers;
    tally tallies;            /* with room for each worker */
    assembly_target *targets; /* in the order of the strips */
} assembly_lists;

static bool has_contribution(const supernode *own) {
    return own->parent < 0 && own->height > own->width;
}

static void find_span(assembly_lists *self) {
    const plan *made = self->plan;
    int32_t lowest = made->size, end = 0;
    for (int32_t f = self->phase->first_supernode; f < self->phase->end_supernode; f++) {
        const supernode *root = &made->supernodes[f];
        if (!has_contribution(root)) continue;
        lowest = MIN(lowest, made->rows[root->rows + root->width]);
        end = MAX(end, made->rows[root->rows + root->height - 1] + 1);
    }
    self->lowest = lowest;
    self->span = MAX(0, end - lowest);
}

/* Where a root's rows begin or cease to be consecutive, it adds to or takes from `changes` and
 * marks a run's end. */
static void mark_runs(const assembly_lists *self, int32_t *changes, int32_t *is_end) {
    const plan *made = self->plan;
    for (int32_t f = self->phase->first_supernode; f < self->phase->end_supernode; f++) {
        const supernode *root = &made->supernodes[f];
        const int32_t *rows = made->rows + root->rows;
        for (int32_t r = root->width; r < root->height && root->parent < 0; r++) {
            int32_t first = rows[r] - self->lowest;
            while (r + 1 < root->height && rows[r + 1] == rows[r] + 1) r++;
            int32_t end = rows[r] + 1 - self->lowest;
            changes[first]++, changes[end]--;
            is_end[first] = is_end[end] = true;
        }
    }
}

static int32_t strip_width(const assembly_lists *self, int32_t position) {
    const supernode *own = &self->plan->supernodes[self->plan->supernode_at[position]];
    int32_t end = MIN(self->run_ends[position - self->lowest], own->first + own->width);
    return MIN(end - position, TARGET_SIZE);
}

static aw_status find_strips(assembly_lists *self) {
    int32_t span = self->span;
    if (!NEW_ARRAY(self->run_ends, span + 1) || !NEW_ARRAY(self->strip_at, span + 1) ||
        !RAW_ARRAY(self->strip_firsts, span) || !RAW_ARRAY(self->root_starts, span + 1))
        return out_of_host_memory();
    int32_t *changes = self->strip_at;
    mark_runs(self, changes, self->run_ends);
    for (int32_t i = span - 1, end = span; i >= 0; i--) {
        bool is_end = self->run_ends[i];
        self->run_ends[i] = self->lowest + end;
        if (is_end) end = i;
    }
    for (int32_t i = 0, roots = 0; i < span;) {
        if (!(roots += changes[i])) {
            i++;
            continue;
        }
        self->strip_at[i] = self->strip_count;
        self->strip_firsts[self->strip_count++] = self->lowest + i;
        self->root_starts[self->strip_count] = roots;
        i += strip_width(self, self->lowest + i);
    }
    return AW_OK;
}

static aw_status index_roots(assembly_lists *self) {
    const plan *made = self->plan;
    int32_t count = self->strip_count;
    if (!RAW_ARRAY(self->roots, open_buckets(self->root_starts, count)) ||
        !NEW_ARRAY(self->work_starts, count + 1) || !RAW_ARRAY(self->target_starts, count + 1) ||
        !RAW_ARRAY(self->source_starts, count + 1))
        return out_of_host_memory();
    int64_t *widths = self->target_starts; /* which is not in use yet */
    for (int32_t s = 0; s < count; s++) widths[s] = strip_width(self, self->strip_firsts[s]);
    self->root_starts[0] = 0;
    for (int32_t f = self->phase->first_supernode; f < self->phase->end_supernode; f++) {
        const supernode *root = &made->supernodes[f];
        const int32_t *rows = made->rows + root->rows;
        for (int32_t r = root->width; r < root->height && root->parent < 0;) {
            int32_t s = self->strip_at[rows[r] - self->lowest];
            self->roots[self->root_starts[s + 1]++] = (root_row){f, r};
            self->work_starts[s + 1] += 16 + (root->height - r) / 4;
            r += (int32_t)widths[s];
        }
    }
    self->workers = workers_for(add_up(self->work_starts, count), made->threads);
    size_t room = self->workers * (size_t)self->span;
    return NEW_ARRAY(self->tallies.slots, room) && RAW_ARRAY(self->tallies.met, room)
               ? AW_OK
               : out_of_host_memory();
}

typedef struct strip {
    int32_t column, width, tallest; /* of its targets */
    const root_row *first, *end;
    tally tally;
} strip;

static strip strip_for(const assembly_lists *self, size_t worker, int32_t s) {
    int32_t column = self->strip_firsts[s], width = strip_width(self, column);
    size_t own = worker * (size_t)self->span;
    return (strip){column,
                   width,
                   TARGET_PATCHES / ((width + PATCH_SIZE - 1) / PATCH_SIZE) * PATCH_SIZE,
                   self->roots + self->root_starts[s],
                   self->roots + self->root_starts[s + 1],
                   {self->tallies.slots + own, self->tallies.met + own}};
}

static int32_t target_height(const assembly_lists *self, const strip *own, int32_t row) {
    return row == own->column ? own->width
                              : MIN(self->run_ends[row - self->lowest] - row, own->tallest);
}

/* Roots are far apart in memory, and are found in two steps. */
static const supernode *root_at(const assembly_lists *self, const strip *own, const root_row *at) {
    enum { AHEAD = 6 };
    const plan *made = self->plan;
    if (own->end - at > 2 * AHEAD) {
        __builtin_prefetch(&made->supernodes[at[2 * AHEAD].supernode]);
        const supernode *soon = &made->supernodes[at[AHEAD].supernode];
        __builtin_prefetch(made->rows + soon->rows + at[AHEAD].row);
        __builtin_prefetch(made->rows + soon->rows + (at[AHEAD].row + soon->height) / 2);
        __builtin_prefetch(made->rows + soon->rows + soon->height - 1);
    }
    return &made->supernodes[at->supernode];
}

/* Gives the count of the strip's targets. */
static int32_t tally_sources(const assembly_lists *self, const strip *own) {
    int32_t count = 0;
    for (const root_row *at = own->first; at < own->end; at++) {
        const supernode *root = root_at(self, own, at);
        const int32_t *rows = self->plan->rows + root->rows;
        for (int32_t r = at->row; r < root->height; r += target_height(self, own, rows[r]))
            if (!own->tally.slots[rows[r] - self->lowest]++) own->tally.met[count++] = rows[r];
    }
    return count;
}

static void measure_strips(void *context, size_t worker, int32_t first, int32_t end) {
    const assembly_lists *self = context;
    for (int32_t s = first; s < end; s++) {
        strip own = strip_for(self, worker, s);
        int64_t count = tally_sources(self, &own), sources = 0;
        for (int32_t i = 0; i < count; i++) {
            sources += own.tally.slots[own.tally.met[i] - self->lowest];
            own.tally.slots[own.tally.met[i] - self->lowest] = 0;
        }
        self->target_starts[s + 1] = count;
        self->source_starts[s + 1] = sources;
    }
}

static assembly_source source_in(const supernode *root, int32_t row, int32_t column) {
    int32_t order = root->height - root->width;
    if (root->contribution < 0)
        return (assembly_source){root->panel + row, root->leading, row - column, root->width, row};
    return (assembly_source){.offset = root->contribution + (row - root->width) +
                                       (int64_t)(column - root->width) * order,
                             .leading = order};
}

static void list_targets(const assembly_lists *self, const strip *own, int32_t s) {
    const plan *into = self->plan;
    int64_t *slots = own->tally.slots, source = into->source_count + self->source_starts[s];
    int32_t count = tally_sources(self, own);
    sort_ascending(own->tally.met, count);
    for (int32_t i = 0; i < count; i++) {
        int32_t row = own->tally.met[i], sources = (int32_t)slots[row - self->lowest];
        self->targets[self->target_starts[s] + i] =
            (assembly_target){.offset = plan_locate(into, row, own->column),
                              .first_source = slots[row - self->lowest] = source,
                              .source_count = sources,
                              .height = target_height(self, own, row),
                              .width = own->width,
                              .leading = into->supernodes[into->supernode_at[own->column]].leading,
                              .is_diagonal = row == own->column,
                              .rank = (uint32_t)(self->target_starts[s] + i)};
        source += sources;
    }
    for (const root_row *at = own->first; at < own->end; at++) {
        const supernode *root = root_at(self, own, at);
        const int32_t *rows = into->rows + root->rows;
        into->row_sources[into->row_source_count + (at - self->roots)] = root->rows + at->row;
        for (int32_t r = at->row; r < root->height; r += target_height(self, own, rows[r]))
            into->sources[slots[rows[r] - self->lowest]++] = source_in(root, r, at->row);
    }
    for (int32_t i = 0; i < count; i++) slots[own->tally.met[i] - self->lowest] = 0;
}

static void list_strips(void *context, size_t worker, int32_t first, int32_t end) {
    for (int32_t s = first; s < end; s++) {
        strip own = strip_for(context, worker, s);
        list_targets(context, &own, s);
    }
}

static void list_assembly_rows(const assembly_lists *self) {
    plan *into = self->plan;
    for (int32_t s = 0; s < self->strip_count; s++) {
        strip own = strip_for(self, 0, s);
        for (int32_t r = 0; r < own.width; r++)
            into->assembly_rows[into->assembly_row_count++] =
                (assembly_row){into->row_source_count + self->root_starts[s],
                               (int32_t)(own.end - own.first), r, into->row_at[own.column + r], 0};
    }
}

/* By falling count of sources, and otherwise as they are in the factor. */
static aw_status sort_targets(const assembly_lists *self, int64_t count) {
    plan *into = self->plan;
    int64_t most = 0, *ends;
    for (int32_t s = 0; s < self->strip_count; s++)
        most = MAX(most, self->root_starts[s + 1] - self->root_starts[s]);
    if (!NEW_ARRAY(ends, most + 1)) return out_of_host_memory();
    for (int64_t t = 0; t < count; t++) ends[most - self->targets[t].source_count + 1]++;
    open_buckets(ends, most);
    for (const assembly_target *t = self->targets; t < self->targets + count; t++)
        into->targets[into->target_count + ends[most - t->source_count + 1]++] = *t;
    free(ends);
    return AW_OK;
}

static aw_status extend(plan *into, void *array, int64_t used, int64_t more, size_t item_bytes) {
    TRY(claim_memory(into, more, item_bytes));
    void *items;
    memcpy(&items, array, sizeof items);
    size_t bytes = (size_t)(used + more) * item_bytes;
    items = items ? realloc(items, bytes) : array_create(bytes, 1, false);
    if (!items) return out_of_host_memory();
    memcpy(array, &items, sizeof items);
    return AW_OK;
}
#define EXTEND(array, used, more) extend(into, (void *)&(array), used, more, sizeof *(array))

static aw_status list_phase(assembly_lists *self) {
    plan *into = self->plan;
    find_span(self);
    if (!self->span) return AW_OK;
    TRY(find_strips(self));
    TRY(index_roots(self));
    int32_t strips = self->strip_count;
    for_lines(self->work_starts, strips, self->workers, measure_strips, self);
    int64_t targets = add_up(self->target_starts, strips), rows = 0;
    int64_t sources = add_up(self->source_starts, strips);
    for (int32_t s = 0; s < strips; s++) rows += strip_width(self, self->strip_firsts[s]);

    if (targets > UINT32_MAX) return out_of_host_memory();
    TRY(EXTEND(into->targets, into->target_count, targets));
    TRY(EXTEND(into->sources, into->source_count, sources));
    TRY(EXTEND(into->assembly_rows, into->assembly_row_count, rows));
    TRY(EXTEND(into->row_sources, into->row_source_count, self->root_starts[strips]));
    if (!RAW_ARRAY(self->targets, targets)) return out_of_host_memory();
    for_lines(self->work_starts, strips, self->workers, list_strips, self);
    list_assembly_rows(self);
    TRY(sort_targets(self, targets));
    into->target_count += targets;
    into->source_count += sources;
    into->row_source_count += self->root_starts[strips];
    return AW_OK;
}

aw_status list_assemblies(plan *into) {
    for (int32_t p = 0; p < plan_phase_count(into); p++) {
        assembly_lists self = {.plan = into, .phase = &into->phases[p]};
        self.phase->first_target = into->target_count;
        self.phase->first_assembly_row = into->assembly_row_count;
        aw_status status =
            p < into->stage_phases[into->factored_stages] ? list_phase(&self) : AW_OK;
        FREE_ALL(self.run_ends, self.strip_at, self.strip_firsts, self.root_starts,
                 self.work_starts, self.target_starts, self.source_starts, self.roots,
                 self.tallies.slots, self.tallies.met, self.targets);
        TRY(status);
        self.phase->end_target = into->target_count;
        self.phase->end_assembly_row = into->assembly_row_count;
    }
    return AW_OK;
}
