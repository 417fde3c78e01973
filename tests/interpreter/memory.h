/* Loads, stores and atomics. */
#ifndef TESTS_INTERPRETER_MEMORY_H
#define TESTS_INTERPRETER_MEMORY_H

#include "interpreter/instruction.h"

/* Their sources. The base is a scalar that is added to the address. The second data is a second
 * piece to store, or what cmpswap expects. */
enum { ADDRESS, BASE, DATA, SECOND_DATA, DESCRIPTOR };

step access_global, access_flat, access_scratch, access_buffer, access_lds, load_scalar;

typedef struct atomic_operation {
    const char *name;
    uint64_t (*apply)(type of, uint64_t old, uint64_t given, uint64_t expected);
} atomic_operation;

const atomic_operation *find_atomic(const char *name);

#endif
