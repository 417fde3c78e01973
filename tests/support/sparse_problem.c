#include "support/sparse_problem.h"

#include <inttypes.h>
#include <math.h>

/* The graph of blocks, as a table of pairs. */
typedef struct sketch {
    int32_t size;
    int32_t *block_sizes;
    bool *is_joined;
    int32_t point_count; /* they come first, unless is_reversed */
    bool is_reversed;
    uint64_t seed;
} sketch;

static int32_t draw(uint64_t *seed, int64_t choices) {
    return (int32_t)(next_random(seed) % (uint64_t)choices);
}

static int32_t numbered(const sketch *self, int32_t block) {
    return self->is_reversed ? self->size - 1 - block : block;
}

static void join(sketch *self, int32_t a, int32_t b) {
    if (MIN(a, b) < 0 || MAX(a, b) >= self->size) return;
    int64_t i = numbered(self, a), j = numbered(self, b);
    self->is_joined[i * self->size + j] = self->is_joined[j * self->size + i] = true;
}

static void join_neighbours(sketch *self, problem_shape shape, int32_t block) {
    uint64_t *seed = &self->seed;
    int32_t size = self->size, side = (int32_t)ceil(sqrt(size));
    int32_t last_few = MIN(size, 3 + side / 2), others = size - last_few;
    switch (shape) {
    case SHAPE_RANDOM:
        for (int32_t k = draw(seed, 4); k > 0; k--) join(self, block, draw(seed, size));
        break;
    case SHAPE_GRID:
        if (block % side) join(self, block, block - 1);
        join(self, block, block - side);
        break;
    case SHAPE_BUNDLE:
        self->point_count = others;
        for (int32_t k = block < others ? 1 + draw(seed, 4) : 1; k > 0; k--)
            join(self, block, others + draw(seed, last_few));
        break;
    case SHAPE_DENSE:
        for (int32_t other = 0; other < block; other++) join(self, block, other);
        break;
    case SHAPE_FOREST:
        if (draw(seed, 8)) join(self, block, block + 1 + draw(seed, 6));
        break;
    case SHAPE_PATH: join(self, block, block + 1); break;
    case SHAPE_STAR:
        self->point_count = size - 1;
        join(self, block, size - 1);
        break;
    case SHAPE_ANGULAR:
        if (block % 3 || block >= others) join(self, block, block - 1);
        if (block % 3 == 2 || !draw(seed, 3)) join(self, block, others + draw(seed, last_few));
        if (block % 3 == 2) join(self, block, others);
        break;
    default: break;
    }
}

static sketch sketch_blocks(const problem_recipe *recipe) {
    int32_t size = recipe->blocks;
    sketch self = {.size = size,
                   .block_sizes = fixture_memory(size, sizeof(int32_t)),
                   .is_joined = fixture_memory((int64_t)size * size, sizeof(bool)),
                   .is_reversed = recipe->is_reversed,
                   .seed = recipe->seed};
    for (int32_t block = 0; block < size; block++) join_neighbours(&self, recipe->shape, block);
    for (int64_t block = 0; block < size; block++)
        self.is_joined[block * size + block] =
            !recipe->absent_diagonal || block % recipe->absent_diagonal;

    int32_t smallest = MAX(recipe->smallest_block, 1);
    int32_t largest = recipe->largest_block ? recipe->largest_block : MAX(smallest, 12);
    int32_t point_size = MAX(smallest, 1 + draw(&self.seed, MIN(largest, 4)));
    for (int32_t block = 0; block < size; block++) {
        bool is_point = recipe->shape == SHAPE_BUNDLE && block < self.point_count;
        self.block_sizes[numbered(&self, block)] =
            is_point ? point_size : smallest + draw(&self.seed, largest - smallest + 1);
    }
    if (recipe->huge_block && size > self.point_count) {
        int32_t block = self.point_count + draw(&self.seed, size - self.point_count);
        self.block_sizes[numbered(&self, block)] = recipe->huge_block;
    }
    return self;
}

static int64_t *first_rows_of(const sketch *self) {
    int64_t *first_rows = fixture_memory(self->size + 1, sizeof *first_rows);
    for (int32_t i = 0; i < self->size; i++)
        first_rows[i + 1] = first_rows[i] + self->block_sizes[i];
    return first_rows;
}

