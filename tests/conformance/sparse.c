/* CSR products against sums in long double. */
#include "conformance/conformance.h"

#include "base/os/os.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

/* An odd number, so that the arrays between guards are aligned to their elements and no more. */
enum { GUARD = 33 };
static const double guard_value = -77;

typedef struct shape {
    int64_t rows, columns;
    int64_t longest;   /* rows have from 0 to this many nonzeros, in no order and with repeats */
    bool has_full_row; /* but for one */
} shape;

/* The host's copy counts from 0. */
typedef struct matrix {
    aw_csr *handle;
    aw_csr_options options;
    bool is_double;
    int64_t *offsets, *indices;
    double *values;
} matrix;

static size_t real_size(bool is_double) { return is_double ? sizeof(double) : sizeof(float); }

static double random_real(bool is_double, uint64_t *seed) {
    double value = (double)(next_random(seed) >> 11) * 0x1p-52 - 1;
    return is_double ? value : (float)value;
}

static void *as_reals(bool is_double, const double *values, int64_t count) {
    if (is_double) return (void *)values;
    float *floats = host_memory((size_t)count * sizeof *floats);
    for (int64_t i = 0; i < count; i++) floats[i] = (float)values[i];
    return floats;
}

static void *upload_reals(bool is_double, const double *values, int64_t count) {
    if (!count) return NULL;
    return upload(as_reals(is_double, values, count), (size_t)count * real_size(is_double));
}

static void *upload_indices(uint64_t flags, const int64_t *indices, int64_t count) {
    if (!count) return NULL;
    size_t size = flags & AW_CSR_WIDE_INDICES ? sizeof(int64_t) : sizeof(int32_t);
    void *stored = host_memory((size_t)count * size);
    for (int64_t i = 0; i < count; i++) {
        int64_t index = indices[i] + (flags & AW_CSR_ONE_BASED ? 1 : 0);
        if (flags & AW_CSR_WIDE_INDICES)
            ((int64_t *)stored)[i] = index;
        else
            ((int32_t *)stored)[i] = (int32_t)index;
    }
    return upload(stored, (size_t)count * size);
}

static matrix make_matrix(shape size, bool is_double, uint64_t flags) {
    uint64_t seed = 1;
    size_t room = (size_t)(size.rows * size.longest + size.columns);
    matrix a = {.is_double = is_double,
                .offsets = host_memory((size_t)(size.rows + 1) * sizeof(int64_t)),
                .indices = host_memory(room * sizeof(int64_t)),
                .values = host_memory(room * sizeof(double))};
    int64_t count = 0;
    for (int64_t row = 0; row < size.rows; row++) {
        int64_t length = (int64_t)(next_random(&seed) % (uint64_t)(size.longest + 1));
        if (size.has_full_row && row == size.rows / 2) length = size.columns;
        for (; length; length--, count++) {
            a.indices[count] = (int64_t)(next_random(&seed) % (uint64_t)size.columns);
            a.values[count] = random_real(is_double, &seed);
        }
        a.offsets[row + 1] = count;
    }
    a.options =
        *AW_CSR_OPTIONS(.rows = size.rows, .columns = size.columns, .nonzeros = count,
                        .row_offsets = upload_indices(flags, a.offsets, size.rows + 1),
                        .column_indices = upload_indices(flags, a.indices, count),
                        .values = upload_reals(is_double, a.values, count),
                        .format = is_double ? AW_FORMAT_FP64 : AW_FORMAT_FP32, .flags = flags);
    OK(aw_csr_create(stream, &a.options, &a.handle));
    return a;
}

/* Guards lie before and after it, and in its padding. */
typedef struct operand {
    int64_t leading, count;
    double *host; /* from the first guard, as is `memory` */
    char *memory;
    void *start;
} operand;

/* One that must not be read is full of NaNs. */
static operand make_operand(bool is_double, int64_t rows, int64_t columns, int64_t padding,
                            bool is_read, uint64_t seed) {
    operand made = {.leading = rows + padding, .count = GUARD + (rows + padding) * columns + GUARD};
    made.host = host_memory((size_t)made.count * sizeof(double));
    for (int64_t i = 0; i < made.count; i++) made.host[i] = guard_value;
    for (int64_t j = 0; j < columns; j++)
        for (int64_t i = 0; i < rows; i++)
            made.host[GUARD + j * made.leading + i] = is_read ? random_real(is_double, &seed) : NAN;
    made.memory = upload_reals(is_double, made.host, made.count);
    made.start = made.memory + GUARD * real_size(is_double);
    return made;
}

