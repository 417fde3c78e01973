/* The checked loop. Several passes are always queued, so the device never waits for the host.
 *
 *     GEMM stream:            | multiply |  the next slot's ...
 *     slot's stream:  poison -+          +- sum the rows, copy the sums to the host
 *
 * A slot is not poisoned again until its sums are judged, so a wrong result is there to study. */
#include "burn/matrix/load.h"

#include <string.h>

/* A NaN as a float and, twice over, as a double; and larger than any INT8 result. */
static const uint32_t POISON = 0x7ff8dead;

enum {
    PACKET_BYTES = 16, /* what a thread of sum_rows reads at once */
    BAND_COLUMNS = 64, /* and how many it reads for each of its atomic additions */
    LOST_COLUMNS = 16, /* keeps the GEMM on the matrix units */
};

static size_t cell_bytes(const burn_matrix *self) {
    return aw_format_describe(self->problem->format)->result_bytes;
}

/* Queues the GEMM for the first `columns` of the slot's result. */
static aw_status multiply(burn_matrix *matrix, const burn_slot *slot, size_t columns) {
    burn_matrix_operands o = burn_matrix_describe(matrix);
    if (slot->is_repeat) {
        o.a = (char *)matrix->repeats.a + slot->shift.rows * burn_matrix_line_bytes(matrix);
        o.b = (char *)matrix->repeats.b + slot->shift.columns * burn_matrix_line_bytes(matrix);
    }
    return aw_gemm(matrix->stream, o.format, AW_TRANS, AW_NO_TRANS, o.n, (int64_t)columns, o.k, 1,
                   o.a, o.k, o.b, o.k, 0, slot->result, o.n);
}

static aw_status poison(burn_matrix *self, aw_stream *stream, void *cells, size_t count) {
    return aw_fill_async(stream, cells, &POISON, sizeof POISON,
                         count * cell_bytes(self) / sizeof POISON);
}

static aw_status flip(burn_matrix *self, void *bytes, size_t bit) {
    aw_kernel *kernel;
    TRY(aw_module_kernel(self->module, "flip", &kernel));
    return aw_launch(self->stream, kernel, AW_SHAPE(.grid = {1}, .block = {1}),
                     AW_ARGS(bytes, bit));
}

void burn_matrix_plant(burn_matrix *matrix, burn_matrix_fault fault) { matrix->fault = fault; }

static aw_status multiply_with_fault(burn_matrix *self, const burn_slot *slot,
                                     burn_matrix_fault fault) {
    size_t n = self->problem->n;
    size_t sign_bit = 8 * aw_format_describe(self->problem->format)->operand_bytes - 1;
    char *cell = (char *)slot->result + (fault.column * n + fault.row) * cell_bytes(self);
    if (fault.kind == BURN_FAULT_COMMON) TRY(flip(self, self->a, sign_bit));
    TRY(multiply(self, slot, fault.kind == BURN_FAULT_LOST_WRITE ? n - LOST_COLUMNS : n));
    if (fault.kind == BURN_FAULT_FLIP) TRY(flip(self, cell, fault.bit));
    if (fault.kind == BURN_FAULT_NAN) TRY(poison(self, self->stream, cell, 1));
    return AW_OK;
}

static aw_status sum_rows(burn_matrix *self, const burn_slot *slot, uint64_t *sums) {
    const burn_tables *tables = &self->workspace->tables;
    size_t n = self->problem->n, packets = n * cell_bytes(self) / PACKET_BYTES;
    size_t block = MIN(packets, BURN_BLOCK);
    return aw_launch(slot->stream, slot->is_repeat ? self->sum_row_bits : self->sum_rows,
                     AW_SHAPE(.grid = {packets / block, n / BAND_COLUMNS}, .block = {block}),
                     AW_ARGS(slot->result, n, tables->a.line_exponents, tables->b.line_exponents,
                             tables->weights, sums, slot->shift.rows, slot->shift.columns));
}

/* Buffers are allocated one a pass, so that the load starts at once. Running out is no failure:
 * "all of the memory" can only mean as much as there turns out to be. */
static void change_buffer(burn_matrix *self, burn_slot *slot) {
    void *fresh = NULL;
    if (self->spare_count < self->spares_wanted &&
        aw_alloc(self->device, AW_MEMORY_DEVICE, burn_matrix_result_bytes(self), &fresh) != AW_OK)
        self->spares_wanted = self->spare_count;
    if (!fresh && !self->spare_count) return;
    void **spare = &self->spares[fresh ? self->spare_count++ : self->queued % self->spare_count];
    void *next = fresh ? fresh : *spare;
    *spare = slot->result;
    slot->result = next;
}

/* Repeats wait for the host's checksums, until which each pass must be like the next. */
static void choose_operands(burn_matrix *self, burn_slot *slot) {
    slot->is_repeat = self->repeats.a && self->problem->has_checksums &&
                      self->queued % (uint64_t)self->options.repeat_period == 0;
    slot->shift = slot->is_repeat ? burn_repeats_next_shift(self) : (burn_shift){0};
}

