/* Decodes vector arithmetic, with its many ways of choosing and modifying operands. */
#include "interpreter/numbers.h"
#include "interpreter/vector.h"

#include <stdio.h>

static void choose_high_half(operand *self) { self->shift = self->bits = 16; }

/* Sub-dword addressing. */
static bool take_field(statement *text, const char *name, operand *self) {
    static const struct field {
        const char *name;
        uint8_t shift, bits;
    } fields[] = {{"BYTE_0", 0, 8},  {"BYTE_1", 8, 8},   {"BYTE_2", 16, 8}, {"BYTE_3", 24, 8},
                  {"WORD_0", 0, 16}, {"WORD_1", 16, 16}, {"DWORD", 0, 0}};
    const char *value = take_modifier(text, name);
    if (!value) return true;
    const struct field *found = FIND(fields, value);
    if (!found) return false;
    self->shift = found->shift;
    self->bits = found->bits;
    return true;
}

/* The sources start at operand `first`. One that is not printed is VCC or the result. */
static bool decode_sources(decoding *from, unsigned first, const operation *does, instruction *op) {
    statement *text = &from->text;
    unsigned high_halves = take_bits(text, "op_sel", 0), count = 0;
    for (; count < 3 && does->sources[count] != NONE; count++) {
        operand source = first + count < text->operand_count ? text->operands[first + count]
                         : does->sources[count] == MASK ? (operand){.kind = SCALAR, .first = VCC}
                                                        : text->operands[0];
        op->sources[count] = typed(source, does->sources[count]);
        if (high_halves >> count & 1) choose_high_half(&op->sources[count]);
    }
    if (high_halves >> count & 1) choose_high_half(&op->result);
    op->arithmetic.operation = does;
    op->arithmetic.has_dpp = from->has_dpp;
    return text->operand_count <= first + count && take_field(text, "src0_sel", &op->sources[0]) &&
           take_field(text, "src1_sel", &op->sources[1]) &&
           (!from->has_dpp || decode_dpp(from, &op->arithmetic.dpp));
}

/* CDNA zeroes the other half of a 16-bit result, but for the instructions that gfx9 added. */
static bool preserves_other_half(decoding *from, const operation *does) {
    static const char *const newer[] = {"fma_f16", "mad_u16", "mad_i16", "div_fixup_f16"};
    bool has_three_sources = strstr(does->name, "3_");
    return !is_cdna(from->chip) || take_modifier(&from->text, "op_sel") || has_three_sources ||
           FIND(newer, does->name);
}

static bool decode_result_field(decoding *from, const operation *does, instruction *op) {
    const char *unused = take_modifier(&from->text, "dst_unused");
    if (unused) {
        op->arithmetic.spare = strstr(unused, "PRESERVE") ? PRESERVED
                               : strstr(unused, "SEXT")   ? SIGN_EXTENDED
                                                          : ZEROED;
    } else if (is_narrow(does->result) && preserves_other_half(from, does)) {
        op->arithmetic.spare = PRESERVED;
        op->result.bits = 16;
    }
    return take_field(&from->text, "dst_sel", &op->result);
}

/* Clamping a real is a step after the operation. Clamping an integer is another operation. */
static const operation *find_clamped(statement *text, const char *name, arithmetic *details) {
    const operation *plain = find_operation(name);
    details->scale = 1;
    if (!plain || !take_modifier(text, "clamp")) return plain;
    details->clamps = is_real(plain->result);
    if (details->clamps) return plain;
    char clamped[2 * MAX_MNEMONIC];
    snprintf(clamped, sizeof clamped, "%s_clamp", name);
    return find_operation(clamped);
}

bool decode_arithmetic(decoding *from, instruction *op) {
    statement *text = &from->text;
    const char *name = after(text->mnemonic, "v_");
    if (!name && (strstr(text->mnemonic, "_f32") || strstr(text->mnemonic, "_f16")))
        name = after(text->mnemonic, "s_");
    if (!name) return false;
    if (strcmp(name, "dot4_i32_iu8") == 0) {
        unsigned signs = take_bits(text, "neg_lo", 0);
        name = signs == 3 ? "dot4_i32_i8" : signs == 0 ? "dot4_u32_u8" : name;
    }
    const operation *does = find_clamped(text, name, &op->arithmetic);
    if (!does) return false;
    if (is_real(does->result))
        op->arithmetic.scale =
            (double)take_number(text, "mul", 1) / (double)take_number(text, "div", 1);
    bool has_carry = does->result == CARRIED || after(name, "div_scale_") ||
                     (after(name, "mad_") && is_wide(does->result));
    if (has_carry) op->arithmetic.carry = text->operands[1];
    op->run = run_arithmetic;
    op->result = typed(text->operands[0], does->result);
    return decode_sources(from, 1 + has_carry, does, op) && decode_result_field(from, does, op);
}

