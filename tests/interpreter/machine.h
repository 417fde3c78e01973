/* The state of a running kernel. */
#ifndef TESTS_INTERPRETER_MACHINE_H
#define TESTS_INTERPRETER_MACHINE_H

#include "base/common.h"
#include "interpreter/syntax.h"

#include <stdlib.h>
#include <string.h>

typedef enum target { GFX90A, GFX942, GFX1100, GFX1201, TARGET_COUNT } target;

static inline bool is_cdna(target chip) { return chip <= GFX942; }
static inline unsigned wave_size_of(target chip) { return is_cdna(chip) ? 64 : 32; }

enum { MAX_LANES = 64 };

/* The bits of a flat address above APERTURE_SHIFT say whether it is in LDS or in scratch. */
enum { APERTURE_SHIFT = 48, SHARED_APERTURE = 1, PRIVATE_APERTURE = 2 };

/* gfx90a reaches scratch through a buffer descriptor. Ours has this as its last word. */
enum { SCRATCH_DESCRIPTOR = 0x5c4a7c40 };

/* Fields of the mode register. */
enum {
    ROUNDING_MODES = 0x0f,
    READS_DENORMALS = 0x10,
    WRITES_DENORMALS = 0x20,
    DENORMAL_MODES = 0xf0
};

typedef struct launch {
    const char *kernel_name;
    target chip;
    uint64_t entry;
    unsigned compute_units;
    uint32_t lds_bytes, scratch_bytes; /* of a block, and of a lane */
    bool may_overrun_lds, may_race;
} launch;

typedef struct block {
    uint64_t number;
    unsigned char *lds;
    unsigned live_waves, waves_at_barrier;
    uint64_t barriers_passed;
    uint32_t open_release; /* which will cover its writes so far; 0 if there are none */
    uint64_t acquired_at;
} block;

/* A read that may be stale, of a word that another block changed with an atomic. That is how a loop
 * of compare-and-swap begins, and is harmless if the swap follows. */
typedef struct guess {
    const struct instruction *read; /* NULL if there is none */
    uint64_t address;
} guess;

/* One vector register. A 64-bit value takes two, the low words first. */
typedef uint32_t row[MAX_LANES];

typedef struct wave {
    _Alignas(64) row vector[VECTOR_REGISTERS];
    uint32_t scalar[SCALAR_REGISTERS];
    uint64_t pc; /* of the next instruction */
    const struct instruction *current;
    const launch *launch;
    block *block;
    unsigned size;
    uint32_t mode;
    unsigned indexed_operands; /* by s_set_gpr_idx_on: a bit for each source, then the result */
    uint64_t barrier;          /* the number of the one that it last arrived at */
    unsigned char *scratch;    /* lane after lane */
    guess guess;
    bool has_ended, is_waiting, ends_turn, is_writing_back;
} wave;

/* The count of instructions that have run, which also serves as the device's clock. */
extern uint64_t ticks;

/* Prints a finding about the wave's current instruction, and ends the process. */
_Noreturn void report(const wave *self, const char *format, ...) PRINTF_LIKE(2);

/* Like realloc, for `count` items, but never fails. */
void *resize(void *items, size_t count, size_t item_bytes);

static inline uint64_t join(uint32_t low, uint32_t high) { return low | (uint64_t)high << 32; }

static inline uint64_t low_bits(unsigned count) {
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

static inline uint64_t read_mask(const wave *self, unsigned first) {
    return join(self->scalar[first], self->size == 64 ? self->scalar[first + 1] : 0);
}

static inline void write_mask(wave *self, unsigned first, uint64_t mask) {
    self->scalar[first] = (uint32_t)mask;
    if (self->size == 64) self->scalar[first + 1] = (uint32_t)(mask >> 32);
}

static inline uint64_t active_lanes(const wave *self) { return read_mask(self, EXEC); }

#define FOR_EACH_LANE(lane, mask)                                                             \
    for (uint64_t rest = (mask), lane; rest && ((lane) = (uint64_t)__builtin_ctzll(rest), 1); \
         rest &= rest - 1)

#endif
