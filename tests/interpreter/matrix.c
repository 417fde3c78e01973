/* MFMA and WMMA: D = A B + C on square tiles that are spread over a wave's lanes. Terms are added
 * in order, each with one rounding, which is not how the hardware rounds. */
#include "interpreter/instruction.h"
#include "interpreter/numbers.h"

enum { MAX_SIDE = 32, MAX_DEPTH = 32, MAX_RESULT_REGISTERS = 32 };

typedef struct element_format {
    const char *name;
    unsigned bits;
    double (*value)(uint64_t bits);
} element_format;

static double byte_value(uint64_t bits) { return (uint8_t)bits; }
static double bfloat_value(uint64_t bits) { return as_float((uint32_t)bits << 16); }
static double float_value(uint64_t bits) { return F32_from(bits); }

static const element_format formats[] = {{"i8", 8, byte_value},         {"iu8", 8, byte_value},
                                         {"f16", 16, F16_from},         {"bf16", 16, bfloat_value},
                                         {"bf16_1k", 16, bfloat_value}, {"f32", 32, float_value},
                                         {"xf32", 32, float_value},     {"f64", 64, F64_from}};

/* The bits of a lane's element number `index`, and whatever lies above them. */
static uint64_t element_bits(const wave *self, const operand *from, unsigned lane, unsigned index,
                             unsigned bits) {
    if (from->kind != VECTOR) return read_scalar(self, from);
    const row *rows = &self->vector[from->first + index * bits / 32];
    return bits == 64 ? join(rows[0][lane], rows[1][lane]) : rows[0][lane] >> index * bits % 32;
}

/* A by columns, or B by rows. The groups of lanes share the tiles and then the depth, but
 * gfx1100's each have all. */
static void read_factor(const wave *self, const instruction *op, int which, unsigned tile,
                        double to[][MAX_SIDE]) {
    const matrix_shape *shape = &op->matrix;
    unsigned groups = self->launch->chip == GFX1100 ? 1 : self->size / shape->side / shape->tiles;
    unsigned share = shape->depth / groups;
    for (unsigned k = 0; k < shape->depth; k++) {
        unsigned first_lane = (k / share * shape->tiles + tile) * shape->side, index = k % share;
        for (unsigned i = 0; i < shape->side; i++) {
            uint64_t bits =
                element_bits(self, &op->sources[which], first_lane + i, index, shape->format->bits);
            to[k][i] = shape->is_signed[which] ? (int8_t)bits : shape->format->value(bits);
        }
    }
}

/* The row of C and D that a group of lanes has as its element number `index`. The rows of each
 * tile follow those of the one before. */
static unsigned row_of(const wave *self, const instruction *op, unsigned group, unsigned index) {
    if (self->launch->chip == GFX1100) return 2 * index + group;
    if (self->launch->chip == GFX1201) return 8 * group + index;
    if (op->result.type == F64) return 4 * index + group;
    return (index / 4 * (self->size / op->matrix.side) + group) * 4 + index % 4;
}

static void multiply_tile(const wave *self, const instruction *op, unsigned tile, row *d) {
    double a[MAX_DEPTH][MAX_SIDE], b[MAX_DEPTH][MAX_SIDE];
    read_factor(self, op, 0, tile, a);
    read_factor(self, op, 1, tile, b);
    type of = op->result.type;
    unsigned side = op->matrix.side, words = is_wide(of) ? 2 : 1;
    for (unsigned index = 0; index < op->result.count / words; index++) {
        for (unsigned group = 0; group < self->size / side; group++) {
            unsigned i = row_of(self, op, group, index) - tile * side, first_lane = group * side;
            if (i >= side) continue;
            double sums[MAX_SIDE];
            for (unsigned j = 0; j < side; j++) {
                uint64_t c = element_bits(self, &op->sources[2], first_lane + j, index, 32 * words);
                sums[j] = of == F64 ? F64_from(c) : of == F32 ? F32_from(c) : (double)I32_from(c);
            }
            for (unsigned k = 0; k < op->matrix.depth; k++) {
                for (unsigned j = 0; j < side; j++) sums[j] = fma(a[k][i], b[k][j], sums[j]);
                if (of == F32)
                    for (unsigned j = 0; j < side; j++) sums[j] = (float)sums[j];
            }
            for (unsigned j = 0; j < side; j++) {
                uint64_t bits = of == F64   ? double_bits(sums[j])
                                : of == F32 ? float_bits((float)sums[j])
                                            : (uint64_t)(int64_t)sums[j];
                for (unsigned word = 0; word < words; word++)
                    d[index * words + word][first_lane + j] = (uint32_t)(bits >> 32 * word);
            }
        }
    }
}

static void multiply(wave *self, const instruction *op) {
    row d[MAX_RESULT_REGISTERS];
    for (unsigned tile = 0; tile < op->matrix.tiles; tile++) multiply_tile(self, op, tile, d);
    memcpy(self->vector[op->result.first], d, op->result.count * sizeof(row));
}

/* "16x16x4_f64" or "4x4x1_16b_f32", or gfx90a's "4x4x1f32". */
static bool parse_shape(const char *text, matrix_shape *shape) {
    shape->side = after(text, "4x4x")     ? 4
                  : after(text, "16x16x") ? 16
                  : after(text, "32x32x") ? 32
                                          : 0;
    if (!shape->side) return false;
    char *end;
    unsigned long depth = strtoul(strchr(strchr(text, 'x') + 1, 'x') + 1, &end, 10);
    shape->depth = (unsigned)depth;
    const char *tile_count_end = strstr(end, "b_");
    shape->format = FIND(formats, tile_count_end ? tile_count_end + 2 : end + (*end == '_'));
    return shape->format && depth && depth <= MAX_DEPTH;
}

bool decode_matrix(decoding *from, instruction *op) {
    statement *text = &from->text;
    const char *name = after(text->mnemonic, is_cdna(from->chip) ? "v_mfma_" : "v_wmma_");
    if (!name) return false;
    type of = after(name, "f32_")   ? F32
              : after(name, "f64_") ? F64
              : after(name, "i32_") ? I32
                                    : NONE;
    matrix_shape *shape = &op->matrix;
    if (of == NONE || !parse_shape(name + strlen("f32_"), shape)) return false;
    /* MFMA's bytes are always signed. */
    unsigned signs = of != I32 ? 0 : is_cdna(from->chip) ? 3 : take_bits(text, "neg_lo", 0);
    op->run = multiply;
    op->result = typed(text->operands[0], of);
    for (int i = 0; i < 3; i++) op->sources[i] = typed(text->operands[1 + i], of);
    for (int i = 0; i < 2; i++) {
        shape->is_signed[i] = signs >> i & 1;
        if (op->sources[i].kind != VECTOR && shape->format->bits < 32) return false;
    }
    /* The forms that multiply several tiles at once have a longer result. */
    unsigned elements = op->result.count / (is_wide(of) ? 2u : 1u) * wave_size_of(from->chip);
    shape->tiles = elements / (shape->side * shape->side);
    return op->result.count <= MAX_RESULT_REGISTERS && shape->tiles &&
           (shape->tiles == 1 || of != F64);
}
