/* Runs loads, stores and atomics, and checks the bounds of each. */
#include "interpreter/memory.h"

#include "interpreter/allocations.h"
#include "interpreter/handover.h"
#include "interpreter/numbers.h"

#include <inttypes.h>

/* One run of one instruction. */
typedef struct transfer {
    wave *wave;
    const instruction *op;
    range allocation; /* the last that a lane used, where the next lane's address is likely to be */
    uint32_t release; /* 0 until a lane writes global memory */
    unsigned char nowhere[16];
} transfer;

static uint32_t read_small(const unsigned char *place, const memory_access *access) {
    uint32_t bits = access->bytes == 1 ? place[0] : place[0] | (uint32_t)place[1] << 8;
    return access->is_signed ? (uint32_t)sign_extend(bits, 8 * access->bytes) : bits;
}

static void load_small(wave *self, const memory_access *access, uint32_t *word,
                       const unsigned char *place) {
    uint32_t loaded = read_small(place, access);
    /* With ECC, CDNA zeroes the half that it does not load. */
    uint32_t old = is_cdna(self->launch->chip) ? 0 : *word;
    *word = !access->is_d16   ? loaded
            : access->is_high ? (old & 0xffff) | loaded << 16
                              : (old & 0xffff0000) | (loaded & 0xffff);
}

/* Atomic on the host too, whose threads share memory with a kernel's printf. */
static bool replace(void *place, unsigned bytes, uint64_t old, uint64_t new) {
    return bytes == 8
               ? __sync_bool_compare_and_swap((uint64_t *)place, old, new)
               : __sync_bool_compare_and_swap((uint32_t *)place, (uint32_t)old, (uint32_t) new);
}

static void update(wave *self, const instruction *op, uint64_t lane, unsigned char *place) {
    const memory_access *access = &op->access;
    if ((uintptr_t)place % access->bytes) report(self, "an atomic that is not aligned");
    uint64_t given = read_lane(self, &op->sources[DATA], lane);
    uint64_t expected = read_lane(self, &op->sources[SECOND_DATA], lane), old = 0;
    do memcpy(&old, place, access->bytes);
    while (!replace(place, access->bytes, old,
                    access->atomic->apply(access->atomic_type, old, given, expected)));
    for (unsigned i = 0; access->returns && i < access->bytes / 4; i++)
        self->vector[op->result.first + i][lane] = (uint32_t)(old >> 32 * i);
}

/* The first of the registers that a load fills or a store reads. */
static row *registers_of(wave *self, const instruction *op) {
    return &self->vector[op->access.kind == LOAD ? op->result.first : op->sources[DATA].first];
}

static inline void move(wave *self, const instruction *op, row *registers, uint64_t lane,
                        unsigned char *place, unsigned bytes) {
    const memory_access *access = &op->access;
    if (access->kind == ATOMIC) {
        update(self, op, lane, place);
    } else if (bytes >= 4 && access->kind == LOAD) {
        for (unsigned i = 0; i < bytes / 4; i++) memcpy(&registers[i][lane], place + 4 * i, 4);
    } else if (bytes >= 4) {
        for (unsigned i = 0; i < bytes / 4; i++) memcpy(place + 4 * i, &registers[i][lane], 4);
    } else if (access->kind == LOAD) {
        load_small(self, access, &registers[0][lane], place);
    } else {
        uint32_t word = registers[0][lane] >> (access->is_high ? 16 : 0);
        memcpy(place, &word, bytes);
    }
}

/* Reads as zeros, and loses what is written. */
static unsigned char *nowhere(transfer *self) {
    return memset(self->nowhere, 0, sizeof self->nowhere);
}

static inline unsigned char *in_lds(transfer *self, uint32_t address, unsigned bytes) {
    const launch *running = self->wave->launch;
    if ((uint64_t)address + bytes <= running->lds_bytes) return self->wave->block->lds + address;
    if (running->may_overrun_lds) return nowhere(self);
    report(self->wave, "an access at %" PRIu32 ", outside the %" PRIu32 " bytes of LDS", address,
           running->lds_bytes);
}

static unsigned char *in_scratch(transfer *self, uint64_t lane, uint32_t address) {
    uint32_t size = self->wave->launch->scratch_bytes;
    if ((uint64_t)address + self->op->access.bytes > size)
        report(self->wave, "an access at %" PRIu32 ", outside the %" PRIu32 " bytes of scratch",
               address, size);
    return self->wave->scratch + lane * size + address;
}

static void check_allocated(transfer *self, uint64_t address, unsigned bytes) {
    if (holds(self->allocation, address, bytes)) return;
    self->allocation = find_allocation(address, bytes);
    if (!self->allocation.end)
        report(self->wave, "an access at %#" PRIx64 ", outside every allocation", address);
}

