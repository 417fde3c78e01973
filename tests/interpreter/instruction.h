/* A decoded instruction, and the decoder of each family. */
#ifndef TESTS_INTERPRETER_INSTRUCTION_H
#define TESTS_INTERPRETER_INSTRUCTION_H

#include "interpreter/machine.h"

typedef struct instruction instruction;
typedef void step(wave *self, const instruction *op);

/* What becomes of the bits beside a result that fills only part of its register. */
typedef enum spare_bits { ZEROED, SIGN_EXTENDED, PRESERVED } spare_bits;

/* Data-parallel primitives: the first source comes from another lane. */
typedef struct dpp {
    int8_t source_lanes[MAX_LANES]; /* negative where there is none */
    uint64_t enabled_lanes;
    bool reads_inactive, writes_without_source;
} dpp;

typedef struct arithmetic {
    const struct operation *operation;
    operand carry; /* the second result */
    spare_bits spare;
    double scale;
    unsigned relation;
    bool clamps, writes_exec, has_dpp;
    dpp dpp;
} arithmetic;

typedef enum access_kind { LOAD, STORE, ATOMIC } access_kind;

typedef struct memory_access {
    access_kind kind;
    unsigned bytes, pieces; /* LDS has instructions that move two pieces */
    int64_t offsets[2];
    bool is_signed;
    bool is_d16, is_high; /* it moves one half of a register, and which */
    bool is_coherent;     /* across the device */
    bool returns, compares;
    const struct atomic_operation *atomic;
    type atomic_type;
} memory_access;

typedef struct matrix_shape {
    unsigned side, depth, tiles;
    const struct element_format *format;
    bool is_signed[2];
} matrix_shape;

struct instruction {
    step *run;
    unsigned bytes;
    operand result, sources[5];
    union {
        arithmetic arithmetic;
        memory_access access;
        matrix_shape matrix;
        uint32_t immediate;
    };
    instruction *parts; /* simpler instructions that it is made of */
    uint64_t address;
    char *text;
};

/* An instruction on its way to being decoded. Its mnemonic has gfx9's spelling, with no suffix for
 * the encoding. */
typedef struct decoding {
    statement text;
    target chip;
    uint32_t first_word; /* for the fields that are printed symbolically */
    bool has_dpp;
} decoding;

/* NULL if the instruction, or any of its modifiers, is unknown. */
instruction *decode(const char *text, target chip, uint32_t first_word);
void free_instruction(instruction *op);

/* Each is false unless the instruction is of its family. */
typedef bool family_decoder(decoding *from, instruction *op);
family_decoder decode_control, decode_scalar, decode_memory, decode_cross_lane, decode_matrix,
    decode_packed, decode_comparison, decode_arithmetic;

/* The operand as a value of that type, with a constant's bits worked out. */
operand typed(operand given, type as);

/* Whether the modifiers make an access or a fence reach the whole device. */
bool take_device_scope(decoding *from);

/* The type that a mnemonic's last word names, or NONE. */
type type_in(const char *mnemonic);

/* The relation that `text` starts with, as in "lt_f32". Negative if there is none. */
int relation_in(const char *text);

/* Replaces the first `old` in a mnemonic, if it has one. */
bool respell(char mnemonic[MAX_MNEMONIC], const char *old, const char *new);

/* The entry of a table whose first member is this name, or NULL. */
#define FIND(table, name) find_entry(table, COUNT_OF(table), sizeof *(table), name)
const void *find_entry(const void *table, size_t count, size_t entry_bytes, const char *name);

/* Of an operand that is not a vector register. */
static inline uint64_t read_scalar(const wave *self, const operand *from) {
    if (from->kind != SCALAR) return from->constant;
    return join(self->scalar[from->first], from->type >= U64 ? self->scalar[from->first + 1] : 0);
}

static inline void write_scalar(wave *self, const operand *to, uint64_t bits) {
    self->scalar[to->first] = (uint32_t)bits;
    if (to->type >= U64) self->scalar[to->first + 1] = (uint32_t)(bits >> 32);
}

static inline uint64_t read_lane(const wave *self, const operand *from, uint64_t lane) {
    if (from->kind != VECTOR) return read_scalar(self, from);
    const row *rows = &self->vector[from->first];
    return join(rows[0][lane], from->type >= U64 ? rows[1][lane] : 0);
}

#endif
