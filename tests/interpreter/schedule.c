/* Runs a launch. Blocks start in order, a few are resident at once, and their waves take turns of
 * random length in random order. */
#include "interpreter/code.h"
#include "interpreter/handover.h"
#include "interpreter/interpreter.h"
#include "interpreter/start.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>

enum { RESIDENT_BLOCKS = 8, MAX_WAVES = 32, LONGEST_TURN = 400 };

/* The place of a resident block. Its waves' memory is kept from launch to launch. */
typedef struct slot {
    block block;
    wave *waves[MAX_WAVES];
    unsigned wave_count;
} slot;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static slot slots[RESIDENT_BLOCKS];
static uint64_t random_state;

static uint64_t setting(const char *name) {
    const char *text = getenv(name);
    if (!text) return 0;
    char *end;
    uint64_t value = strtoull(text, &end, 10);
    if (!*end) return value;
    fprintf(stderr, "interpreter: %s must be a number, not \"%s\"\n", name, text);
    abort();
}

/* Knuth's linear congruential generator. */
static unsigned random_below(unsigned limit) {
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return (unsigned)((random_state >> 32) * limit >> 32);
}

typedef struct grid {
    const hsa_kernel_dispatch_packet_t *packet;
    uint32_t threads[3], block_threads[3], blocks[3];
    uint64_t block_count, started;
} grid;

static grid grid_of(const hsa_kernel_dispatch_packet_t *packet) {
    grid self = {.packet = packet,
                 .threads = {packet->grid_size_x, packet->grid_size_y, packet->grid_size_z},
                 .block_threads = {packet->workgroup_size_x, packet->workgroup_size_y,
                                   packet->workgroup_size_z},
                 .block_count = 1};
    for (int axis = 0; axis < 3; axis++) {
        self.blocks[axis] = (uint32_t)divide_up(self.threads[axis], self.block_threads[axis]);
        self.block_count *= self.blocks[axis];
    }
    return self;
}

static block_shape shape_of(const grid *self, uint64_t number) {
    block_shape shape;
    for (int axis = 0; axis < 3; number /= self->blocks[axis++]) {
        shape.index[axis] = (uint32_t)(number % self->blocks[axis]);
        uint32_t left = self->threads[axis] - shape.index[axis] * self->block_threads[axis];
        shape.threads[axis] = MIN(self->block_threads[axis], left);
    }
    return shape;
}

static wave *new_wave(void) {
    wave *self = aligned_alloc(_Alignof(wave), sizeof *self);
    if (!self) abort();
    self->scratch = NULL;
    return self;
}

static void start_next_block(grid *blocks, const launch *running, slot *place) {
    block_shape shape = shape_of(blocks, blocks->started);
    unsigned wave_size = wave_size_of(running->chip);
    place->wave_count =
        (unsigned)divide_up(shape.threads[0] * shape.threads[1] * shape.threads[2], wave_size);
    if (place->wave_count > MAX_WAVES) abort();
    place->block = (block){.number = blocks->started++,
                           .lds = resize(place->block.lds, running->lds_bytes, 1),
                           .live_waves = place->wave_count};
    memset(place->block.lds, 0xff, running->lds_bytes);
    for (unsigned i = 0; i < place->wave_count; i++) {
        if (!place->waves[i]) place->waves[i] = new_wave();
        wave *self = place->waves[i];
        self->launch = running;
        self->block = &place->block;
        self->scratch = resize(self->scratch, running->scratch_bytes, wave_size);
        start_wave(self, blocks->packet, &shape, i * wave_size);
    }
}

static bool can_run(const wave *self) {
    return !self->has_ended && !(self->is_waiting && self->barrier == self->block->barriers_passed);
}

static wave *choose_wave(const slot *place) {
    unsigned first = random_below(place->wave_count);
    for (unsigned i = 0; i < place->wave_count; i++) {
        wave *self = place->waves[(first + i) % place->wave_count];
        if (can_run(self)) return self;
    }
    report(place->waves[first], "a barrier that no wave can open");
}

static void take_turn(wave *self, code_object *code) {
    self->is_waiting = self->ends_turn = false;
    for (unsigned left = 1 + random_below(LONGEST_TURN); left && !self->ends_turn; left--) {
        const instruction *op = self->current = next_instruction(code, self);
        self->pc += op->bytes;
        ticks++;
        op->run(self, op);
    }
}

static void run_grid(grid *blocks, const launch *running, code_object *code) {
    slot *resident[RESIDENT_BLOCKS];
    unsigned count = (unsigned)MIN(blocks->block_count, RESIDENT_BLOCKS);
    for (unsigned i = 0; i < count; i++) {
        resident[i] = &slots[i];
        start_next_block(blocks, running, resident[i]);
    }
    while (count) {
        unsigned chosen = random_below(count);
        take_turn(choose_wave(resident[chosen]), code);
        if (resident[chosen]->block.live_waves) continue;
        if (blocks->started < blocks->block_count)
            start_next_block(blocks, running, resident[chosen]);
        else
            resident[chosen] = resident[--count];
    }
}

void interpreter_run(const hsa_kernel_dispatch_packet_t *packet, const char *kernel_name,
                     const char *isa, unsigned compute_units) {
    launch running = {.kernel_name = kernel_name, .chip = target_of(isa)};
    /* RDNA's blocks go to pairs of compute units. */
    running.compute_units = is_cdna(running.chip) ? compute_units : MAX(compute_units / 2, 1);
    /* rocBLAS's assembly kernels read past the end of LDS on purpose, to get zeros. They also load
     * whole tiles at the edge of a matrix, and discard what lies beyond it. */
    bool is_assembly = running.may_overrun_lds = after(kernel_name, "Cijk_");
    /* Its trsv polls a plain integer between fences, where a stale value only costs another look.
     */
    running.may_race = is_assembly || strstr(kernel_name, "rocblas_trsv_device");
    describe_launch(packet, &running);
    code_object *code = find_code(running.entry);
    if (running.chip == TARGET_COUNT || !code) {
        fprintf(stderr, "interpreter: cannot run %s on %s\n", kernel_name, isa);
        abort();
    }
    pthread_mutex_lock(&mutex);
    if (!ticks) random_state = setting("ANYWARP_TEST_AMD_SEED");
    uint64_t start = ticks;
    grid blocks = grid_of(packet);
    interpreter_add_memory(packet, sizeof *packet);
    run_grid(&blocks, &running, code);
    interpreter_remove_memory(packet);
    reset_handovers();
    if (setting("ANYWARP_TEST_AMD_LOG"))
        fprintf(stderr, "interpreter: %" PRIu64 " instructions in %" PRIu64 " blocks of %s\n",
                ticks - start, blocks.block_count, kernel_name);
    pthread_mutex_unlock(&mutex);
}
