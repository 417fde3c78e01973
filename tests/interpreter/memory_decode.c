/* Decodes loads, stores and atomics. */
#include "interpreter/memory.h"
#include "interpreter/numbers.h"

bool take_device_scope(decoding *from) {
    statement *text = &from->text;
    if (from->chip == GFX942) return take_modifier(text, "sc1");
    if (from->chip != GFX1201) return take_modifier(text, "glc");
    const char *scope = take_modifier(text, "scope");
    return scope && (strcmp(scope, "SCOPE_DEV") == 0 || strcmp(scope, "SCOPE_SYS") == 0);
}

/* These steer only caches, apart from saying whether an atomic returns what it found. */
static bool take_cache_policy(statement *text) {
    static const char *const hints[] = {"slc", "dlc", "nt", "scc"};
    for (size_t i = 0; i < COUNT_OF(hints); i++) take_modifier(text, hints[i]);
    const char *temporal = take_modifier(text, "th");
    return take_modifier(text, "glc") || take_modifier(text, "sc0") ||
           (temporal && strstr(temporal, "RETURN"));
}

/* `name` is what follows "load" or "store", such as "_ubyte_d16_hi" or "_2addr_b64". */
static bool decode_size(char *name, memory_access *access) {
    static const struct size {
        const char *name;
        unsigned bytes;
        bool is_signed;
    } sizes[] = {{"_byte", 1, false},     {"_ubyte", 1, false},    {"_sbyte", 1, true},
                 {"_b8", 1, false},       {"_u8", 1, false},       {"_i8", 1, true},
                 {"_short", 2, false},    {"_ushort", 2, false},   {"_sshort", 2, true},
                 {"_b16", 2, false},      {"_u16", 2, false},      {"_i16", 2, true},
                 {"_dword", 4, false},    {"_dwordx2", 8, false},  {"_dwordx3", 12, false},
                 {"_dwordx4", 16, false}, {"_dwordx8", 32, false}, {"_dwordx16", 64, false},
                 {"_b32", 4, false},      {"_b64", 8, false},      {"_b96", 12, false},
                 {"_b128", 16, false},    {"_b256", 32, false},    {"_b512", 64, false}};
    access->is_high = respell(name, "_d16_hi", "");
    access->is_d16 = access->is_high || respell(name, "_d16", "");
    const struct size *found = FIND(sizes, name);
    if (!found) return false;
    access->bytes = found->bytes;
    access->is_signed = found->is_signed;
    return true;
}

/* `name` is such as "add_u32", or gfx9's "smin_x2". */
static bool decode_atomic(char *name, memory_access *access) {
    static const char *const spellings[][2] = {{"wrxchg", "swap"},      {"storexchg", "swap"},
                                               {"cmpstore", "cmpswap"}, {"cmpst", "cmpswap"},
                                               {"umin", "min"},         {"umax", "max"}};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        respell(name, spellings[i][0], spellings[i][1]);
    bool is_double = respell(name, "_x2", "");
    bool is_signed = respell(name, "smin", "min") || respell(name, "smax", "max");
    type of = type_in(name);
    char *suffix = strrchr(name, '_');
    if (of != NONE && suffix) *suffix = '\0';
    if (of == NONE) of = is_signed ? (is_double ? I64 : I32) : (is_double ? U64 : U32);
    access->kind = ATOMIC;
    access->atomic_type = of;
    access->bytes = is_wide(of) ? 8 : 4;
    access->compares = strcmp(name, "cmpswap") == 0;
    access->atomic = find_atomic(name);
    return access->atomic && is_narrow(of) == (strcmp(name, "pk_add") == 0);
}

/* `name` has lost the prefix of its address space. */
static bool decode_kind(char *name, memory_access *access) {
    if (after(name, "load_") || after(name, "store_")) {
        access->kind = after(name, "load_") ? LOAD : STORE;
        access->returns = access->kind == LOAD;
        respell(name, access->kind == LOAD ? "load" : "store", "");
        return decode_size(name, access) && access->bytes <= 16;
    }
    respell(name, "atomic_", "");
    return decode_atomic(name, access);
}

static operand data_of(operand given, const memory_access *access) {
    return typed(given, access->bytes == 8 ? U64 : U32);
}