enum { VECTOR = -1 };

typedef struct form {
    aw_transpose trans_a, trans_b;
    int64_t n, padding; /* n may be VECTOR */
    double alpha, beta;
} form;

typedef struct trial {
    const matrix *a;
    form form;
    int64_t m, n;
    operand b, c;
} trial;

static bool is_transposed(aw_transpose letter) { return letter != 'N' && letter != 'n'; }

static trial make_trial(const matrix *a, form f) {
    int64_t m = is_transposed(f.trans_a) ? a->options.columns : a->options.rows;
    int64_t k = a->options.rows + a->options.columns - m, n = f.n == VECTOR ? 1 : f.n;
    bool trans_b = is_transposed(f.trans_b);
    operand b =
        make_operand(a->is_double, trans_b ? n : k, trans_b ? k : n, f.padding, f.alpha != 0, 2);
    operand c = make_operand(a->is_double, m, n, 2 * f.padding, f.beta != 0, 3);
    return (trial){a, f, m, n, b, c};
}

static aw_status queue(aw_stream *on, const trial *t) {
    const form *f = &t->form;
    aw_csr *a = t->a->handle;
    void *b = t->b.start, *c = t->c.start;
    float alpha = (float)f->alpha, beta = (float)f->beta;
    if (f->n == VECTOR)
        return t->a->is_double ? aw_dcsrmv(on, f->trans_a, f->alpha, a, b, f->beta, c)
                               : aw_scsrmv(on, f->trans_a, alpha, a, b, beta, c);
    return t->a->is_double ? aw_dcsrmm(on, f->trans_a, f->trans_b, f->n, f->alpha, a, b,
                                       t->b.leading, f->beta, c, t->c.leading)
                           : aw_scsrmm(on, f->trans_a, f->trans_b, f->n, alpha, a, b, t->b.leading,
                                       beta, c, t->c.leading);
}

typedef struct cell {
    long double sum, magnitude;
    int terms;
} cell;

static void add_term(cell *to, long double term) {
    *to = (cell){to->sum + term, to->magnitude + fabsl(term), to->terms + 1};
}

/* Of all of C's memory. A guard has no magnitude, and so must be exact. */
static cell *reference_of(const trial *t) {
    const matrix *a = t->a;
    const form *f = &t->form;
    cell *cells = host_memory((size_t)t->c.count * sizeof *cells);
    for (int64_t i = 0; i < t->c.count; i++) cells[i].sum = t->c.host[i];
    for (int64_t j = 0; j < t->n; j++) {
        cell *column = cells + GUARD + j * t->c.leading;
        for (int64_t i = 0; i < t->m; i++) {
            long double before = column[i].sum;
            column[i].sum = 0;
            if (f->beta != 0) add_term(&column[i], f->beta * before);
        }
        for (int64_t row = 0; row < a->options.rows && f->alpha != 0; row++)
            for (int64_t at = a->offsets[row]; at < a->offsets[row + 1]; at++) {
                int64_t i = is_transposed(f->trans_a) ? a->indices[at] : row;
                int64_t l = is_transposed(f->trans_a) ? row : a->indices[at];
                int64_t in_b =
                    is_transposed(f->trans_b) ? l * t->b.leading + j : j * t->b.leading + l;
                add_term(&column[i],
                         (long double)f->alpha * a->values[at] * t->b.host[GUARD + in_b]);
            }
    }
    return cells;
}

static size_t bytes_of_c(const trial *t) { return (size_t)t->c.count * real_size(t->a->is_double); }

