/* Each round here has the same name and the same order of results as in burn_units.cu. */
#include "burn/units/model.h"

#include "base/common.h"
#include "base/os/os.h"

#include <math.h>

/* A round of the whole block. */
typedef struct block {
    burn_model *model;
    uint32_t round;
    uint32_t inputs[BURN_THREADS], words[BURN_THREADS];
    uint32_t bins[BURN_THREADS]; /* each input's share of the colliding atomics, added up */
} block;

typedef union fp32 {
    uint32_t bits;
    float value;
} fp32;

typedef union fp64 {
    uint64_t bits;
    double value;
} fp64;

static void add(block *self, uint32_t thread, uint32_t result) {
    self->words[thread] = burn_mix(self->words[thread], result);
}

static void add_wide(block *self, uint32_t thread, uint64_t result) {
    self->words[thread] = burn_mix_wide(self->words[thread], result);
}

static void integer_round(block *self, uint32_t thread) {
    uint32_t input = self->inputs[thread];
    uint32_t a = burn_draw(input, 0), b = burn_draw(input, 1), c = burn_draw(input, 2);
    uint64_t both = (uint64_t)b << 32 | a;
    uint32_t picked = 0, ones = 0, zeros = 32, reversed = 0;
    for (int i = 0; i < 4; i++) picked |= (uint32_t)(both >> 8 * (c >> 4 * i & 7) & 0xff) << 8 * i;
    for (int i = 0; i < 32; i++) ones += a >> i & 1, reversed = reversed << 1 | (c >> i & 1);
    for (uint32_t rest = b >> (c & 31); rest; rest >>= 1) zeros--;
    add(self, thread, a + b - c);
    add(self, thread, a * b);
    add(self, thread, (uint32_t)((uint64_t)b * c >> 32));
    add(self, thread, (a & b) ^ ~c);
    add(self, thread, (uint32_t)(both << (c & 31) >> 32));
    add(self, thread, picked);
    add(self, thread, ones);
    add(self, thread, zeros);
    add(self, thread, reversed);
    add(self, thread, (uint32_t)MIN((int32_t)a, (int32_t)b));
    add(self, thread, MAX(b, c));
}

static void fp32_round(block *self, uint32_t thread) {
    for (uint32_t i = 0; i < BURN_REAL_OPERANDS; i++) {
        float x[3];
        for (uint32_t j = 0; j < 3; j++)
            x[j] = (fp32){burn_draw_fp32(self->inputs[thread], (i + j) % BURN_REAL_OPERANDS)}.value;
        add(self, thread, (fp32){.value = x[0] + x[1]}.bits);
        add(self, thread, (fp32){.value = x[0] * x[1]}.bits);
        add(self, thread, (fp32){.value = os_fmaf(x[0], x[1], x[2])}.bits);
    }
}

static void fp64_round(block *self, uint32_t thread) {
    for (uint32_t i = 0; i < BURN_REAL_OPERANDS; i++) {
        double x[3];
        for (uint32_t j = 0; j < 3; j++)
            x[j] = (fp64){burn_draw_fp64(self->inputs[thread], (i + j) % BURN_REAL_OPERANDS)}.value;
        add_wide(self, thread, (fp64){.value = x[0] + x[1]}.bits);
        add_wide(self, thread, (fp64){.value = x[0] * x[1]}.bits);
        add_wide(self, thread, (fp64){.value = os_fma(x[0], x[1], x[2])}.bits);
    }
}

static double reciprocal(double x) { return 1 / x; }
static double reciprocal_root(double x) { return 1 / sqrt(x); }

static void special_round(block *self, uint32_t thread) {
    static const struct {
        const char *name;
        double (*truth)(double);
    } functions[] = {
        [BURN_RCP] = {"rcp", reciprocal}, [BURN_RSQRT] = {"rsqrt", reciprocal_root},
        [BURN_LG2] = {"lg2", log2},       [BURN_EX2] = {"ex2", exp2},
        [BURN_SIN] = {"sin", sin},        [BURN_COS] = {"cos", cos},
    };
    burn_model *model = self->model;
    for (uint32_t i = 0; i < COUNT_OF(functions); i++) {
        float argument = (fp32){burn_draw_argument(self->inputs[thread], i)}.value;
        fp32 given = {model->trace[self->round][i][thread]};
        add(self, thread, given.bits);

        double truth = functions[i].truth(argument);
        double error = i == BURN_SIN || i == BURN_COS ? model->hardware.sine_error : 0x1p-21;
        if (fabs(given.value - truth) <= error * fmax(1, fabs(truth))) continue;
        if (model->outlier.function) continue;
        model->outlier = (burn_outlier){functions[i].name, thread, argument,
                                        (fp32){.value = (float)truth}.bits, given.bits};
    }
}

static const uint32_t *inputs_of_warp(const block *self, uint32_t thread) {
    return &self->inputs[thread - thread % self->model->warp_size];
}

