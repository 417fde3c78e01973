/* Runs vector arithmetic: fetches the sources, applies the operation and writes the result. */
#include "interpreter/vector.h"

#include "interpreter/numbers.h"

#define SIGN UINT32_C(0x80000000)

/* A value in each lane, and the lanes that count. */
typedef struct outcome {
    _Alignas(64) row rows[2];
    uint64_t lanes;
} outcome;

static void broadcast(row to, uint32_t word) {
    for (unsigned lane = 0; lane < MAX_LANES; lane++) to[lane] = word;
}

/* Masks are taken 32 lanes at a time, because compilers vectorize such loops. */
static void spread_mask(const wave *self, uint64_t mask, row to) {
    for (unsigned start = 0; start < self->size; start += 32) {
        uint32_t bits = (uint32_t)(mask >> start), *half = to + start;
        for (unsigned lane = 0; lane < 32; lane++) half[lane] = bits >> lane & 1;
    }
}

/* The lanes whose word has one of the `wanted` bits. */
static uint64_t gather_mask(const wave *self, const row from, uint32_t wanted) {
    uint64_t mask = 0;
    for (unsigned start = 0; start < self->size; start += 32) {
        const uint32_t *half = from + start;
        uint32_t bits = 0;
        for (unsigned lane = 0; lane < 32; lane++)
            bits |= (uint32_t)((half[lane] & wanted) != 0) << lane;
        mask |= (uint64_t)bits << start;
    }
    return mask;
}

static void write_lanes(const wave *self, uint32_t *restrict to, const row from, uint64_t lanes) {
    for (unsigned start = 0; start < self->size; start += 32) {
        uint32_t bits = (uint32_t)(lanes >> start), *old = to + start;
        const uint32_t *new = from + start;
        if (bits == UINT32_MAX) {
            memcpy(old, new, 32 * sizeof *old);
            continue;
        }
        for (unsigned lane = 0; lane < 32; lane++)
            old[lane] ^= (old[lane] ^ new[lane]) & -(bits >> lane & 1);
    }
}

static void flush_denormals(const wave *self, row words) {
    for (unsigned lane = 0; lane < self->size; lane++)
        if (!(words[lane] & 0x7f800000)) words[lane] &= SIGN;
}

static void modify_source(const wave *self, const operand *from, row *rows) {
    uint32_t *low = rows[0], *top = rows[is_wide(from->type)];
    if (from->bits) {
        unsigned left = 32u - from->shift - from->bits, right = 32u - from->bits;
        bool is_signed = from->extends_sign;
        for (unsigned lane = 0; lane < MAX_LANES; lane++)
            low[lane] = is_signed ? (uint32_t)((int32_t)(low[lane] << left) >> right)
                                  : low[lane] << left >> right;
    }
    if (from->widens_half)
        for (unsigned lane = 0; lane < self->size; lane++)
            low[lane] = float_bits(as_half(low[lane]));
    uint32_t sign = is_narrow(from->type) ? SIGN >> 16 : SIGN;
    uint32_t kept = from->is_absolute ? ~sign : UINT32_MAX, flipped = from->negates ? sign : 0;
    for (unsigned lane = 0; lane < MAX_LANES; lane++) top[lane] = (top[lane] & kept) ^ flipped;
    if (from->type == F32 && !(self->mode & READS_DENORMALS)) flush_denormals(self, low);
}

/* The registers themselves if they can be used as they are, and otherwise `spare`. */
static inline const row *fetch(const wave *self, const operand *from, row spare[2]) {
    if (from->type == NONE) return NULL;
    bool is_modified = from->bits || from->negates || from->is_absolute || from->widens_half ||
                       (from->type == F32 && !(self->mode & READS_DENORMALS));
    if (from->kind == VECTOR) {
        if (!is_modified) return &self->vector[from->first];
        memcpy(spare[0], self->vector[from->first], sizeof(row));
        if (is_wide(from->type)) memcpy(spare[1], self->vector[from->first + 1], sizeof(row));
    } else if (from->type == MASK) {
        spread_mask(self, from->kind == SCALAR ? read_mask(self, from->first) : from->constant,
                    spare[0]);
    } else {
        uint64_t bits = read_scalar(self, from);
        broadcast(spare[0], (uint32_t)bits);
        if (is_wide(from->type)) broadcast(spare[1], (uint32_t)(bits >> 32));
    }
    if (is_modified) modify_source(self, from, spare);
    return (const row *)spare;
}

static void compute(const wave *self, const instruction *op, uint64_t lanes, outcome *out) {
    out->lanes = lanes;
    if (!lanes) return;
    _Alignas(64) row spare[4][2];
    const row *a = fetch(self, &op->sources[0], spare[0]);
    const row *b = fetch(self, &op->sources[1], spare[1]);
    const row *c = fetch(self, &op->sources[2], spare[2]);
    if (op->arithmetic.has_dpp && a) {
        for (int i = 0; i <= is_wide(op->sources[0].type); i++)
            out->lanes = apply_dpp(self, &op->arithmetic.dpp, a[i], spare[3][i]);
        a = (const row *)spare[3];
    }
    unsigned last_lane = 63 - (unsigned)__builtin_clzll(lanes);
    op->arithmetic.operation->apply(out->rows, a, b, c, last_lane / LANE_GROUP + 1);
}