bool decode_comparison(decoding *from, instruction *op) {
    statement *text = &from->text;
    op->arithmetic.writes_exec = respell(text->mnemonic, "v_cmpx_", "v_cmp_");
    const char *test = after(text->mnemonic, "v_cmp_");
    if (!test || text->operand_count < 2) return false;
    bool is_class = after(test, "class_");
    int relation = is_class ? 1 : relation_in(test);
    if (relation < 0) return false;
    char name[2 * MAX_MNEMONIC];
    snprintf(name, sizeof name, "%s%s", is_class ? "class" : "order", strchr(test, '_'));
    const operation *does = find_operation(name);
    op->run = run_comparison;
    op->arithmetic.relation = (unsigned)relation;
    op->result = text->operand_count == 3 ? text->operands[0] : (operand){.first = DISCARDED};
    return does && op->result.kind != VECTOR &&
           decode_sources(from, text->operand_count - 2, does, op);
}

/* fma in single precision, where any source and the result may be a half. */
static bool decode_mixed(statement *text, instruction *op) {
    bool is_high = strcmp(text->mnemonic, "v_fma_mixhi_f16") == 0;
    bool is_half = is_high || strcmp(text->mnemonic, "v_fma_mixlo_f16") == 0;
    if (!is_half && strcmp(text->mnemonic, "v_fma_mix_f32") != 0) return false;
    unsigned halves = take_bits(text, "op_sel_hi", 0), high_halves = take_bits(text, "op_sel", 0);
    for (unsigned i = 0; i < 3; i++) {
        operand *source = &op->sources[i];
        *source = typed(text->operands[1 + i], halves >> i & 1 ? F16 : F32);
        source->type = F32;
        source->widens_half = halves >> i & 1;
        if ((halves & high_halves) >> i & 1) choose_high_half(source);
    }
    op->run = run_arithmetic;
    op->arithmetic.operation =
        find_clamped(text, is_half ? "fma_mix_f16" : "fma_f32", &op->arithmetic);
    op->arithmetic.spare = PRESERVED;
    op->result = typed(text->operands[0], is_half ? F16 : F32);
    op->result.bits = is_half ? 16 : 0;
    op->result.shift = is_high ? 16 : 0;
    return true;
}

/* One of the two values in a packed operand. A constant has only the low one of two words. */
static operand element_of(operand packed, type as, bool is_high) {
    operand element = typed(packed, as);
    if (is_narrow(as)) {
        element.bits = 16;
        element.shift = is_high ? 16 : 0;
    } else if (is_high) {
        element.first++;
        element.constant = packed.kind == INTEGER && as == U32 ? packed.constant >> 32 : 0;
    }
    return element;
}

/* A packed instruction becomes two parts, one for each element of the result. */
bool decode_packed(decoding *from, instruction *op) {
    statement *text = &from->text;
    const char *name = after(text->mnemonic, "v_pk_");
    if (!name) return decode_mixed(text, op);
    arithmetic details = {.spare = PRESERVED};
    const operation *does = details.operation = find_clamped(text, name, &details);
    if (!does || text->operands[0].kind != VECTOR) return false;
    bool is_move = strcmp(name, "mov_b32") == 0;
    unsigned high[] = {take_bits(text, "op_sel", 0), take_bits(text, "op_sel_hi", 7)};
    unsigned negated[] = {take_bits(text, "neg_lo", 0), take_bits(text, "neg_hi", 0)};
    op->run = run_parts;
    op->parts = resize(NULL, 2, sizeof *op->parts);
    for (unsigned k = 0; k < 2; k++) {
        instruction *part = &op->parts[k];
        *part = (instruction){.result = element_of(text->operands[0], does->result, k),
                              .arithmetic = details};
        for (unsigned i = 0; i < 3 && does->sources[i] != NONE; i++) {
            /* v_pk_mov_b32 takes each element from a source of its own. */
            unsigned given = is_move ? k : i;
            /* v_pk_fmac_f16 adds to its result. */
            operand packed = text->operands[1 + given < text->operand_count ? 1 + given : 0];
            part->sources[i] =
                element_of(packed, does->sources[i], high[is_move ? 0 : k] >> given & 1);
            part->sources[i].negates = negated[k] >> i & 1;
        }
    }
    return true;
}