/* The same matrix with a block for each row. */
static sketch split_blocks(const sketch *whole) {
    const int64_t *first_rows = first_rows_of(whole);
    int64_t rows = first_rows[whole->size];
    sketch self = *whole;
    self.size = (int32_t)rows;
    self.block_sizes = fixture_memory(rows, sizeof(int32_t));
    self.is_joined = fixture_memory(rows * rows, sizeof(bool));
    self.point_count = 0;
    for (int64_t i = 0; i < whole->size; i++) {
        if (numbered(whole, (int32_t)i) < whole->point_count)
            self.point_count += whole->block_sizes[i];
        for (int64_t row = first_rows[i]; row < first_rows[i + 1]; row++) {
            self.block_sizes[row] = 1;
            for (int64_t j = 0; j < whole->size; j++)
                if (whole->is_joined[i * whole->size + j])
                    memset(self.is_joined + row * rows + first_rows[j], true,
                           (size_t)whole->block_sizes[j]);
        }
    }
    return self;
}

/* Leaves is_joined[row x size + column] set for the entries that are to be listed. */
static void choose_triangles(sketch *self, problem_triangles triangles) {
    for (int64_t i = 0; i < self->size; i++)
        for (int64_t j = 0; j < i; j++) {
            if (!self->is_joined[i * self->size + j]) continue;
            int32_t kept = triangles == TRIANGLE_ANY ? draw(&self->seed, 3) : (int32_t)triangles;
            self->is_joined[i * self->size + j] = kept != TRIANGLE_UPPER;
            self->is_joined[j * self->size + i] = kept != TRIANGLE_LOWER;
        }
}

static const void *encode_indices(const int64_t *indices, int64_t count, uint64_t flags) {
    bool is_wide = flags & AW_PATTERN_WIDE_INDICES;
    void *encoded = fixture_memory(count, is_wide ? sizeof(int64_t) : sizeof(int32_t));
    for (int64_t i = 0; i < count; i++) {
        int64_t index = indices[i] + (flags & AW_PATTERN_ONE_BASED ? 1 : 0);
        if (is_wide)
            ((int64_t *)encoded)[i] = index;
        else
            ((int32_t *)encoded)[i] = (int32_t)index;
    }
    return encoded;
}

static void list_values(sparse_problem *self, const sketch *listed, int64_t i, int64_t j) {
    bool is_ignored = i < j && listed->is_joined[j * listed->size + i];
    for (int64_t column = self->first_rows[j]; column < self->first_rows[j + 1]; column++)
        for (int64_t row = self->first_rows[i]; row < self->first_rows[i + 1]; row++) {
            bool is_read = !is_ignored && (i != j || row >= column);
            self->value_rows[self->value_count] = is_read ? (int32_t)MAX(row, column) : -1;
            self->value_columns[self->value_count++] = is_read ? (int32_t)MIN(row, column) : -1;
        }
}

static void list_entries(sparse_problem *self, sketch *listed) {
    int64_t size = listed->size, entry_count = 0, value_count = 0;
    for (int64_t i = 0; i < size; i++)
        for (int64_t j = 0; j < size; j++)
            if (listed->is_joined[i * size + j])
                entry_count++, value_count += listed->block_sizes[i] * listed->block_sizes[j];
    int64_t *starts = fixture_memory(size + 1, sizeof *starts);
    int64_t *indices = fixture_memory(entry_count, sizeof *indices);
    self->value_rows = fixture_memory(value_count, sizeof(int32_t));
    self->value_columns = fixture_memory(value_count, sizeof(int32_t));

    uint64_t flags = self->recipe.pattern_flags;
    bool is_by_columns = flags & AW_PATTERN_BY_COLUMNS;
    for (int64_t line = 0; line < size; line++) {
        int64_t *own = indices + starts[line], count = 0;
        for (int64_t index = 0; index < size; index++) {
            if (!listed->is_joined[is_by_columns ? index * size + line : line * size + index])
                continue;
            int64_t place = self->recipe.is_shuffled ? draw(&listed->seed, count + 1) : count;
            own[count] = own[place];
            own[place] = index;
            count++;
        }
        starts[line + 1] = starts[line] + count;
        for (int64_t k = 0; k < count; k++)
            list_values(self, listed, is_by_columns ? own[k] : line, is_by_columns ? line : own[k]);
    }
    self->pattern = *AW_PATTERN(.size = size, .starts = encode_indices(starts, size + 1, flags),
                                .indices = encode_indices(indices, entry_count, flags),
                                .block_sizes = self->recipe.is_plain ? NULL : listed->block_sizes,
                                .flags = flags | AW_PATTERN_ONE_TRIANGLE); /* the mirrors are NaN */
}

sparse_problem problem_create(problem_recipe recipe) {
    sketch blocks = sketch_blocks(&recipe);
    if (recipe.is_plain) blocks = split_blocks(&blocks);
    choose_triangles(&blocks, recipe.triangles);
    int64_t first_point = recipe.is_reversed ? blocks.size - blocks.point_count : 0;
    sparse_problem self = {.recipe = recipe,
                           .members = MAX(recipe.members, 1),
                           .first_rows = first_rows_of(&blocks),
                           .points = {first_point, first_point + blocks.point_count},
                           .is_float = recipe.precision == AW_PRECISION_FLOAT};
    self.rows = self.first_rows[blocks.size];
    list_entries(&self, &blocks);
    self.stride = self.value_count + recipe.padding;
    problem_redraw(&self, blocks.seed);
    return self;
}

