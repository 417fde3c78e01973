/* The memory that kernels may touch. */
#ifndef TESTS_INTERPRETER_ALLOCATIONS_H
#define TESTS_INTERPRETER_ALLOCATIONS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct range {
    uint64_t start, end;
} range;

/* An allocation that holds all these bytes, or an empty range. */
range find_allocation(uint64_t address, unsigned bytes);

static inline bool holds(range self, uint64_t address, unsigned bytes) {
    return address >= self.start && address < self.end && bytes <= self.end - address;
}

#endif
