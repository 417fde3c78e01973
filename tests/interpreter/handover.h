/* Checks each word that passes between the blocks of a launch. Its writer must have released it,
 * and its reader must have acquired after that. An access that is coherent across the device needs
 * neither. */
#ifndef TESTS_INTERPRETER_HANDOVER_H
#define TESTS_INTERPRETER_HANDOVER_H

#include "interpreter/machine.h"

/* Forgets every write, as a launch ends with a release and starts with an acquire. */
void reset_handovers(void);

void note_release(block *self);
void note_acquire(block *self);

/* Called once for each instruction that writes. Its result is for note_write. */
uint32_t begin_writes(wave *self, bool is_coherent, bool is_atomic);
void note_write(uint32_t covering, uint64_t address, unsigned bytes);

void check_read(wave *self, uint64_t address, unsigned bytes, bool is_coherent);
void check_scalar_read(const wave *self, uint64_t address, unsigned bytes);

/* A wave's guess is cleared by a swap of that word, and is a finding if the wave ends with it. */
void note_compare_and_swap(wave *self, uint64_t address, unsigned bytes);
void check_no_guess(wave *self);

#endif
