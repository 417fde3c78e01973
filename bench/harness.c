#include "harness.h"

#include <getopt.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <time.h>

static const char usage[] =
    "usage: %s [--symmetric] [--batch N] [--right-hand-sides N] [--repeat N] [--cpu-time]\n"
    "          [--set SETTING]... FILE.csr...\n"
    "Prints a line that names the solver, then a line of JSON for each file, with times in ms.";

typedef struct settings {
    int32_t batch, right_hand_sides, repeat;
    bool is_indefinite;
} settings;

static clockid_t timer = CLOCK_MONOTONIC;

void die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) die("out of host memory");
    return memory;
}

/* Matrix q of the batch has its diagonal scaled by 1 + q / 1024, and solution c is c + 1 in every
 * row, so that a solver that mixes them up fails the check. */
static problem problem_read(const char *path, const settings *how) {
    problem self = {.a = matrix_read(path),
                    .is_indefinite = how->is_indefinite,
                    .batch = how->batch,
                    .right_hand_sides = how->right_hand_sides};
    size_t rows = (size_t)self.a.rows, nonzeros = (size_t)self.a.nonzeros;
    size_t vectors = (size_t)self.batch * (size_t)self.right_hand_sides;
    self.values = allocate((size_t)self.batch, nonzeros * sizeof(double));
    self.b = allocate(vectors, rows * sizeof(double));
    self.x = allocate(vectors, rows * sizeof(double));
    self.value_bytes = (size_t)self.batch * nonzeros * sizeof(double);
    self.vector_bytes = vectors * rows * sizeof(double);

    double *solution = allocate(rows, sizeof *solution), *b = self.b, *values = self.values;
    for (int32_t q = 0; q < self.batch; q++, values += nonzeros) {
        for (int32_t row = 0; row < self.a.rows; row++)
            for (int32_t k = self.a.starts[row]; k < self.a.starts[row + 1]; k++)
                values[k] = self.a.values[k] * (self.a.columns[k] == row ? 1 + q / 1024.0 : 1);
        for (int32_t c = 0; c < self.right_hand_sides; c++, b += rows) {
            for (size_t row = 0; row < rows; row++) solution[row] = c + 1;
            matrix_multiply(&self.a, values, solution, b);
        }
    }
    free(solution);
    return self;
}

static void problem_free(problem *self) {
    matrix_free(&self->a);
    free(self->values);
    free(self->b);
    free(self->x);
}

static double worst_of(const problem *self, matrix_measure *measure) {
    size_t rows = (size_t)self->a.rows, start = 0;
    const double *values = self->values;
    double worst = 0;
    for (int32_t q = 0; q < self->batch; q++, values += self->a.nonzeros)
        for (int32_t c = 0; c < self->right_hand_sides; c++, start += rows) {
            double error = measure(&self->a, values, self->x + start, self->b + start);
            if (isnan(error) || error > worst) worst = error;
        }
    return worst;
}

static double now_ms(void) {
    struct timespec now;
    clock_gettime(timer, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static void print_times(const char *name, void (*phase)(void), int32_t count) {
    printf("\"%s\": [", name);
    for (int32_t i = 0; i < count; i++) {
        double start = now_ms();
        phase();
        printf("%s%.6f", i ? ", " : "", now_ms() - start);
    }
    printf("], ");
}

static void measure(const char *path, const settings *how) {
    problem given = problem_read(path, how);
    solver_upload(&given);
    printf("{\"rows\": %d, ", given.a.rows);
    print_times("analysis", solver_analyze, 1);
    print_times("first_factor", solver_factor, 1);
    print_times("factor", solver_factor, how->repeat);
    print_times("first_solve", solver_solve, 1);
    print_times("solve", solver_solve, how->repeat);
    solver_finish();
    /* With neither pivoting nor refinement, LDL' may lose half the digits. */
    double residual = worst_of(&given, matrix_residual), most = how->is_indefinite ? 1e-4 : 1e-6;
    if (!(residual <= most)) die("%s: the answer is wrong: its residual is %g", path, residual);
    printf("\"residual\": %.2e, \"backward_error\": %.2e}\n", residual,
           worst_of(&given, matrix_backward_error));
    problem_free(&given);
}

static int32_t parse_count(const char *text) {
    char *end;
    long count = strtol(text, &end, 10);
    if (*end || count < 1 || count > INT32_MAX) die("'%s' is not a count of 1 or more", text);
    return (int32_t)count;
}

int main(int argc, char **argv) {
    static const struct option options[] = {{"batch", required_argument, NULL, 'b'},
                                            {"right-hand-sides", required_argument, NULL, 'r'},
                                            {"repeat", required_argument, NULL, 'n'},
                                            {"symmetric", no_argument, NULL, 'i'},
                                            {"cpu-time", no_argument, NULL, 'c'},
                                            {"set", required_argument, NULL, 's'},
                                            {0}};
    settings how = {.batch = 1, .right_hand_sides = 1, .repeat = 11};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        switch (option) {
        case 'b': how.batch = parse_count(optarg); break;
        case 'r': how.right_hand_sides = parse_count(optarg); break;
        case 'n': how.repeat = parse_count(optarg); break;
        case 'i': how.is_indefinite = true; break;
        case 'c': timer = CLOCK_PROCESS_CPUTIME_ID; break;
        case 's':
            if (!solver_set(optarg)) die("this solver has no setting '%s'", optarg);
            break;
        default: die(usage, argv[0]);
        }
    }
    if (optind == argc) die(usage, argv[0]);
    solver_open(stdout);
    putchar('\n');
    for (int i = optind; i < argc; i++) measure(argv[i], &how);
    if (fflush(stdout) != 0) die("cannot write the results");
}
