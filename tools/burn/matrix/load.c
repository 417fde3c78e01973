/* Choosing a problem's size, and putting it on the device. */
#include "burn/matrix/load.h"

#include <math.h>
#include <string.h>

extern const aw_compile_options burn_matrix_module;

/* Long enough for FP32 at full size on a big GPU, and short enough for a prompt stop. */
static const double LONGEST_PASS_SECONDS = 0.1;
static const size_t MOST_HOST_BYTES = (size_t)1 << 30;
enum { MIN_N = 64, GPU_TRIAL_SIZE = 2048, CPU_TRIAL_SIZE = 256 };

static aw_status create_slot(aw_device *device, burn_slot *slot) {
    /* A higher priority lets the check in as soon as a GEMM leaves room. */
    TRY(aw_stream_create(device, AW_STREAM_OPTIONS(.priority = 1), &slot->stream));
    TRY(aw_event_create(device, AW_EVENT_OPTIONS(.flags = AW_EVENT_NO_TIMING), &slot->poisoned));
    TRY(aw_event_create(device, NULL, &slot->started));
    TRY(aw_event_create(device, NULL, &slot->multiplied));
    return aw_event_create(device, AW_EVENT_OPTIONS(.flags = AW_EVENT_NO_TIMING | AW_EVENT_SLEEP),
                           &slot->checked);
}

static void destroy_slot(burn_slot *slot) {
    aw_event_destroy(slot->poisoned);
    aw_event_destroy(slot->started);
    aw_event_destroy(slot->multiplied);
    aw_event_destroy(slot->checked);
    aw_stream_destroy(slot->stream);
}

static aw_status create_parts(burn_matrix *self) {
    TRY(aw_device_memory(self->device, &self->free_bytes, NULL));
    TRY(aw_module_compile(self->device, &burn_matrix_module, &self->module));
    TRY(aw_stream_create(self->device, NULL, &self->stream));
    for (size_t i = 0; i < BURN_RING_SIZE; i++) TRY(create_slot(self->device, &self->ring[i]));
    return aw_alloc(self->device, AW_MEMORY_DEVICE, sizeof *self->workspace, &self->workspace);
}

aw_status burn_matrix_create(aw_device *device, const burn_matrix_options *options,
                             burn_matrix **matrix) {
    burn_matrix *self;
    *matrix = NULL;
    TRY(aw_alloc(device, AW_MEMORY_PINNED, sizeof *self, &self));
    memset(self, 0, sizeof *self);
    self->device = device;
    self->options = *options;
    if (options->pass_seconds <= 0 || options->pass_seconds > LONGEST_PASS_SECONDS)
        self->options.pass_seconds = LONGEST_PASS_SECONDS;
    TRY_OR_UNDO(create_parts(self), burn_matrix_destroy(self));
    *matrix = self;
    return AW_OK;
}

void burn_matrix_destroy(burn_matrix *matrix) {
    if (!matrix) return;
    burn_matrix_unload(matrix);
    for (size_t i = 0; i < BURN_FORMAT_COUNT; i++) burn_problem_checksums(&matrix->problems[i]);
    for (size_t i = 0; i < BURN_RING_SIZE; i++) destroy_slot(&matrix->ring[i]);
    json_decref(matrix->trial.evidence);
    aw_stream_destroy(matrix->stream);
    aw_module_destroy(matrix->module);
    aw_free(matrix->device, matrix->workspace);
    aw_free(matrix->device, matrix);
}

static void release(burn_matrix *self, void **memory) {
    aw_free(self->device, *memory);
    *memory = NULL;
}

