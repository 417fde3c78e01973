/* Errors that are put into real data on purpose: for --inject, and to prove the checkers. */
#ifndef TOOLS_BURN_MEMORY_PLANT_H
#define TOOLS_BURN_MEMORY_PLANT_H

#include "burn/memory/sweeper.h"
#include "burn/settings.h"

typedef struct burn_plant {
    burn_fault kind;
    size_t offset; /* of a word, or for a lost write of a tile */
    unsigned bit;
} burn_plant;

/* Somewhere in so many bytes, as the seed decides. */
burn_plant burn_plant_choose(burn_fault kind, uint64_t seed, size_t bytes);

/* Gives what is to be planted in this pass. Only a common error stays for the next. */
burn_plant burn_plant_take(burn_plant *pending);

/* Queues the damage to a word of the span. Losing a write is left to the caller. */
aw_status burn_plant_damage(burn_sweeper *sweeper, burn_plant plant, burn_span span);

/* Runs and tallies one pass over the bytes under test, with the error in it. */
typedef aw_status burn_trial(void *context, burn_plant plant, burn_tally *tally);

/* Fails unless an error of each kind is caught and located. Adds their number to `caught`, and
 * any other errors of those passes to the sweeper's `proof`. */
aw_status burn_prove_checker(burn_trial *trial, void *context, burn_sweeper *sweeper, size_t bytes,
                             int *caught);

#endif