static void check_result(const trial *t) {
    const matrix *a = t->a;
    const cell *wanted = reference_of(t);
    const void *c = download(t->c.memory, bytes_of_c(t));
    for (int64_t i = 0; i < t->c.count; i++) {
        double got = a->is_double ? ((const double *)c)[i] : ((const float *)c)[i];
        long double tolerance = (wanted[i].terms + 2) * wanted[i].magnitude *
                                (a->is_double ? DBL_EPSILON : FLT_EPSILON);
        if (!(fabsl(got - wanted[i].sum) <= tolerance))
            FAIL("%s %" PRId64 " x %" PRId64 ", flags %" PRIu64 ", %c%c, n %" PRId64
                 ", alpha %g, beta %g: element %" PRId64 " is %.17g, and not %.17Lg",
                 a->is_double ? "double" : "float", a->options.rows, a->options.columns,
                 a->options.flags, t->form.trans_a, t->form.trans_b, t->form.n, t->form.alpha,
                 t->form.beta, i - GUARD, got, wanted[i].sum);
    }
}

static void try_form(const matrix *a, form f) {
    trial t = make_trial(a, f);
    OK(queue(stream, &t));
    check_result(&t);
}

/* One of each way to multiply. None reads C, so they can be repeated. */
static const form overwriting[] = {
    {'N', 'N', VECTOR, 0, 1, 0},
    {'T', 'N', VECTOR, 0, -2, 0},
    {'N', 'T', 5, 1, 0.5, 0},
    {'T', 'N', 3, 0, 1, 0},
};

static const form others[] = {
    {'n', 'N', VECTOR, 0, -1.5, 0.25},
    {'C', 'N', VECTOR, 0, 0.75, 1},
    {'N', 'N', VECTOR, 0, 0, -2},
    {'T', 'N', VECTOR, 0, 0, 0},
    {'N', 'N', 1, 0, 1, 1},
    {'N', 'N', 8, 3, 2, 0},
    {'N', 'c', 1, 2, 1, -1},
    {'t', 'T', 7, 3, -1, 0.5},
    {'T', 'T', 2, 1, 0, 3},
    {'N', 'N', 2, 1, 0, 1},
    {'N', 'N', 0, 1, 1, 2},
};

static void try_every_form(shape size, bool is_double, uint64_t flags) {
    matrix a = make_matrix(size, is_double, flags);
    for (size_t i = 0; i < COUNT_OF(overwriting); i++) try_form(&a, overwriting[i]);
    for (size_t i = 0; i < COUNT_OF(others); i++) try_form(&a, others[i]);
    aw_csr_destroy(a.handle);
}

static const shape modest = {301, 173, 9, true};

TEST(sparse_products_are_right_for_every_type_and_base) {
    for (uint64_t flags = 0; flags <= (AW_CSR_WIDE_INDICES | AW_CSR_ONE_BASED); flags++) {
        try_every_form(modest, true, flags);
        try_every_form(modest, false, flags);
    }
}

TEST(sparse_products_are_right_for_every_shape) {
    int64_t many = is_interpreted() ? 1031 : 5003;
    const shape shapes[] = {{1, 1, 0, true},   {1, 67, 0, true},       {67, 1, 1, false},
                            {40, 40, 0, true}, {many, 997, 16, false}, {9, 20011, 3, true}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) try_every_form(shapes[i], i % 2, i % 4);
}

TEST(sparse_products_follow_a_changing_pattern) {
    matrix a = make_matrix(modest, true, AW_CSR_CHANGING);
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < COUNT_OF(overwriting); i++) try_form(&a, overwriting[i]);
        int64_t count = a.options.nonzeros;
        for (int64_t at = 0; at < count; at++) a.indices[at] /= 2;
        for (int64_t row = 1; row < modest.rows; row++) a.offsets[row] /= 2;
        OK(aw_copy(stream, (void *)a.options.column_indices, upload_indices(0, a.indices, count),
                   (size_t)count * sizeof(int32_t)));
        OK(aw_copy(stream, (void *)a.options.row_offsets, upload_indices(0, a.offsets, modest.rows),
                   (size_t)modest.rows * sizeof(int32_t)));
    }
    aw_csr_destroy(a.handle);
}

TEST(sparse_bad_index_in_a_changing_pattern_loses_the_device) {
    if (info->backend != AW_BACKEND_CPU) skip_because("a GPU would stay lost for the other tests");
    matrix a = make_matrix(modest, true, AW_CSR_CHANGING);
    OK(aw_fill(stream, (void *)a.options.column_indices, &(int32_t){173}, sizeof(int32_t), 1));
    trial t = make_trial(&a, overwriting[1]);
    OK(queue(stream, &t));
    FAILS(AW_ERROR_DEVICE_LOST, "out of range", aw_stream_wait(stream));
    aw_csr_destroy(a.handle);
}