static void shuffle_round(block *self, uint32_t thread) {
    const uint32_t *inputs = inputs_of_warp(self, thread);
    uint32_t width = self->model->warp_size, lane = thread % width, distance = self->round % width;
    const uint32_t sources[] = {inputs[lane] % width, lane ^ distance,
                                lane >= distance ? lane - distance : lane,
                                lane + distance < width ? lane + distance : lane};
    for (uint32_t i = 0; i < COUNT_OF(sources); i++)
        add(self, thread, burn_draw(inputs[sources[i]], i));
    uint64_t votes = 0;
    for (uint32_t voter = 0; voter < width; voter++)
        votes |= (uint64_t)(inputs[voter] >> 31) << voter;
    add_wide(self, thread, votes);
}

static void shared_round(block *self, uint32_t thread) {
    for (uint32_t row = 0; row < self->model->shared_rows; row++)
        add(self, thread, burn_draw(self->inputs[burn_partner(thread, self->round, row)], row));
}

static void atomic_round(block *self, uint32_t thread) {
    uint32_t input = self->inputs[thread];
    uint32_t swapped = input & 1 ? input : burn_draw(input, 0);
    uint32_t sum = swapped + burn_draw(input, 1);
    uint32_t least = MIN(sum, burn_draw(input, 2));
    uint32_t toggled = least ^ burn_draw(input, 3);
    uint32_t most = MAX(toggled, burn_draw(input, 4));
    uint32_t masked = most & burn_draw(input, 5);
    const uint32_t history[] = {input,   swapped, sum,    least,
                                toggled, most,    masked, masked | burn_draw(input, 6)};
    /* Once in shared memory, and once in global. */
    for (size_t i = 0; i < 2 * COUNT_OF(history); i++)
        add(self, thread, history[i % COUNT_OF(history)]);
    add(self, thread, self->bins[thread]);
}

static int32_t dot_of_bytes(uint32_t input_of_a, uint32_t input_of_b) {
    uint32_t a = burn_draw(input_of_a, 6), b = burn_draw(input_of_b, 7);
    int32_t sum = 0;
    for (int shift = 0; shift < 32; shift += 8) sum += (int8_t)(a >> shift) * (int8_t)(b >> shift);
    return sum;
}

/* PTX's layouts for m16n8k8 and m8n8k16. The four lanes of group g share out row g of A and column
 * g of B, in the same order, and hold two columns each of row g of the sums. In m16n8k8 they have
 * row g + 8 of A and of the sums as well. */
static void fragments_round(block *self, uint32_t thread) {
    const uint32_t *inputs = inputs_of_warp(self, thread);
    uint32_t lane = thread % self->model->warp_size;
    const uint32_t *row = &inputs[lane / 4 * 4];
    for (uint32_t cell = 0; cell < 4; cell++) {
        const uint32_t *column = &inputs[4 * (lane % 4 * 2 + cell % 2)];
        int32_t sum = burn_draw_addend(inputs[lane], cell);
        for (uint32_t k = 0; k < 8; k++)
            sum += burn_draw_factor(row[k / 2], cell / 2 * 2 + k % 2) *
                   burn_draw_factor(column[k / 2], 4 + k % 2);
        add(self, thread, (fp32){.value = (float)sum}.bits);
    }
    for (uint32_t cell = 0; cell < 2; cell++) {
        const uint32_t *column = &inputs[4 * (lane % 4 * 2 + cell)];
        int32_t sum = burn_draw_addend(inputs[lane], cell);
        for (uint32_t member = 0; member < 4; member++)
            sum += dot_of_bytes(row[member], column[member]);
        add(self, thread, (uint32_t)sum);
    }
}

/* Every row of A and every column of B repeats the same four bytes, so all cells gain the same. */
static void uniform_round(block *self, uint32_t thread) {
    uint32_t factors = inputs_of_warp(self, thread)[0];
    int32_t gain =
        (int32_t)self->model->hardware.uniform_depth / 4 * dot_of_bytes(factors, factors);
    for (uint32_t cell = 0; cell < BURN_UNIFORM_CELLS / self->model->warp_size; cell++)
        add(self, thread, (uint32_t)(burn_draw_addend(self->inputs[thread], cell) + gain));
}

static void mma_round(block *self, uint32_t thread) {
    (self->model->hardware.mma == BURN_MMA_UNIFORM ? uniform_round : fragments_round)(self, thread);
}

void burn_model_run(burn_model *model, uint64_t chains[BURN_THREADS]) {
    static void (*const rounds[])(block *, uint32_t) = {
        [BURN_INTEGER] = integer_round, [BURN_FP32] = fp32_round,
        [BURN_FP64] = fp64_round,       [BURN_SPECIAL] = special_round,
        [BURN_SHUFFLE] = shuffle_round, [BURN_SHARED] = shared_round,
        [BURN_ATOMIC] = atomic_round,   [BURN_MMA] = mma_round,
    };
    model->outlier.function = NULL;
    for (uint32_t round = 0; round < model->rounds; round++) {
        block self = {.model = model, .round = round};
        for (uint32_t thread = 0; thread < BURN_THREADS; thread++) {
            uint32_t input = self.inputs[thread] = (uint32_t)chains[thread];
            self.bins[input % BURN_THREADS] += burn_draw(input, 7);
        }
        for (uint32_t thread = 0; thread < BURN_THREADS; thread++) {
            rounds[model->unit](&self, thread);
            chains[thread] = burn_advance(chains[thread], self.words[thread]);
        }
    }
}
