/* Tests of each multiprocessor. A pass fills the device with blocks that all run the same chains,
 * from new starts, and the host compares each block's answers with its own. */
#ifndef TOOLS_BURN_UNITS_UNITS_H
#define TOOLS_BURN_UNITS_UNITS_H

#include <anywarp/anywarp.h>

#include "burn/settings.h"
#include "burn/tally.h"
#include "burn/units/model.h"

typedef struct burn_unit_test {
    const char *name, *kernel;
    uint32_t rounds; /* few enough that the host's model takes a small part of a pass's time */
} burn_unit_test;

extern const burn_unit_test burn_unit_tests[BURN_UNIT_COUNT];
extern const aw_compile_options burn_units_module;

typedef struct burn_unit_fault {
    burn_fault kind;
    uint32_t block, thread, bit;
} burn_unit_fault;

/* What is kept from one of a test's turns to the next. */
typedef struct burn_unit_history {
    uint64_t random;
    uint32_t repeats; /* to make a pass last as long as it should */
    int planted_errors_caught;
    bool was_reached[BURN_NOWHERE], was_wrong[BURN_NOWHERE];
} burn_unit_history;

/* The memory of a pass. The device has one, and each pass in the queue has a copy on the host. */
typedef struct burn_unit_memory {
    uint64_t starts[BURN_THREADS];
    burn_block_result results[]; /* one for each block, and then the trace */
} burn_unit_memory;

typedef struct burn_unit_pass {
    aw_event *started, *finished, *fetched;
    burn_unit_memory *memory;
    uint32_t repeats, tracing_block;
} burn_unit_pass;

typedef struct burn_units {
    aw_device *device;
    uint64_t seed;
    double pass_seconds;
    aw_module *module;
    aw_stream *stream;
    burn_unit_history histories[BURN_UNIT_COUNT];

    /* The test that is loaded. */
    burn_model model;
    aw_kernel *kernel;
    uint32_t blocks;
    burn_unit_memory *memory;
    uint32_t *cells;
    burn_unit_pass passes[2]; /* one runs while the other is judged */
    uint64_t queued, judged;
    double tallied_until;
    burn_unit_fault fault; /* for the next pass */
    burn_tally proof;      /* real errors in the checker's proof; the next step tallies them */
} burn_units;

static inline burn_unit_history *burn_units_history(burn_units *units) {
    return &units->histories[units->model.unit];
}

static inline burn_trace *burn_units_trace(const burn_units *units, burn_unit_memory *memory) {
    return (burn_trace *)&memory->results[units->blocks];
}

static inline size_t burn_units_shared_bytes(const burn_units *units) {
    return units->model.shared_rows * sizeof(uint32_t[BURN_THREADS]);
}

/* Of the results and the trace together. */
static inline size_t burn_units_output_bytes(const burn_units *units) {
    size_t traces = units->model.unit == BURN_SPECIAL ? units->model.rounds : 0;
    return units->blocks * sizeof(burn_block_result) + traces * sizeof(burn_trace);
}

/* load.c */
aw_status burn_units_create(aw_device *device, const aw_compile_options *module, uint64_t seed,
                            double pass_seconds, burn_units **units);
void burn_units_destroy(burn_units *units);
aw_status burn_units_load(burn_units *units, burn_unit unit);
void burn_units_unload(burn_units *units);
json_t *burn_units_parameters(burn_units *units);

/* passes.c */
aw_status burn_units_step(burn_units *units, burn_tally *tally);
aw_status burn_units_drain(burn_units *units, burn_tally *tally);

/* check.c */
void burn_units_check(burn_units *units, const burn_unit_pass *pass, burn_tally *tally);
/* Counts the blocks that differ between the last two passes, which were given the same work. */
void burn_units_compare(const burn_units *units, burn_tally *tally);
json_t *burn_units_details(burn_units *units);

#endif