TEST(sparse_matrices_with_no_nonzeros_only_scale) {
    const shape shapes[] = {{0, 0, 0, false}, {0, 5, 0, false}, {5, 0, 0, false}, {7, 3, 0, false}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) try_every_form(shapes[i], i % 2, i);
}

TEST(sparse_products_take_more_columns_than_a_grid_has) {
    needs_speed("it takes 70,001 columns");
    matrix a = make_matrix((shape){3, 2, 1, true}, false, 0);
    try_form(&a, (form){'N', 'N', 70001, 1, 2, 0.5});
    try_form(&a, (form){'T', 'T', 70001, 1, 2, 0});
    aw_csr_destroy(a.handle);
}

static void change_values(matrix *a) {
    for (int64_t i = 0; i < a->options.nonzeros; i++) a->values[i] *= i % 2 ? 2 : -1;
    OK(aw_copy(stream, (void *)a->options.values,
               as_reals(a->is_double, a->values, a->options.nonzeros),
               (size_t)a->options.nonzeros * real_size(a->is_double)));
}

TEST(sparse_values_may_change) {
    matrix a = make_matrix(modest, true, 0);
    for (size_t i = 0; i < COUNT_OF(overwriting); i++) {
        try_form(&a, overwriting[i]);
        change_values(&a);
        try_form(&a, overwriting[i]);
    }
    aw_csr_destroy(a.handle);
}

static aw_graph *capture(const trial *t) {
    aw_stream *fresh;
    aw_graph *graph;
    OK(aw_stream_create(device, NULL, &fresh));
    OK(aw_capture_begin(fresh));
    aw_status status = queue(fresh, t);
    OK(aw_capture_end(fresh, &graph));
    OK(status);
    aw_stream_destroy(fresh);
    return graph;
}

TEST(sparse_products_are_captured_as_the_first_call_of_all) {
    NEEDS(aw_device_supports(device, AW_FEATURE_GRAPHS));
    matrix a = make_matrix(modest, true, AW_CSR_ONE_BASED);
    aw_graph *graphs[COUNT_OF(overwriting)];
    for (size_t i = 0; i < COUNT_OF(overwriting); i++) {
        trial t = make_trial(&a, overwriting[i]);
        graphs[i] = capture(&t);
        assert_memory_equal(download(t.c.memory, bytes_of_c(&t)), t.c.host, bytes_of_c(&t));
        for (int run = 0; run < 2; run++) {
            OK(aw_graph_launch(stream, graphs[i]));
            check_result(&t);
            change_values(&a);
        }
    }
    for (size_t i = 0; i < COUNT_OF(graphs); i++) aw_graph_destroy(graphs[i]);
    aw_csr_destroy(a.handle);
}

/* The stream then inherits the graph's scratch, in which nothing has been worked out. */
TEST(sparse_products_are_right_after_a_graph_that_never_ran) {
    NEEDS(aw_device_supports(device, AW_FEATURE_GRAPHS));
    matrix a = make_matrix((shape){5003, 997, 16, false}, false, 0);
    trial t = make_trial(&a, overwriting[0]);
    aw_graph_destroy(capture(&t));
    OK(queue(stream, &t));
    check_result(&t);
    aw_csr_destroy(a.handle);
}

typedef struct worker {
    os_thread thread;
    trial trials[COUNT_OF(overwriting)];
    aw_status status;
} worker;

static void *work(void *context) {
    worker *self = context;
    aw_stream *own = NULL;
    self->status = aw_stream_create(device, NULL, &own);
    for (size_t i = 0; i < 5 * COUNT_OF(self->trials) && self->status == AW_OK; i++)
        self->status = queue(own, &self->trials[i % COUNT_OF(self->trials)]);
    aw_stream_destroy(own);
    return NULL;
}

