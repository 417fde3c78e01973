/* Vector arithmetic, where each lane does the same operation. */
#ifndef TESTS_INTERPRETER_VECTOR_H
#define TESTS_INTERPRETER_VECTOR_H

#include "interpreter/instruction.h"

/* Lanes are computed in groups of this many, which the host's vector instructions can take. */
enum { LANE_GROUP = 8 };

/* A line of vector_operations.def. Each argument of `apply` is one row, or two for 64 bits. */
typedef struct operation {
    const char *name;
    type result, sources[3];
    void (*apply)(row *restrict result, const row *a, const row *b, const row *c, unsigned groups);
} operation;

const operation *find_operation(const char *name);

step run_arithmetic, run_comparison, run_parts;

bool decode_dpp(decoding *from, dpp *pattern);

/* Fills `moved`, and returns those of the active lanes that will write a result. */
uint64_t apply_dpp(const wave *self, const dpp *pattern, const row given, row moved);

#endif