void burn_matrix_unload(burn_matrix *matrix) {
    release(matrix, &matrix->a);
    release(matrix, &matrix->b);
    for (size_t i = 0; i < BURN_RING_SIZE; i++) release(matrix, &matrix->ring[i].result);
    while (matrix->spare_count) release(matrix, &matrix->spares[--matrix->spare_count]);
    burn_repeats *repeats = &matrix->repeats;
    release(matrix, &repeats->a);
    release(matrix, &repeats->b);
    release(matrix, &repeats->first_result);
    repeats->order = BURN_ORDER_UNKNOWN;
    repeats->queued = repeats->judged = 0;
    matrix->spares_wanted = 0;
    matrix->problem = NULL;
    matrix->queued = matrix->retired = matrix->deferred = 0;
}

aw_status burn_matrix_operand_kernel(burn_matrix *matrix, const char *stem, aw_kernel **kernel) {
    char name[32];
    snprintf(name, sizeof name, "%s<uint%zu_t>", stem,
             8 * aw_format_describe(matrix->problem->format)->operand_bytes);
    return aw_module_kernel(matrix->module, name, kernel);
}

static aw_status expand(burn_matrix *self, const burn_operand *tables, void **operand) {
    const burn_problem *problem = self->problem;
    aw_kernel *kernel;
    TRY(burn_matrix_operand_kernel(self, "expand", &kernel));
    TRY(aw_alloc(self->device, AW_MEMORY_DEVICE, problem->n * burn_matrix_line_bytes(self),
                 operand));
    return aw_launch(self->stream, kernel, AW_SHAPE(.grid = {1, problem->n}, .block = {BURN_BLOCK}),
                     AW_ARGS(*operand, problem->k, burn_formats[problem->format].exponent_bits,
                             tables->pool, tables->offsets, tables->line_exponents,
                             tables->depth_exponents));
}

static aw_status find_result_kernel(burn_matrix *self, const char *stem, const char *more,
                                    aw_kernel **kernel) {
    aw_format format = self->problem->format;
    const char *type = format == AW_FORMAT_FP64 ? "double" : "float";
    char name[32];
    snprintf(name, sizeof name, "%s<%s%s>", stem, format == AW_FORMAT_INT8 ? "int32_t" : type,
             more);
    return aw_module_kernel(self->module, name, kernel);
}

static aw_status upload(burn_matrix *self, burn_problem *problem) {
    self->problem = problem;
    TRY(find_result_kernel(self, "sum_rows", ", true", &self->sum_rows));
    TRY(find_result_kernel(self, "read_row", "", &self->read_row));
    burn_tables *tables = &self->workspace->tables;
    TRY(aw_copy_async(self->stream, tables, &problem->tables, sizeof *tables));
    TRY(expand(self, &tables->a, &self->a));
    TRY(expand(self, &tables->b, &self->b));
    size_t bytes = burn_matrix_result_bytes(self);
    for (size_t i = 0; i < BURN_RING_SIZE; i++)
        TRY(aw_alloc(self->device, AW_MEMORY_DEVICE, bytes, &self->ring[i].result));
    return aw_stream_wait(self->stream);
}

/* INT8's exact operands have full entropy already. */
static bool has_repeats(const burn_matrix *self, aw_format format) {
    return self->options.repeat_period && burn_formats[format].exponent_bits;
}

static size_t bytes_needed(const burn_matrix *self, aw_format format, size_t n, size_t k) {
    const aw_format_info *info = aw_format_describe(format);
    bool repeats = has_repeats(self, format);
    size_t lines = n + (repeats ? burn_repeats_lines(n) : 0),
           results = BURN_RING_SIZE + (size_t)repeats;
    return 2 * lines * k * info->operand_bytes + results * n * n * info->result_bytes;
}

/* Halves a size until the problem is within both limits, or is as small as can be. */
static void generate_within(burn_matrix *self, aw_format format, size_t n, size_t k, size_t bytes,
                            double multiplications) {
    while (n > MIN_N &&
           (bytes_needed(self, format, n, k) > bytes || (double)(n * n * k) > multiplications))
        *(k > 2 * n ? &k : &n) /= 2;
    burn_problem_generate(&self->problems[format], format, n, k, self->options.seed,
                          burn_matrix_arithmetic(self, format) == BURN_EXACT_IF_POSITIVE);
}