static void scale_and_clamp(const instruction *op, outcome *out) {
    type of = op->result.type;
    FOR_EACH_LANE(lane, out->lanes) {
        uint32_t *low = &out->rows[0][lane], *high = &out->rows[1][lane];
        double x = of == F16   ? as_half(*low)
                   : of == F32 ? as_float(*low)
                               : as_double(join(*low, *high));
        x *= op->arithmetic.scale;
        if (op->arithmetic.clamps) x = x > 0 ? MIN(x, 1) : 0;
        uint64_t bits = of == F16   ? half_bits(x)
                        : of == F32 ? float_bits((float)x)
                                    : double_bits(x);
        *low = (uint32_t)bits;
        *high = (uint32_t)(bits >> 32);
    }
}

/* Moves each value to its part of the register. */
static void place_field(const wave *self, const instruction *op, uint32_t *restrict words) {
    const uint32_t *old = self->vector[op->result.first];
    unsigned shift = op->result.shift, bits = op->result.bits;
    uint32_t field = (uint32_t)low_bits(bits) << shift;
    uint32_t kept = op->arithmetic.spare == PRESERVED ? ~field : 0;
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        words[lane] = (words[lane] << shift & field) | (old[lane] & kept);
    if (op->arithmetic.spare != SIGN_EXTENDED) return;
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        words[lane] = (uint32_t)sign_extend(words[lane], shift + bits);
}

static void commit(wave *self, const instruction *op, outcome *out) {
    const operand *to = &op->result;
    if (!out->lanes) return;
    if (op->arithmetic.clamps || op->arithmetic.scale != 1) scale_and_clamp(op, out);
    if (to->type == F32 && !(self->mode & WRITES_DENORMALS)) flush_denormals(self, out->rows[0]);
    if (to->kind != VECTOR) {
        write_scalar(self, to, out->rows[0][0]);
        return;
    }
    if (to->bits) place_field(self, op, out->rows[0]);
    write_lanes(self, self->vector[to->first], out->rows[0], out->lanes);
    if (is_wide(to->type)) write_lanes(self, self->vector[to->first + 1], out->rows[1], out->lanes);
}

/* The second result. That of div_scale, which says that it scaled, is never set here. */
static uint64_t carries(const wave *self, const instruction *op, const outcome *out) {
    if (op->result.type == CARRIED) return gather_mask(self, out->rows[1], 1) & out->lanes;
    if (op->result.type != U64) return 0;
    _Alignas(64) row spare[2], wrapped;
    const row *added = fetch(self, &op->sources[2], spare);
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        wrapped[lane] =
            join(out->rows[0][lane], out->rows[1][lane]) < join(added[0][lane], added[1][lane]);
    return gather_mask(self, wrapped, 1) & out->lanes;
}

/* Adds M0 to the numbers of the registers that s_set_gpr_idx_on chose. */
static void index_operands(const wave *self, instruction *op) {
    operand *operands[] = {&op->sources[0], &op->sources[1], &op->sources[2], &op->result};
    for (size_t i = 0; i < COUNT_OF(operands); i++) {
        if (!(self->indexed_operands >> i & 1) || operands[i]->kind != VECTOR) continue;
        /* A lane that is masked off afterwards may index past the end. */
        unsigned first = operands[i]->first + (self->scalar[M0] & 255);
        operands[i]->first = (uint16_t)MIN(first, VECTOR_REGISTERS - 2);
    }
}

void run_arithmetic(wave *self, const instruction *op) {
    instruction indexed;
    if (self->indexed_operands) {
        indexed = *op;
        index_operands(self, &indexed);
        op = &indexed;
    }
    outcome out;
    compute(self, op, op->result.kind == VECTOR ? active_lanes(self) : 1, &out);
    const operand *carry = &op->arithmetic.carry;
    if (carry->kind == SCALAR) write_mask(self, carry->first, carries(self, op, &out));
    commit(self, op, &out);
}

void run_parts(wave *self, const instruction *op) {
    outcome out[2];
    for (int i = 0; i < 2; i++) compute(self, &op->parts[i], active_lanes(self), &out[i]);
    for (int i = 0; i < 2; i++) commit(self, &op->parts[i], &out[i]);
}

void run_comparison(wave *self, const instruction *op) {
    outcome out;
    compute(self, op, active_lanes(self), &out);
    uint64_t mask = gather_mask(self, out.rows[0], op->arithmetic.relation) & out.lanes;
    write_mask(self, op->result.first, mask);
    if (op->arithmetic.writes_exec) write_mask(self, EXEC, mask);
}
