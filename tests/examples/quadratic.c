/* examples/quadratic_program */
#include "runs.h"

#include "quadratic_program/interior_point.h"

#include <math.h>

#define PROGRAM (BUILD_DIR "/bin/quadratic_program")

/* Half the cars take each of the two routes, along one avenue and one plain street. */
TEST(quadratic_traffic_round_one_block_splits_evenly) {
    process run = RUN(PROGRAM, "2");
    EXITS(run, 0);
    CONTAINS(run.out, "4 of 8 streets are used, and the trip takes 3.800000 minutes");
    run = RUN(PROGRAM);
    EXITS(run, 0);
    run = RUN(PROGRAM, "1");
    EXITS(run, 2);
}

static outcome outcome_of(const quadratic_program *program, double *solution) {
    aw_device *device;
    aw_stream *stream;
    OK(aw_device_open(NULL, &device));
    OK(aw_stream_create(device, NULL, &stream));
    outcome result = minimize(stream, program, solution, NULL);
    aw_stream_destroy(stream);
    aw_device_close(device);
    return result;
}

enum { N = 60, M = 20, ROWS = N + M };

/* q and b are made to fit a chosen x, y and z. Every third variable is at its bound. */
TEST(quadratic_programs_reach_a_planted_solution) {
    for (uint64_t trial = 1; trial <= 5; trial++) {
        uint64_t seed = trial;
        int32_t starts[ROWS + 1] = {0}, columns[ROWS * ROWS], count = 0;
        double values[ROWS * ROWS], planted[ROWS], product[ROWS] = {0}, q[N], found[ROWS];
        for (int32_t i = 0; i < ROWS; starts[++i] = count) {
            planted[i] = i < N && i % 3 == 0 ? 0 : 2 + random_within(&seed, 1);
            for (int32_t j = 0; j <= i && j < N; j++) {
                if (i < N ? j < i - 1 : j != 3 * (i - N) + 1 && next_random(&seed) % 10) continue;
                columns[count] = j;
                double value = values[count++] = i == j ? 2.5 : random_within(&seed, 1);
                product[i] += value * planted[j];
                if (i != j) product[j] += value * planted[i];
            }
        }
        for (int32_t i = 0; i < N; i++) q[i] = (i % 3 == 0) - product[i];
        quadratic_program program = {N, M, starts, columns, values, q, product + N};
        assert_true(outcome_of(&program, found).is_optimal);
        for (int32_t i = 0; i < N; i++) assert_true(fabs(found[i] - planted[i]) < 1e-5);
    }
}

/* A linear program, with x0 + x1 = b twice over. */
TEST(quadratic_program_may_repeat_a_constraint_but_not_be_infeasible) {
    double b[] = {3, 3}, found[4];
    quadratic_program program = {2,
                                 2,
                                 (int32_t[]){0, 1, 2, 4, 6},
                                 (int32_t[]){0, 1, 0, 1, 0, 1},
                                 (double[]){0, 0, 1, 1, 1, 1},
                                 (double[]){2, 5},
                                 b};
    outcome result = outcome_of(&program, found);
    assert_true(result.is_optimal);
    NEAR(result.objective, 6, 1e-8);
    b[0] = b[1] = -3;
    assert_false(outcome_of(&program, found).is_optimal);
}