void problem_redraw(sparse_problem *self, uint64_t seed) {
    self->values = random_reals(self->members * self->stride, seed);
    self->absent_diagonal = random_reals(self->members * self->rows, ~seed);
    for (int64_t member = 0; member < self->members; member++) {
        double *values = self->values + member * self->stride;
        double *diagonal = self->absent_diagonal + member * self->rows;
        for (int64_t row = 0; row < self->rows; row++) diagonal[row] = 0.75 + diagonal[row] / 2;
        for (int64_t k = 0; k < self->stride; k++) {
            if (k >= self->value_count || self->value_rows[k] < 0) {
                values[k] = NAN;
            } else if (self->value_rows[k] != self->value_columns[k]) {
                diagonal[self->value_rows[k]] += fabs(values[k]);
                diagonal[self->value_columns[k]] += fabs(values[k]);
            }
        }
        for (int64_t row = 0; row < self->rows && self->recipe.is_indefinite; row++)
            if (draw(&seed, 2)) diagonal[row] = -diagonal[row];
        for (int64_t row = 0; row < self->rows && self->is_float; row++)
            diagonal[row] = (float)diagonal[row];
        for (int64_t k = 0; k < self->value_count; k++) {
            int32_t row = self->value_rows[k];
            if (row >= 0 && row == self->value_columns[k])
                values[k] = diagonal[row], diagonal[row] = 0;
        }
    }
}

problem_recipe random_recipe(uint64_t seed, problem_shape shape, int32_t blocks) {
    static const int32_t sizes[][2] = {{1, 12}, {1, 12}, {1, 4}, {3, 3}, {6, 6}, {1, 1}, {5, 9}};
    problem_recipe recipe = {.seed = seed, .shape = shape, .blocks = blocks};
    const int32_t *bounds = sizes[draw(&seed, COUNT_OF(sizes))];
    recipe.smallest_block = bounds[0];
    recipe.largest_block = bounds[1];
    recipe.huge_block = draw(&seed, 5) ? 0 : 70 + draw(&seed, 30);
    recipe.is_reversed = !draw(&seed, 4);
    recipe.is_plain = !draw(&seed, 3);
    recipe.is_shuffled = draw(&seed, 2);
    recipe.triangles = (problem_triangles)draw(&seed, TRIANGLE_COUNT);
    recipe.pattern_flags = (uint64_t)draw(&seed, 8);
    recipe.precision = (aw_precision)(draw(&seed, 5) % 4 % 3); /* double finds the most */
    recipe.members = draw(&seed, 2) ? 1 : 2 + draw(&seed, 2);
    recipe.padding = draw(&seed, 2) ? 0 : draw(&seed, 10);
    return recipe;
}

void *problem_upload(aw_stream *stream, const sparse_problem *self) {
    return upload_reals(stream, self->is_float, self->values, self->members * self->stride);
}

const char *problem_name(const sparse_problem *self) {
    static const char *const shapes[] = {"random",   "grid", "bundle", "dense",  "forest",
                                         "diagonal", "path", "star",   "angular"};
    static const char *const precisions[] = {"double", "float", "mixed"};
    enum { ROOM = 160 };
    char *name = fixture_memory(ROOM, 1);
    const problem_recipe *recipe = &self->recipe;
    snprintf(name, ROOM, "%s%s, seed %" PRIu64 ", %d blocks, %" PRId64 " rows, %" PRId64 " x %s",
             recipe->is_plain ? "plain " : "", shapes[recipe->shape], recipe->seed, recipe->blocks,
             self->rows, self->members, precisions[recipe->precision]);
    return name;
}

int64_t problem_block_of(const sparse_problem *self, int64_t row) {
    int64_t block = 0;
    while (self->first_rows[block + 1] <= row) block++;
    return block;
}

int64_t problem_find(const sparse_problem *self, int64_t row, int64_t column) {
    for (int64_t k = 0; k < self->value_count; k++)
        if (self->value_rows[k] == MAX(row, column) && self->value_columns[k] == MIN(row, column))
            return k;
    return -1;
}

double *problem_dense(const sparse_problem *self, int64_t member) {
    int64_t n = self->rows;
    double *a = fixture_memory(n * n, sizeof *a);
    for (int64_t k = 0; k < self->value_count; k++) {
        int64_t i = self->value_rows[k], j = self->value_columns[k];
        if (i >= 0) a[i + j * n] = a[j + i * n] = self->values[member * self->stride + k];
    }
    return a;
}