static aw_status queue_product(burn_matrix *self, burn_slot *slot, burn_matrix_fault fault) {
    size_t n = self->problem->n;
    uint64_t *sums = self->workspace->sums[slot - self->ring];
    /* Or else a lost copy would leave the last pass's right answer here. */
    memset(slot->sums, 0, n * sizeof *sums);
    TRY(aw_fill_async(slot->stream, sums, &(uint32_t){0}, sizeof(uint32_t), 2 * n));
    TRY(poison(self, slot->stream, slot->result, n * n));
    TRY(aw_event_record(slot->poisoned, slot->stream));

    TRY(aw_stream_wait_event(self->stream, slot->poisoned));
    TRY(aw_event_record(slot->started, self->stream));
    TRY(multiply_with_fault(self, slot, fault));
    TRY(aw_event_record(slot->multiplied, self->stream));

    TRY(aw_stream_wait_event(slot->stream, slot->multiplied));
    TRY(sum_rows(self, slot, sums));
    TRY(aw_copy_async(slot->stream, slot->sums, sums, n * sizeof *sums));
    return aw_event_record(slot->checked, slot->stream);
}

static aw_status queue_pass(burn_matrix *self) {
    burn_slot *slot = &self->ring[self->queued++ % BURN_RING_SIZE];
    burn_matrix_fault fault = self->fault;
    self->fault = (burn_matrix_fault){0};
    change_buffer(self, slot);
    choose_operands(self, slot);
    return queue_product(self, slot, fault);
}

/* Until the host has its checksums, a pass can leave its judgement to the next if they agree. */
static aw_status can_defer(burn_matrix *self, const burn_slot *slot, bool *agree) {
    *agree = false;
    if (self->problem->has_checksums || self->retired == self->queued) return AW_OK;
    const burn_slot *next = &self->ring[self->retired % BURN_RING_SIZE];
    TRY(aw_event_wait(next->checked));
    *agree = !memcmp(slot->sums, next->sums, self->problem->n * sizeof *slot->sums);
    return AW_OK;
}

/* A chip whose arithmetic is unknown may round where others do not. If a problem's first answer is
 * only slightly off, and comes again bit for bit, its sums become those that later passes must
 * have. This overwrites the slot's result. */
static aw_status excuse_rounding(burn_matrix *self, burn_slot *slot, bool *is_excused) {
    burn_problem *problem = self->problem;
    *is_excused = false;
    if (slot->is_repeat || problem->is_settled ||
        burn_matrix_arithmetic(self, problem->format) != BURN_ARITHMETIC_UNKNOWN)
        return AW_OK;
    bool looks_rounded;
    TRY(burn_matrix_looks_rounded(self, slot, &looks_rounded));
    if (!looks_rounded) return AW_OK;
    size_t bytes = problem->n * sizeof *slot->sums;
    memcpy(self->doubted_sums, slot->sums, bytes);
    TRY(queue_product(self, slot, (burn_matrix_fault){0}));
    TRY(aw_event_wait(slot->checked));
    if (memcmp(self->doubted_sums, slot->sums, bytes) != 0) return AW_OK;
    memcpy(problem->checksums, slot->sums, bytes);
    *is_excused = problem->is_settled = self->has_rounded[problem->format] = true;
    return AW_OK;
}

static aw_status judge(burn_matrix *self, burn_slot *slot, uint64_t passes, burn_tally *tally) {
    size_t n = self->problem->n, wrong_rows = 0;
    const uint64_t *expected =
        slot->is_repeat ? burn_repeats_expect(self, slot) : burn_problem_checksums(self->problem);
    tally->passes += passes;
    tally->flops += 2 * (double)passes * (double)(n * n * self->problem->k);
    if (!expected) return AW_OK; /* a later repeat checks this one */
    for (size_t row = 0; row < n; row++) wrong_rows += slot->sums[row] != expected[row];
    tally->checked += passes * n * n;
    if (!wrong_rows) {
        self->problem->is_settled |= !slot->is_repeat;
        return AW_OK;
    }
    /* The error is recorded first, since the device may fail while it is studied. */
    size_t evidence_count = json_array_size(tally->evidence);
    tally->errors += passes * wrong_rows;
    TRY(burn_matrix_investigate(self, slot, expected, tally));
    bool is_excused;
    TRY(excuse_rounding(self, slot, &is_excused));
    if (!is_excused) return AW_OK;
    tally->errors -= passes * wrong_rows;
    json_array_remove(tally->evidence, evidence_count);
    return AW_OK;
}

static aw_status retire_pass(burn_matrix *self, burn_tally *tally) {
    burn_slot *slot = &self->ring[self->retired++ % BURN_RING_SIZE];
    double milliseconds;
    TRY(aw_event_wait(slot->checked));
    TRY(aw_event_elapsed(slot->started, slot->multiplied, &milliseconds));
    double now = os_seconds();
    tally->busy_seconds += milliseconds / 1000;
    tally->seconds += now - self->tallied_until;
    self->tallied_until = now;

    bool is_deferred;
    TRY(can_defer(self, slot, &is_deferred));
    uint64_t passes = self->deferred + 1;
    self->deferred = is_deferred ? passes : 0;
    return is_deferred ? AW_OK : judge(self, slot, passes, tally);
}

aw_status burn_matrix_step(burn_matrix *matrix, burn_tally *tally) {
    burn_tally_hand_over_errors(&matrix->trial, tally);
    if (matrix->queued == matrix->retired) matrix->tallied_until = os_seconds();
    if (matrix->queued - matrix->retired == BURN_RING_SIZE) TRY(retire_pass(matrix, tally));
    return queue_pass(matrix);
}

aw_status burn_matrix_drain(burn_matrix *matrix, burn_tally *tally) {
    while (matrix->retired < matrix->queued) TRY(retire_pass(matrix, tally));
    return AW_OK;
}

aw_status burn_matrix_run(burn_matrix *matrix, double seconds, burn_tally *tally) {
    double end = os_seconds() + seconds;
    do TRY(burn_matrix_step(matrix, tally));
    while (os_seconds() < end);
    return burn_matrix_drain(matrix, tally);
}
