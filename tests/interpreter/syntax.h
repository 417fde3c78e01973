/* The text of one instruction, as LLVM prints it, taken apart. */
#ifndef TESTS_INTERPRETER_SYNTAX_H
#define TESTS_INTERPRETER_SYNTAX_H

#include <stdbool.h>
#include <stdint.h>

/* The numbers of scalar registers. Those from SHARED_BASE on are our own numbering. */
enum {
    FLAT_SCRATCH = 102,
    VCC = 106,
    TTMP = 108,
    M0 = 124,
    EXEC = 126,
    SHARED_BASE = 128,
    PRIVATE_BASE = 130,
    SCC = 132,
    DISCARDED = 134, /* takes what is written to `null` */
    SCALAR_REGISTERS = 136,
};

/* The accumulation registers follow the ordinary vector registers. */
enum { FIRST_ACCUMULATOR = 256, VECTOR_REGISTERS = 512 };

typedef enum operand_kind {
    ABSENT, /* also `off` and `null`, which read as zero */
    SCALAR,
    VECTOR,
    INTEGER, /* an inline constant */
    LITERAL, /* printed in hexadecimal */
    REAL,
} operand_kind;

/* A MASK is a scalar with a bit for each lane. CARRIED is 32 bits with the carry above them.
 * H16 is a half whose bits are used as they are. */
typedef enum type { NONE, U16, I16, H16, F16, U32, I32, F32, MASK, CARRIED, U64, I64, F64 } type;

typedef struct operand {
    operand_kind kind;
    type type;             /* given by the decoder */
    uint16_t first, count; /* of its registers */
    uint8_t shift, bits;   /* the part of a register that is meant, if `bits` is not 0 */
    bool negates, is_absolute, extends_sign;
    bool widens_half; /* an F32 operand that is stored as F16 */
    uint64_t constant;
    double real;
} operand;

/* `offset:16`, `glc` or `hwreg(HW_REG_MODE)`. */
typedef struct modifier {
    char name[24], value[48];
    bool was_taken;
} modifier;

enum { MAX_OPERANDS = 5, MAX_MODIFIERS = 10, MAX_MNEMONIC = 64 };

typedef struct statement {
    char mnemonic[MAX_MNEMONIC];
    operand operands[MAX_OPERANDS];
    modifier modifiers[MAX_MODIFIERS];
    unsigned operand_count, modifier_count;
} statement;

/* False if the text is malformed, or names a register that does not exist. */
bool parse_statement(const char *text, statement *parsed);

/* These note that the decoder has dealt with the modifier. The first is NULL if there is none. */
const char *take_modifier(statement *self, const char *name);
int64_t take_number(statement *self, const char *name, int64_t otherwise);
unsigned take_bits(statement *self, const char *name, unsigned otherwise); /* [1,1,0] is 3 */

/* What follows `prefix`, or NULL if the text does not start with it. */
const char *after(const char *text, const char *prefix);

#endif
