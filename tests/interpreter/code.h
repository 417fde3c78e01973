/* Loaded code objects. AMD's comgr disassembles each instruction, the first time that it runs. */
#ifndef TESTS_INTERPRETER_CODE_H
#define TESTS_INTERPRETER_CODE_H

#include "interpreter/instruction.h"

typedef struct code_object {
    struct code_object *next;
    uint64_t start, bytes;
    instruction **decoded; /* for each word */
} code_object;

/* NULL if none holds the address. */
code_object *find_code(uint64_t address);

/* The target in HSA's name of an ISA, or TARGET_COUNT. */
target target_of(const char *isa);

const instruction *decode_next(code_object *code, wave *self);

static inline const instruction *next_instruction(code_object *code, wave *self) {
    uint64_t offset = self->pc - code->start;
    if (offset >= code->bytes) report(self, "a jump out of the code");
    const instruction *known = code->decoded[offset / 4];
    return known ? known : decode_next(code, self);
}

#endif
