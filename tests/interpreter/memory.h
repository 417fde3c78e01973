/* Loads, stores and atomics. The sources of each are the address, the data, a scalar base or
 * offset, and then a buffer's descriptor or the second data of an LDS instruction. */
#ifndef TESTS_INTERPRETER_MEMORY_H
#define TESTS_INTERPRETER_MEMORY_H

#include "interpreter/instruction.h"

enum { ADDRESS, DATA, BASE, DESCRIPTOR, SECOND_DATA = DESCRIPTOR };

step access_global, access_flat, access_scratch, access_buffer, access_lds, load_scalar;

typedef struct atomic_operation {
    const char *name;
    uint64_t (*apply)(type of, uint64_t old, uint64_t given, uint64_t expected);
} atomic_operation;

const atomic_operation *find_atomic(const char *name);

#endif
