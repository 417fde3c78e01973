/* The bodies of the engines' loops over safeguards.cuh and indefinite.cuh. Both C and kernels
 * include it. */
#ifndef CHOLESKY_ITEMS_CUH
#define CHOLESKY_ITEMS_CUH

#include "cholesky/indefinite.cuh"

AW_ANYWHERE_ void do_item(const safeguards *self, const item_job *job, int64_t member,
                          int64_t index) {
    switch (job->step) {
    case SCALE_DIAGONAL: scale_diagonal(self, job, member, index); break;
    case SCALE_VALUES: scale_value(self, job, member, index); break;
    case SCALE_VECTORS: scale_vector(self, job, member, index); break;
    case UNSCALE_INVERSE: unscale_inverse(self, job, member, index); break;
    case COMPARE_MIRRORS: compare_mirror(self, job, member, index); break;
    case MEASURE_DIAGONAL: measure_diagonal(self, job, member, index); break;
    case MEASURE_VALUES: measure_value(self, job, member, index); break;
    case SET_RULES: set_rule(self, job, member, index); break;
    case BEGIN_ERROR:
    case CUT_CORRECTION:
    case CORRECT_ERROR: set_error_probe(self, job, member, index); break;
    default: set_probe(self, job, member, index);
    }
}

AW_ANYWHERE_ pivot_sums inspect_item(const safeguards *self, const inspection *job, int64_t member,
                                     int64_t position) {
    return self->rules ? inspect_signed_pivot(self, job, member, position)
                       : inspect_pivot(self, job, member, position);
}

/* Laid out like aw_cholesky_summary. */
typedef struct factor_summary {
    int64_t row, block, positive, negative, replaced_pivots, determinant_sign;
    double log_determinant, smallest_pivot;
    uint64_t is_uncertain;
} factor_summary;

/* The caller's may be from a later release, and longer. */
AW_ANYWHERE_ void write_summary(const diagnosis *from, void *summaries, int64_t size,
                                int64_t member) {
    char *to = (char *)summaries + member * size;
    factor_summary own = {from->report.row,
                          from->report.block,
                          from->columns - from->negative,
                          from->negative,
                          from->replaced,
                          from->negative % 2 ? -1 : 1,
                          from->report.log_determinant,
                          from->report.smallest_pivot,
                          from->defect != DEFECT_NONE ||
                              (from->replaced && from->probe_state != PROBE_VANISHED)};
    *(factor_summary *)to = own;
    for (int64_t i = (int64_t)sizeof own; i < size; i++) to[i] = 0;
}

AW_ANYWHERE_ void conclude(const safeguards *self, const inspection *job, int64_t member,
                           const pivot_sums *sum) {
    diagnosis *own = &self->diagnoses[member];
    int64_t row = -1;
    own->defect = DEFECT_NONE;
    if (self->rules) {
        follow_error(self, job, own, sum);
    } else {
        own->energy = sum->x_m_x;
        own->eigenvalue = sum->x_d_x == 0 ? 1 : sum->x_m_x / sum->x_d_x;
    }
    if (sum->first_bad != INT64_MAX) {
        own->defect = DEFECT_PIVOT;
        row = self->tables.row_at[sum->first_bad];
    } else if (self->rules && own->probe_state == PROBE_STUCK) {
        own->defect = DEFECT_SINGULAR;
        row = own->probe_row;
    } else if (!self->rules && job->has_probe && is_singular(self, sum)) {
        own->defect = DEFECT_SINGULAR;
        row = self->tables.row_at[sum->most_blamed];
    }
    /* Reading half of an unsymmetric matrix may be what caused either of those. */
    for (int i = 1; i >= 0 && self->mirror_count; i--) {
        mirror_tally tally = own->mirrors[i];
        if (!tally.has_nonzero || !tally.first_difference) continue;
        mirror_pair pair = self->mirrors[self->mirror_count - (int64_t)tally.first_difference];
        own->defect = DEFECT_UNSYMMETRIC;
        own->column = pair.column;
        row = pair.row;
    }
    own->columns = job->columns;
    own->negative = sum->negative;
    own->replaced = sum->replaced;
    pivot_report report = {row, block_of_row(self, row), sum->log_determinant, sum->smallest_pivot};
    own->report = report;
    if (job->reports) job->reports[member] = report;
    if (job->summaries) write_summary(own, job->summaries, job->summary_size, member);
}

#endif
