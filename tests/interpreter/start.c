#include "interpreter/start.h"

#include "interpreter/bits.h"
#include "interpreter/interpreter.h"

typedef struct kernel_descriptor {
    uint32_t lds_bytes, scratch_bytes, argument_bytes, unused;
    int64_t entry_offset;
    uint32_t reserved[5], resources3, resources1, resources2;
    uint16_t properties, preload;
} kernel_descriptor;

/* Bits of `properties`. The first seven ask for scalar registers, in this order. */
enum {
    WANTS_SCRATCH_DESCRIPTOR = 1 << 0,
    WANTS_PACKET = 1 << 1,
    WANTS_QUEUE = 1 << 2,
    WANTS_ARGUMENTS = 1 << 3,
    WANTS_DISPATCH_ID = 1 << 4,
    WANTS_FLAT_SCRATCH = 1 << 5,
    WANTS_SCRATCH_SIZE = 1 << 6,
    IS_WAVE32 = 1 << 10,
    HAS_DYNAMIC_STACK = 1 << 11,
};

enum {
    PRELOAD_PROLOGUE_BYTES = 256, /* for firmware that cannot preload arguments */
    POISON = 0x7ff57ff5,          /* NaN in every floating-point format */
};

static const kernel_descriptor *descriptor_of(const hsa_kernel_dispatch_packet_t *packet) {
    return (const kernel_descriptor *)(uintptr_t)packet->kernel_object;
}

void describe_launch(const hsa_kernel_dispatch_packet_t *packet, launch *described) {
    const kernel_descriptor *kernel = descriptor_of(packet);
    described->entry = packet->kernel_object + (uint64_t)kernel->entry_offset;
    described->lds_bytes = packet->group_segment_size;
    described->scratch_bytes = MAX(packet->private_segment_size, kernel->scratch_bytes);
}

bool interpreter_has_dynamic_stack(const void *kernel) {
    return ((const kernel_descriptor *)kernel)->properties & HAS_DYNAMIC_STACK;
}

static void set_user_registers(wave *self, const hsa_kernel_dispatch_packet_t *packet) {
    const kernel_descriptor *kernel = descriptor_of(packet);
    const struct {
        unsigned wanted_by, words;
        uint64_t values[2];
    } inputs[] = {
        {WANTS_SCRATCH_DESCRIPTOR, 4, {0, join(0, SCRATCH_DESCRIPTOR)}},
        {WANTS_PACKET, 2, {(uintptr_t)packet}},
        {WANTS_QUEUE, 2, {0}},
        {WANTS_ARGUMENTS, 2, {(uintptr_t)packet->kernarg_address}},
        {WANTS_DISPATCH_ID, 2, {0}},
        {WANTS_FLAT_SCRATCH, 2, {0}},
        {WANTS_SCRATCH_SIZE, 1, {self->launch->scratch_bytes}},
    };
    uint32_t *next = self->scalar;
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        if (!(kernel->properties & inputs[i].wanted_by)) continue;
        memcpy(next, inputs[i].values, inputs[i].words * sizeof *next);
        next += inputs[i].words;
    }
    unsigned preloaded = kernel->preload & 127, skipped = kernel->preload >> 7;
    if (!preloaded) return;
    memcpy(next, (const uint32_t *)packet->kernarg_address + skipped, preloaded * sizeof *next);
    self->pc += PRELOAD_PROLOGUE_BYTES;
}

static void set_system_registers(wave *self, uint32_t resources2, const uint32_t index[3],
                                 unsigned wave_number) {
    uint32_t *next = self->scalar + unsigned_field(resources2, 1, 5);
    for (unsigned axis = 0; axis < 3; axis++)
        if (resources2 >> (7 + axis) & 1) *next++ = index[axis];
    bool wants_block_info = resources2 >> 10 & 1, uses_scratch = resources2 & 1;
    if (wants_block_info) *next++ = 0;
    if (uses_scratch && self->launch->chip == GFX90A) *next = 0; /* the wave's offset in scratch */
    if (self->launch->chip == GFX1201) {
        self->scalar[TTMP + 7] = index[1] | index[2] << 16;
        self->scalar[TTMP + 8] = wave_number << 25;
        self->scalar[TTMP + 9] = index[0];
    }
    self->scalar[SHARED_BASE] = self->scalar[PRIVATE_BASE] = self->scalar[SCC] = 0;
    self->scalar[SHARED_BASE + 1] = SHARED_APERTURE << (APERTURE_SHIFT - 32);
    self->scalar[PRIVATE_BASE + 1] = PRIVATE_APERTURE << (APERTURE_SHIFT - 32);
}

static void poison(wave *self, const kernel_descriptor *kernel) {
    /* CDNA's count includes the accumulation registers, which we keep apart. */
    unsigned count = (unsigned)MIN(((kernel->resources1 & 63) + 1) * 8, FIRST_ACCUMULATOR);
    for (unsigned file = 0; file <= is_cdna(self->launch->chip); file++)
        for (unsigned i = 0; i < count; i++)
            for (unsigned lane = 0; lane < MAX_LANES; lane++)
                self->vector[file * FIRST_ACCUMULATOR + i][lane] = POISON;
    for (unsigned i = 0; i < SCALAR_REGISTERS; i++) self->scalar[i] = POISON;
    memset(self->scratch, 0xff, (size_t)self->size * self->launch->scratch_bytes);
}

void start_wave(wave *self, const hsa_kernel_dispatch_packet_t *packet, const block_shape *shape,
                unsigned first_thread) {
    const kernel_descriptor *kernel = descriptor_of(packet);
    self->current = self->guess.read = NULL;
    self->size = kernel->properties & IS_WAVE32 ? 32 : 64;
    if (self->size != wave_size_of(self->launch->chip)) report(self, "an unknown size of wave");
    self->pc = self->launch->entry;
    self->mode = kernel->resources1 >> 12 & (ROUNDING_MODES | DENORMAL_MODES);
    self->indexed_operands = 0;
    self->has_ended = self->is_waiting = self->is_writing_back = false;
    poison(self, kernel);
    set_user_registers(self, packet);
    set_system_registers(self, kernel->resources2, shape->index, first_thread / self->size);

    const uint32_t *threads = shape->threads;
    unsigned lanes = MIN(self->size, threads[0] * threads[1] * threads[2] - first_thread);
    self->scalar[EXEC + 1] = 0;
    write_mask(self, EXEC, low_bits(lanes));
    for (unsigned lane = 0; lane < lanes; lane++) {
        unsigned thread = first_thread + lane, line = thread / threads[0];
        self->vector[0][lane] =
            thread % threads[0] | line % threads[1] << 10 | line / threads[1] << 20;
    }
}
