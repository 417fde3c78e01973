/* Branches, barriers, waits, the control of caches, and the hardware's registers. */
#include "interpreter/handover.h"
#include "interpreter/instruction.h"
#include "interpreter/numbers.h"

static void do_nothing(wave *self UNUSED, const instruction *op UNUSED) {}

#define BRANCH(name, condition)                                                    \
    static void name(wave *self, const instruction *op) {                          \
        if (condition) self->pc += (uint64_t)(4 * sign_extend(op->immediate, 16)); \
    }

BRANCH(branch, true)
BRANCH(branch_if_scc, self->scalar[SCC])
BRANCH(branch_unless_scc, !self->scalar[SCC])
BRANCH(branch_if_vcc, read_mask(self, VCC))
BRANCH(branch_unless_vcc, !read_mask(self, VCC))
BRANCH(branch_if_exec, active_lanes(self))
BRANCH(branch_unless_exec, !active_lanes(self))

static void get_pc(wave *self, const instruction *op) { write_scalar(self, &op->result, self->pc); }
static void set_pc(wave *self, const instruction *op) {
    self->pc = read_scalar(self, &op->sources[0]);
}

static void call(wave *self, const instruction *op) {
    uint64_t return_address = self->pc;
    set_pc(self, op);
    write_scalar(self, &op->result, return_address);
}

static void trap(wave *self, const instruction *op UNUSED) { report(self, "a trap"); }
static void end_turn(wave *self, const instruction *op UNUSED) { self->ends_turn = true; }

/* A barrier does not wait for waves that have ended. */
static void open_barrier_if_full(block *self) {
    if (self->waves_at_barrier < self->live_waves) return;
    self->waves_at_barrier = 0;
    self->barriers_passed++;
}

static void end_program(wave *self, const instruction *op UNUSED) {
    check_no_guess(self);
    self->has_ended = self->ends_turn = true;
    self->block->live_waves--;
    open_barrier_if_full(self->block);
}

static void signal_barrier(wave *self, const instruction *op UNUSED) {
    self->barrier = self->block->barriers_passed;
    self->block->waves_at_barrier++;
    open_barrier_if_full(self->block);
}

static void await_barrier(wave *self, const instruction *op UNUSED) {
    self->is_waiting = self->ends_turn = true;
}

static void barrier(wave *self, const instruction *op) {
    signal_barrier(self, op);
    await_barrier(self, op);
}

static void read_clock(wave *self, const instruction *op) {
    write_scalar(self, &op->result, ticks);
}

static void start_indexing(wave *self, const instruction *op) {
    self->indexed_operands = op->immediate >> 8 & 15;
    self->scalar[M0] = read_scalar(self, &op->sources[0]) & 255;
}

static void stop_indexing(wave *self, const instruction *op UNUSED) { self->indexed_operands = 0; }

enum { MODE = 1, HW_ID = 4, XCC_ID = 20, HW_ID1 = 23, SHADER_CYCLES = 29, SHADER_CYCLES_HI = 30 };

/* The immediate of s_getreg and s_setreg names a register and a field of it. */
static unsigned register_of(const instruction *op) { return op->immediate & 63; }
static unsigned shift_of(const instruction *op) { return op->immediate >> 6 & 31; }
static uint32_t field_of(const instruction *op) {
    return (uint32_t)(low_bits((op->immediate >> 11) + 1) << shift_of(op));
}

/* Blocks go round the compute units, of which a shader engine has 16. */
static uint32_t hardware_register(const wave *self, unsigned number) {
    uint32_t unit = (uint32_t)(self->block->number % self->launch->compute_units);
    switch (number) {
    case MODE: return self->mode;
    case HW_ID: return unit % 16 << 8 | unit / 16 << 13;
    case HW_ID1: return unit % 16 << 10 | unit / 16 << 18;
    case XCC_ID: return 0;
    case SHADER_CYCLES: return (uint32_t)ticks;
    case SHADER_CYCLES_HI: return (uint32_t)(ticks >> 32);
    default: report(self, "an unknown hardware register");
    }
}

static void get_register(wave *self, const instruction *op) {
    write_scalar(self, &op->result,
                 (hardware_register(self, register_of(op)) & field_of(op)) >> shift_of(op));
}

static void set_mode(wave *self, uint32_t field, uint64_t bits) {
    self->mode = (self->mode & ~field) | ((uint32_t)bits & field);
    if (self->mode & ROUNDING_MODES) report(self, "an unknown rounding mode");
}

static void set_register(wave *self, const instruction *op) {
    if (register_of(op) != MODE) report(self, "an unknown hardware register");
    set_mode(self, field_of(op), read_scalar(self, &op->sources[0]) << shift_of(op));
}

static void set_rounding(wave *self, const instruction *op) {
    set_mode(self, ROUNDING_MODES, op->immediate);
}
static void set_denormals(wave *self, const instruction *op) {
    set_mode(self, DENORMAL_MODES, op->immediate << 4);
}

