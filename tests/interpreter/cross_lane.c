/* Instructions that move words between lanes, or between registers chosen at run time. */
#include "interpreter/instruction.h"

enum { READS_INACTIVE = 1, ZEROES_WITHOUT_SOURCE = 2 }; /* op_sel of v_permlane16_b32 */

static uint32_t source(const wave *self, const instruction *op, int which, uint64_t lane) {
    return (uint32_t)read_lane(self, &op->sources[which], lane);
}

static void read_first_lane(wave *self, const instruction *op) {
    uint64_t active = active_lanes(self);
    write_scalar(self, &op->result,
                 source(self, op, 0, active ? (uint64_t)__builtin_ctzll(active) : 0));
}

static void read_one_lane(wave *self, const instruction *op) {
    write_scalar(self, &op->result, source(self, op, 0, source(self, op, 1, 0) % self->size));
}

static void write_one_lane(wave *self, const instruction *op) {
    self->vector[op->result.first][source(self, op, 1, 0) % self->size] = source(self, op, 0, 0);
}

static void swap(wave *self, const instruction *op) {
    uint32_t *left = self->vector[op->result.first], *right = self->vector[op->sources[0].first];
    FOR_EACH_LANE(lane, active_lanes(self)) {
        uint32_t word = left[lane];
        left[lane] = right[lane];
        right[lane] = word;
    }
}

static uint32_t *relative(wave *self, const operand *base) {
    uint64_t number = (uint64_t)base->first + self->scalar[M0];
    if (number >= VECTOR_REGISTERS) report(self, "an index outside the registers");
    return self->vector[number];
}

static void move_from_relative(wave *self, const instruction *op) {
    FOR_EACH_LANE(lane, active_lanes(self))
    self->vector[op->result.first][lane] = relative(self, &op->sources[0])[lane];
}

static void move_to_relative(wave *self, const instruction *op) {
    FOR_EACH_LANE(lane, active_lanes(self))
    relative(self, &op->result)[lane] = source(self, op, 0, lane);
}

static uint32_t *relative_scalar(wave *self, const operand *base) {
    uint64_t number = (uint64_t)base->first + self->scalar[M0];
    if (number + base->count > TTMP) report(self, "an index outside the registers");
    return &self->scalar[number];
}

static void move_from_relative_scalar(wave *self, const instruction *op) {
    memmove(&self->scalar[op->result.first], relative_scalar(self, &op->sources[0]),
            op->result.count * sizeof(uint32_t));
}

static void move_to_relative_scalar(wave *self, const instruction *op) {
    *relative_scalar(self, &op->result) = source(self, op, 0, 0);
}

static void write_active(wave *self, const instruction *op, const row words) {
    FOR_EACH_LANE(lane, active_lanes(self)) self->vector[op->result.first][lane] = words[lane];
}

/* Source `which` of another lane, or zero if that lane is inactive. */
static uint32_t pull(const wave *self, const instruction *op, int which, uint64_t lane) {
    return active_lanes(self) >> lane & 1 ? source(self, op, which, lane) : 0;
}

static void permute_rows(wave *self, const instruction *op, unsigned other_row) {
    uint64_t selectors = join(source(self, op, 1, 0), source(self, op, 2, 0));
    row words;
    FOR_EACH_LANE(lane, active_lanes(self)) {
        uint64_t from = ((lane & ~15u) ^ other_row) | (selectors >> 4 * (lane & 15) & 15);
        if (active_lanes(self) >> from & 1 || op->immediate & READS_INACTIVE)
            words[lane] = source(self, op, 0, from);
        else
            words[lane] =
                op->immediate & ZEROES_WITHOUT_SOURCE ? 0 : self->vector[op->result.first][lane];
    }
    write_active(self, op, words);
}

static void permute_in_row(wave *self, const instruction *op) { permute_rows(self, op, 0); }
static void permute_across_rows(wave *self, const instruction *op) { permute_rows(self, op, 16); }

static unsigned addressed_lane(const wave *self, const instruction *op, uint64_t lane) {
    return (source(self, op, 0, lane) + op->immediate) / 4 & (self->size - 1);
}

static void permute_backward(wave *self, const instruction *op) {
    row words;
    FOR_EACH_LANE(lane, active_lanes(self))
    words[lane] = pull(self, op, 1, addressed_lane(self, op, lane));
    write_active(self, op, words);
}

static void permute_forward(wave *self, const instruction *op) {
    row words = {0};
    FOR_EACH_LANE(lane, active_lanes(self))
    words[addressed_lane(self, op, lane)] = source(self, op, 1, lane);
    write_active(self, op, words);
}

/* The pattern permutes each four lanes, or has masks to and, or and xor a lane's number with. */
static void swizzle(wave *self, const instruction *op) {
    uint32_t pattern = op->immediate;
    row words;
    FOR_EACH_LANE(lane, active_lanes(self)) {
        uint64_t from =
            pattern >> 15
                ? (lane & ~3u) | (pattern >> 2 * (lane & 3) & 3)
                : (lane & 32) | ((((lane & pattern) | pattern >> 5) ^ pattern >> 10) & 31);
        words[lane] = pull(self, op, 0, from);
    }
    write_active(self, op, words);
}

bool decode_cross_lane(decoding *from, instruction *op) {
    static const struct entry {
        const char *name;
        step *run;
    } entries[] = {
        {"v_readfirstlane_b32", read_first_lane},     {"v_readlane_b32", read_one_lane},
        {"v_writelane_b32", write_one_lane},          {"v_swap_b32", swap},
        {"v_movrels_b32", move_from_relative},        {"v_movreld_b32", move_to_relative},
        {"s_movrels_b32", move_from_relative_scalar}, {"s_movrels_b64", move_from_relative_scalar},
        {"s_movreld_b32", move_to_relative_scalar},   {"v_permlane16_b32", permute_in_row},
        {"v_permlanex16_b32", permute_across_rows},   {"ds_bpermute_b32", permute_backward},
        {"ds_permute_b32", permute_forward},          {"ds_swizzle_b32", swizzle},
    };
    enum { FIRST_ROTATION = 0xc000 }; /* swizzles from here on rotate, or serve an FFT */
    statement *text = &from->text;
    const struct entry *found = FIND(entries, text->mnemonic);
    if (!found) return false;
    op->run = found->run;
    op->result = typed(text->operands[0], U32);
    for (int i = 0; i < 3; i++) op->sources[i] = typed(text->operands[1 + i], U32);
    op->immediate =
        take_modifier(text, "offset") ? from->first_word & 0xffff : take_bits(text, "op_sel", 0);
    return op->run != swizzle || op->immediate < FIRST_ROTATION;
}