/* A small trial runs below the device's best rate, so the passes come out on the short side. */
static aw_status generate_to_suit(burn_matrix *self, aw_format format) {
    const aw_device_info *info = aw_device_describe(self->device);
    size_t free_bytes;
    TRY(aw_device_memory(self->device, &free_bytes, NULL));
    size_t bytes = info->integrated ? MIN(free_bytes / 4, MOST_HOST_BYTES) : free_bytes / 2;
    if (self->options.spread_bytes) bytes = MIN(bytes, self->options.spread_bytes);

    size_t size = info->backend == AW_BACKEND_CPU ? CPU_TRIAL_SIZE : GPU_TRIAL_SIZE;
    burn_problem *trial = &self->problems[format];
    double seconds;
    generate_within(self, format, size, size, bytes, INFINITY);
    TRY(upload(self, trial));
    TRY(burn_matrix_try(self, &seconds));
    burn_matrix_unload(self);

    double rate = (double)(trial->n * trial->n * trial->k) / seconds;
    generate_within(self, format, BURN_MAX_N, burn_formats[format].k, bytes,
                    rate * self->options.pass_seconds);
    self->is_sized[format] = true;
    return AW_OK;
}

aw_status burn_matrix_load(burn_matrix *matrix, aw_format format) {
    burn_matrix_unload(matrix);
    TRY(aw_gemm_supports(matrix->device, format));
    if (!matrix->is_sized[format]) TRY(generate_to_suit(matrix, format));
    const burn_problem *problem = &matrix->problems[format];
    TRY(upload(matrix, &matrix->problems[format]));
    size_t used = bytes_needed(matrix, format, problem->n, problem->k);
    size_t left = matrix->options.spread_bytes > used ? matrix->options.spread_bytes - used : 0;
    matrix->spares_wanted = MIN(left / burn_matrix_result_bytes(matrix), BURN_MAX_SPARES);
    if (!has_repeats(matrix, format)) return AW_OK;
    TRY(find_result_kernel(matrix, "sum_rows", ", false", &matrix->sum_row_bits));
    return burn_repeats_load(matrix);
}

burn_matrix_operands burn_matrix_describe(const burn_matrix *matrix) {
    const burn_problem *problem = matrix->problem;
    return (burn_matrix_operands){.format = problem->format,
                                  .n = (int64_t)problem->n,
                                  .k = (int64_t)problem->k,
                                  .a = matrix->a,
                                  .b = matrix->b,
                                  .c = matrix->ring[0].result};
}

json_t *burn_matrix_parameters(const burn_matrix *matrix) {
    const burn_problem *problem = matrix->problem;
    return json_pack("{s:I, s:I, s:i, s:i, s:I, s:I, s:I}", "n", (json_int_t)problem->n, "k",
                     (json_int_t)problem->k, "product_bits", problem->product_bits,
                     "planted_errors_caught", matrix->planted_errors_caught[problem->format],
                     "result_buffers", BURN_RING_SIZE + (json_int_t)matrix->spares_wanted,
                     "free_bytes", (json_int_t)matrix->free_bytes, "budget_bytes",
                     (json_int_t)matrix->options.spread_bytes);
}

json_t *burn_matrix_details(const burn_matrix *matrix) {
    const burn_repeats *repeats = &matrix->repeats;
    json_t *is_permuted = repeats->order == BURN_ORDER_UNKNOWN
                              ? json_null()
                              : json_boolean(repeats->order == BURN_ORDER_IS_FREE);
    json_t *shortfall = NULL;
    if (matrix->has_rounded[matrix->problem->format])
        shortfall = json_sprintf("its answers are slightly off, the same way on every repeat, and "
                                 "anywarp does not know how %s rounds in this format",
                                 aw_device_describe(matrix->device)->arch);
    return json_pack("{s:I, s:o, s:o*}", "full_entropy_passes", (json_int_t)repeats->judged,
                     "permuted", is_permuted, "shortfall", shortfall);
}
