/* Traffic across a square grid of two-way streets, from one corner to the opposite one. A street
 * takes longer the more cars it has, and each driver takes a quickest route. That equilibrium is
 * the minimum of a quadratic program (Beckmann), with a variable for each direction of each street
 * and a constraint for each crossing. */
#include "interior_point.h"

#include <stdlib.h>

enum { DIRECTIONS = 4, AVENUE_SPACING = 5 };
static const double cars = 100, minutes_for_a_car = 0.02;

typedef struct city {
    int32_t side, streets;
    int32_t (*leaving)[DIRECTIONS]; /* for each crossing: its streets, or -1 */
} city;

/* Opposite directions differ in their lowest bit. Gives -1 at the edge of the city. */
static int32_t next_crossing(const city *self, int32_t crossing, int direction) {
    int32_t along = direction < 2 ? crossing % self->side : crossing / self->side;
    int32_t sign = direction % 2 ? -1 : 1;
    if (along + sign < 0 || along + sign == self->side) return -1;
    return crossing + sign * (direction < 2 ? 1 : self->side);
}

static double minutes_when_empty(const city *self, int32_t crossing, int direction) {
    int32_t across = direction < 2 ? crossing / self->side : crossing % self->side;
    return across % AVENUE_SPACING ? 1 : 0.8;
}

static void solve(aw_stream *stream, city *self) {
    int32_t crossings = self->side * self->side, count = 0, row = 0;
    size_t most_rows = (DIRECTIONS + 1) * (size_t)crossings;
    int32_t *starts = allocate(most_rows + 1, sizeof *starts);
    int32_t *columns = allocate(3 * most_rows, sizeof *columns);
    double *values = allocate(3 * most_rows, sizeof *values), *q = allocate(most_rows, sizeof *q);
    double *b = allocate((size_t)crossings, sizeof *b), *x = allocate(most_rows, sizeof *x);

    for (int32_t c = 0; c < crossings; c++) {
        for (int d = 0; d < DIRECTIONS; d++) {
            self->leaving[c][d] = next_crossing(self, c, d) < 0 ? -1 : row;
            if (self->leaving[c][d] < 0) continue;
            q[row] = minutes_when_empty(self, c, d);
            columns[count] = row, values[count++] = minutes_for_a_car;
            starts[++row] = count;
        }
    }
    self->streets = row;

    /* The cars that leave a crossing, less those that arrive. The last follows from the others. */
    for (int32_t c = 0; c < crossings - 1; c++) {
        for (int d = 0; d < DIRECTIONS; d++) {
            if (self->leaving[c][d] < 0) continue;
            columns[count] = self->leaving[c][d], values[count++] = 1;
            columns[count] = self->leaving[next_crossing(self, c, d)][d ^ 1], values[count++] = -1;
        }
        starts[++row] = count;
    }
    b[0] = cars;

    quadratic_program program = {self->streets, crossings - 1, starts, columns, values, q, b};
    outcome result = minimize(stream, &program, x, stdout);
    if (!result.is_optimal) {
        fputs("it did not converge\n", stderr);
        exit(EXIT_FAILURE);
    }
    int32_t used = 0;
    for (int32_t s = 0; s < self->streets; s++) used += x[s] > 1e-4 * cars;
    printf("%d of %d streets are used, and the trip takes %.6f minutes\n", used, self->streets,
           -x[self->streets]);
    void *arrays[] = {starts, columns, values, q, b, x};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free(arrays[i]);
}

int main(int argc, char **argv) {
    char *end = "";
    long side = argc > 1 ? strtol(argv[1], &end, 10) : 30;
    if (argc > 2 || *end || side < 2 || side > 5000) {
        fputs("usage: quadratic_program [SIDE], with 2 to 5000 crossings on a side\n", stderr);
        return 2;
    }
    aw_device *device;
    aw_stream *stream;
    check(aw_device_open(NULL, &device));
    check(aw_stream_create(device, NULL, &stream));
    city grid = {.side = (int32_t)side};
    grid.leaving = allocate((size_t)(side * side), sizeof *grid.leaving);
    solve(stream, &grid);
    free(grid.leaving);
    aw_stream_destroy(stream);
    aw_device_close(device);
}