TEST(sparse_matrices_are_shared_by_threads_and_destroyed_while_busy) {
    matrix a = make_matrix(is_interpreted() ? modest : (shape){5003, 997, 16, true}, true, 0);
    worker workers[4];
    for (size_t w = 0; w < COUNT_OF(workers); w++)
        for (size_t i = 0; i < COUNT_OF(overwriting); i++) {
            form own = overwriting[i];
            own.alpha *= (double)(w + 1);
            workers[w].trials[i] = make_trial(&a, own);
        }
    for (size_t w = 0; w < COUNT_OF(workers); w++)
        assert_int_equal(os_thread_start(work, &workers[w], &workers[w].thread), 0);
    for (size_t w = 0; w < COUNT_OF(workers); w++) os_thread_join(workers[w].thread);
    aw_csr_destroy(a.handle);
    for (size_t w = 0; w < COUNT_OF(workers); w++) {
        assert_int_equal(workers[w].status, AW_OK);
        for (size_t i = 0; i < COUNT_OF(overwriting); i++) check_result(&workers[w].trials[i]);
    }
}

TEST(sparse_products_repeat_bit_for_bit_on_the_cpu) {
    if (info->backend != AW_BACKEND_CPU) skip_because("the vendors' sums are in no fixed order");
    matrix a = make_matrix((shape){20011, 997, 16, true}, true, 0);
    for (size_t i = 0; i < COUNT_OF(overwriting); i++) {
        trial t = make_trial(&a, overwriting[i]);
        OK(queue(stream, &t));
        const void *first = download(t.c.memory, bytes_of_c(&t));
        OK(queue(stream, &t));
        assert_memory_equal(download(t.c.memory, bytes_of_c(&t)), first, bytes_of_c(&t));
    }
    aw_csr_destroy(a.handle);
}

#define REFUSED(words, call) FAILS(AW_ERROR_INVALID_ARGUMENT, words, call)

static void check_refused(const char *words, const aw_csr_options *options) {
    aw_csr *made = (aw_csr *)options;
    REFUSED(words, aw_csr_create(stream, options, &made));
    assert_null(made);
}

#define REFUSED_WITH(words, good, change) \
    do {                                  \
        aw_csr_options changed = (good);  \
        changed.change;                   \
        check_refused(words, &changed);   \
    } while (0)

TEST(sparse_bad_options_are_named) {
    matrix a = make_matrix(modest, true, 0);
    REFUSED_WITH("rows is -1", a.options, rows = -1);
    REFUSED_WITH("columns is -2", a.options, columns = -2);
    REFUSED_WITH("nonzeros is -3", a.options, nonzeros = -3);
    REFUSED_WITH("too large for indices of 32 bits", a.options, columns = INT32_MAX);
    REFUSED_WITH("more than rows x columns", a.options, columns = 1);
    REFUSED_WITH("format is 3", a.options, format = AW_FORMAT_FP16);
    REFUSED_WITH("flags", a.options, flags = 8);
    REFUSED_WITH("row_offsets is NULL", a.options, row_offsets = NULL);
    REFUSED_WITH("column_indices is NULL", a.options, column_indices = NULL);
    REFUSED_WITH("values is NULL", a.options, values = NULL);
    REFUSED_WITH("values is not aligned", a.options, values = (const char *)a.options.values + 4);
    REFUSED_WITH("row_offsets needs", a.options, rows++);
    REFUSED_WITH("values needs", a.options, nonzeros++);
    REFUSED_WITH("row_offsets[0] is 0", a.options, flags = AW_CSR_ONE_BASED);
    check_refused("options is NULL", NULL);
    REFUSED("matrix is NULL", aw_csr_create(stream, &a.options, NULL));
    aw_csr_destroy(a.handle);
    aw_csr_destroy(NULL);
}

TEST(sparse_bad_offsets_and_indices_are_named) {
    const struct {
        int64_t offsets[4], indices[4];
        const char *words;
    } mistakes[] = {
        {{1, 2, 2, 4}, {0, 4, 1, 2}, "row_offsets[0]"},
        {{0, 3, 2, 4}, {0, 4, 1, 2}, "row_offsets[2]"},
        {{0, 5, 5, 4}, {0, 4, 1, 2}, "row_offsets[1]"},
        {{0, 2, 2, 3}, {0, 4, 1, 2}, "row_offsets[3]"},
        {{0, 2, 2, 4}, {0, 5, 1, 2}, "column_indices[1]"},
        {{0, 2, 2, 4}, {0, 4, 1, -1}, "column_indices[3]"},
    };
    const void *values = memory_of_kind(AW_MEMORY_DEVICE, 4 * sizeof(double));
    for (uint64_t flags = 0; flags <= (AW_CSR_WIDE_INDICES | AW_CSR_ONE_BASED); flags++)
        for (size_t i = 0; i < COUNT_OF(mistakes); i++)
            check_refused(
                mistakes[i].words,
                AW_CSR_OPTIONS(.rows = 3, .columns = 5, .nonzeros = 4, .values = values,
                               .row_offsets = upload_indices(flags, mistakes[i].offsets, 4),
                               .column_indices = upload_indices(flags, mistakes[i].indices, 4),
                               .flags = flags));
}