static void acquire(wave *self, const instruction *op UNUSED) { note_acquire(self->block); }
static void release(wave *self, const instruction *op UNUSED) { note_release(self->block); }

static void start_write_back(wave *self, const instruction *op) {
    self->is_writing_back = true;
    release(self, op);
}

static void finish_write_back(wave *self, const instruction *op UNUSED) {
    self->is_writing_back = false;
}

typedef struct entry {
    const char *name;
    step *run;
    type result, source;
} entry;

static const entry entries[] = {
    {"s_branch", branch, NONE, NONE},
    {"s_cbranch_scc0", branch_unless_scc, NONE, NONE},
    {"s_cbranch_scc1", branch_if_scc, NONE, NONE},
    {"s_cbranch_vccz", branch_unless_vcc, NONE, NONE},
    {"s_cbranch_vccnz", branch_if_vcc, NONE, NONE},
    {"s_cbranch_execz", branch_unless_exec, NONE, NONE},
    {"s_cbranch_execnz", branch_if_exec, NONE, NONE},
    {"s_getpc_b64", get_pc, U64, NONE},
    {"s_setpc_b64", set_pc, NONE, U64},
    {"s_swappc_b64", call, U64, U64},
    {"s_endpgm", end_program, NONE, NONE},
    {"s_trap", trap, NONE, NONE},
    {"s_sleep", end_turn, NONE, NONE},
    {"s_barrier", barrier, NONE, NONE},
    {"s_barrier_signal", signal_barrier, NONE, NONE},
    {"s_barrier_wait", await_barrier, NONE, NONE},
    {"s_memtime", read_clock, U64, NONE},
    {"s_memrealtime", read_clock, U64, NONE},
    {"s_set_gpr_idx_on", start_indexing, NONE, U32},
    {"s_set_gpr_idx_off", stop_indexing, NONE, NONE},
    {"s_getreg_b32", get_register, U32, NONE},
    {"s_setreg_b32", set_register, NONE, U32},
    {"s_round_mode", set_rounding, NONE, NONE},
    {"s_denorm_mode", set_denormals, NONE, NONE},
    {"buffer_wbinvl1_vol", acquire, NONE, NONE},
    {"buffer_gl1_inv", acquire, NONE, NONE},
};

/* Instructions whose effect depends on their operands. The first line that fits holds. */
static step *find_conditional(decoding *from) {
    statement *text = &from->text;
    const char *count = take_modifier(text, "vmcnt"), *message = take_modifier(text, "sendmsg");
    bool spans_device = take_device_scope(from);
    const struct {
        const char *prefix;
        bool fits;
        step *run;
    } lines[] = {
        {"s_waitcnt", count && after(count, "(0)"), finish_write_back},
        {"s_wait_storecnt_dscnt", (from->first_word & 0x3f00) == 0, release},
        {"s_wait_storecnt", (from->first_word & 0xffff) == 0, release},
        {"buffer_wbl2", spans_device, start_write_back},
        {"global_wb", spans_device, release},
        {"buffer_inv", spans_device, acquire},
        {"global_inv", spans_device, acquire},
        {"s_sendmsg_rtn_", message && strstr(message, "GET_REALTIME"), read_clock},
        {"s_sendmsg", message && strstr(message, "DEALLOC_VGPRS"), do_nothing},
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        if (lines[i].fits && after(text->mnemonic, lines[i].prefix)) return lines[i].run;
    return NULL;
}

/* Every instruction here finishes at once, and there are no caches. */
static bool has_no_effect(const char *mnemonic) {
    static const char *const prefixes[] = {
        "s_nop",          "v_nop",           "s_wait",
        "s_clause",       "s_setprio",       "s_prefetch",
        "s_ttracedata",   "s_inst_prefetch", "s_set_inst_prefetch",
        "s_dcache_",      "s_icache_",       "buffer_inv",
        "buffer_gl0_inv", "buffer_wbl2",     "global_inv",
        "global_wb"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (after(mnemonic, prefixes[i])) return true;
    return false;
}

bool decode_control(decoding *from, instruction *op) {
    statement *text = &from->text;
    const entry *found = FIND(entries, text->mnemonic);
    op->run = found ? found->run : find_conditional(from);
    if (!op->run && has_no_effect(text->mnemonic)) op->run = do_nothing;
    type result = found ? found->result : type_in(text->mnemonic);
    op->result = typed(text->operands[0], result);
    op->sources[0] = typed(text->operands[result != NONE], found ? found->source : NONE);
    /* What the modifiers say is in the immediate too. */
    op->immediate = from->first_word & 0xffff;
    for (unsigned i = 0; i < text->modifier_count; i++) text->modifiers[i].was_taken = true;
    return op->run;
}