static inline unsigned char *in_global(transfer *self, uint64_t address, unsigned bytes) {
    const memory_access *access = &self->op->access;
    check_allocated(self, address, bytes);
    if (access->kind == LOAD) {
        check_read(self->wave, address, bytes, access->is_coherent);
    } else {
        if (!self->release)
            self->release = begin_writes(self->wave, access->is_coherent, access->kind == ATOMIC);
        note_write(self->release, address, bytes);
        if (access->compares) note_compare_and_swap(self->wave, address, bytes);
    }
    /* Blocks meet at such accesses, so this is where another order matters most. */
    self->wave->ends_turn |= access->is_coherent;
    return (unsigned char *)(uintptr_t)address;
}

static inline uint64_t address_of(const wave *self, const instruction *op, uint64_t lane) {
    return read_lane(self, &op->sources[ADDRESS], lane) + read_scalar(self, &op->sources[BASE]) +
           (uint64_t)op->access.offsets[0];
}

void access_global(wave *self, const instruction *op) {
    transfer job = {.wave = self, .op = op};
    unsigned bytes = op->access.bytes;
    FOR_EACH_LANE(lane, active_lanes(self)) {
        unsigned char *place = in_global(&job, address_of(self, op, lane), bytes);
        move(self, op, registers_of(self, op), lane, place, bytes);
    }
}

void access_flat(wave *self, const instruction *op) {
    transfer job = {.wave = self, .op = op};
    unsigned bytes = op->access.bytes;
    FOR_EACH_LANE(lane, active_lanes(self)) {
        uint64_t address = address_of(self, op, lane), aperture = address >> APERTURE_SHIFT;
        unsigned char *place = aperture == SHARED_APERTURE ? in_lds(&job, (uint32_t)address, bytes)
                               : aperture == PRIVATE_APERTURE
                                   ? in_scratch(&job, lane, (uint32_t)address)
                                   : in_global(&job, address, bytes);
        move(self, op, registers_of(self, op), lane, place, bytes);
    }
}

void access_scratch(wave *self, const instruction *op) {
    transfer job = {.wave = self, .op = op};
    FOR_EACH_LANE(lane, active_lanes(self)) {
        unsigned char *place = in_scratch(&job, lane, (uint32_t)address_of(self, op, lane));
        move(self, op, registers_of(self, op), lane, place, op->access.bytes);
    }
}

/* The hardware checks each word against the descriptor's size, and programs rely on that. */
void access_buffer(wave *self, const instruction *op) {
    transfer job = {.wave = self, .op = op};
    const uint32_t *descriptor = &self->scalar[op->sources[DESCRIPTOR].first];
    uint64_t start = join(descriptor[0], descriptor[1] & 0xffff), size = descriptor[2];
    uint64_t base = read_scalar(self, &op->sources[BASE]);
    unsigned bytes = op->access.bytes, piece = op->access.kind == ATOMIC ? bytes : MIN(bytes, 4);
    row *registers = registers_of(self, op);
    FOR_EACH_LANE(lane, active_lanes(self)) {
        uint32_t offset = (uint32_t)(address_of(self, op, lane) - base);
        if (descriptor[3] == SCRATCH_DESCRIPTOR) {
            /* Here the scalar offset counts the bytes of all lanes. */
            move(self, op, registers, lane,
                 in_scratch(&job, lane, offset + (uint32_t)base / self->size), bytes);
            continue;
        }
        for (unsigned i = 0; i < bytes / piece; i++) {
            uint64_t at = base + offset + i * piece;
            unsigned char *place =
                at + piece <= size ? in_global(&job, start + at, piece) : nowhere(&job);
            move(self, op, registers + i, lane, place, piece);
        }
    }
}

void access_lds(wave *self, const instruction *op) {
    transfer job = {.wave = self, .op = op};
    row addresses; /* a load may overwrite their register */
    memcpy(addresses, self->vector[op->sources[ADDRESS].first], sizeof addresses);
    unsigned bytes = op->access.bytes;
    row *registers = registers_of(self, op);
    for (unsigned piece = 0; piece < op->access.pieces; piece++) {
        uint32_t offset = (uint32_t)op->access.offsets[piece];
        FOR_EACH_LANE(lane, active_lanes(self))
        move(self, op, registers, lane, in_lds(&job, addresses[lane] + offset, bytes), bytes);
        registers = op->access.kind == LOAD ? registers + bytes / 4
                                            : &self->vector[op->sources[SECOND_DATA].first];
    }
}

/* The compiler widens scalar loads past what it needs, so only the first byte must be allocated. */
void load_scalar(wave *self, const instruction *op) {
    transfer job = {.wave = self, .op = op};
    unsigned bytes = op->access.bytes;
    uint64_t address = address_of(self, op, 0) & ~(uint64_t)(MIN(bytes, 4) - 1);
    check_allocated(&job, address, 1);
    check_scalar_read(self, address, bytes);
    const unsigned char *place = (const unsigned char *)(uintptr_t)address;
    uint32_t *words = &self->scalar[op->result.first];
    if (bytes < 4) {
        *words = read_small(place, &op->access);
        return;
    }
    memset(words, 0xff, bytes);
    memcpy(words, place, MIN(bytes, job.allocation.end - address));
}