TEST(sparse_a_bad_index_is_found_after_a_million_good_ones) {
    enum { COUNT = 1100000 };
    int64_t *indices = host_memory(COUNT * sizeof *indices);
    indices[COUNT - 1] = COUNT;
    check_refused(
        "column_indices[1099999] is 1100000",
        AW_CSR_OPTIONS(.rows = 1, .columns = COUNT, .nonzeros = COUNT,
                       .row_offsets = upload_indices(0, (int64_t[]){0, COUNT}, 2),
                       .column_indices = upload_indices(0, indices, COUNT),
                       .values = memory_of_kind(AW_MEMORY_DEVICE, COUNT * sizeof(double))));
}

TEST(sparse_bad_arguments_are_named_and_nothing_is_written) {
    matrix made = make_matrix((shape){40, 50, 3, false}, true, 0);
    trial t = make_trial(&made, (form){'N', 'N', 2, 0, 1, 1});
    aw_csr *a = made.handle;
    double *b = t.b.start, *c = t.c.start;
    REFUSED("stream is NULL", aw_dcsrmv(NULL, 'N', 1, a, b, 0, c));
    REFUSED("trans is 88", aw_dcsrmv(stream, 'X', 1, a, b, 0, c));
    REFUSED("a is NULL", aw_dcsrmv(stream, 'N', 1, NULL, b, 0, c));
    REFUSED("a holds doubles", aw_scsrmv(stream, 'N', 1, a, t.b.start, 0, t.c.start));
    REFUSED("x is NULL", aw_dcsrmv(stream, 'N', 1, a, NULL, 0, c));
    REFUSED("y is NULL", aw_dcsrmv(stream, 'N', 1, a, b, 0, NULL));
    REFUSED("y needs", aw_dcsrmv(stream, 'T', 1, a, b, 0, c + 70));
    REFUSED("must not overlap x", aw_dcsrmv(stream, 'N', 1, a, c, 0, c));
    REFUSED("trans_a is 0", aw_dcsrmm(stream, 0, 'N', 2, 1, a, b, 50, 0, c, 40));
    REFUSED("trans_b is 0", aw_dcsrmm(stream, 'N', 0, 2, 1, a, b, 50, 0, c, 40));
    REFUSED("n is -1", aw_dcsrmm(stream, 'N', 'N', -1, 1, a, b, 50, 0, c, 40));
    REFUSED("ldb is 49", aw_dcsrmm(stream, 'N', 'N', 2, 1, a, b, 49, 0, c, 40));
    REFUSED("ldb is 1", aw_dcsrmm(stream, 'N', 'T', 2, 1, a, b, 1, 0, c, 40));
    REFUSED("ldc is 40", aw_dcsrmm(stream, 'T', 'N', 2, 1, a, b, 50, 0, c, 40));
    REFUSED("b needs", aw_dcsrmm(stream, 'N', 'N', 3, 1, a, b, 50, 0, c, 40));
    OK(aw_dcsrmv(stream, 'N', 0, a, NULL, 1, c));
    assert_memory_equal(download(t.c.memory, bytes_of_c(&t)), t.c.host, bytes_of_c(&t));
    aw_csr_destroy(a);
}

TEST(sparse_matrices_belong_to_one_device) {
    if (info->backend == AW_BACKEND_CPU) skip_because("the CPU is the other device in this test");
    matrix a = make_matrix(modest, true, 0);
    trial t = make_trial(&a, overwriting[0]);
    aw_device *cpu;
    aw_stream *other;
    OK(aw_device_open("cpu", &cpu));
    OK(aw_stream_create(cpu, NULL, &other));
    REFUSED("but the stream is of cpu", queue(other, &t));
    aw_stream_destroy(other);
    aw_device_close(cpu);
    aw_csr_destroy(a.handle);
}