static bool decode_lds(decoding *from, instruction *op) {
    statement *text = &from->text;
    memory_access *access = &op->access;
    char *name = text->mnemonic;
    /* gfx9's ds_cmpst names what it expects first. */
    bool is_reversed = after(name, "cmpst_");
    unsigned stride = respell(name, "_stride64", "") ? 64 : 1;
    access->pieces = respell(name, "_2addr", "") ? 2 : 1;
    access->returns = respell(name, "_rtn", "");
    if (!decode_kind(name, access)) return false;
    if (access->pieces == 2) {
        access->offsets[0] = (take_number(text, "offset0", 0) & 255) * access->bytes * stride;
        access->offsets[1] = (take_number(text, "offset1", 0) & 255) * access->bytes * stride;
    }
    const operand *given = text->operands + access->returns;
    op->sources[ADDRESS] = given[0];
    op->sources[DATA] = data_of(given[is_reversed ? 2 : 1], access);
    op->sources[SECOND_DATA] = data_of(given[is_reversed ? 1 : 2], access);
    return access->pieces == 1 || access->kind != ATOMIC;
}

static bool decode_scalar_load(decoding *from, instruction *op) {
    statement *text = &from->text;
    const operand *offset = &text->operands[2];
    take_cache_policy(text);
    op->sources[BASE] = typed(text->operands[1], U64);
    if (offset->kind == SCALAR)
        op->sources[ADDRESS] = typed(*offset, U32);
    else
        op->access.offsets[0] = (int32_t)offset->constant;
    return decode_size(text->mnemonic, &op->access) && op->result.kind == SCALAR &&
           op->result.count == divide_up(op->access.bytes, 4);
}

/* What global, flat, scratch and buffer instructions share. */
static bool decode_vector_access(decoding *from, memory_access *access) {
    access->returns = take_cache_policy(&from->text);
    if (!decode_kind(from->text.mnemonic, access)) return false;
    access->is_coherent = take_device_scope(from) || access->kind == ATOMIC;
    return true;
}

/* What cmpswap expects is in the registers after its data. */
static void set_data(instruction *op, operand given) {
    op->sources[DATA] = data_of(given, &op->access);
    if (!op->access.compares) return;
    op->sources[SECOND_DATA] = op->sources[DATA];
    op->sources[SECOND_DATA].first += given.count / 2;
}

static bool decode_addressed(decoding *from, instruction *op) {
    if (!decode_vector_access(from, &op->access)) return false;
    const operand *given = from->text.operands + op->access.returns;
    operand base = given[op->access.kind == LOAD ? 1 : 2];
    bool is_scratch = op->run == access_scratch;
    op->sources[ADDRESS] = typed(given[0], is_scratch || base.kind == SCALAR ? U32 : U64);
    set_data(op, given[1]);
    op->sources[BASE] = typed(base, is_scratch ? U32 : U64);
    return true;
}

static bool decode_buffer(decoding *from, instruction *op) {
    const operand *given = from->text.operands;
    if (!decode_vector_access(from, &op->access)) return false;
    take_modifier(&from->text, "offen");
    set_data(op, given[0]);
    op->sources[ADDRESS] = typed(given[1], U32);
    op->sources[DESCRIPTOR] = given[2];
    op->sources[BASE] = typed(given[3], U32);
    return given[2].kind == SCALAR && given[2].count == 4;
}

bool decode_memory(decoding *from, instruction *op) {
    static const struct {
        const char *prefix;
        family_decoder *decode;
        step *run;
    } spaces[] = {{"global_", decode_addressed, access_global},
                  {"flat_", decode_addressed, access_flat},
                  {"scratch_", decode_addressed, access_scratch},
                  {"buffer_", decode_buffer, access_buffer},
                  {"ds_", decode_lds, access_lds},
                  {"s_load", decode_scalar_load, load_scalar}};
    statement *text = &from->text;
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        if (!after(text->mnemonic, spaces[i].prefix)) continue;
        respell(text->mnemonic, spaces[i].prefix, "");
        op->run = spaces[i].run;
        op->result = text->operands[0];
        op->access.offsets[0] = take_number(text, "offset", 0);
        return spaces[i].decode(from, op);
    }
    return false;
}
