/* From text to an instruction: what all the families share. */
#include "interpreter/numbers.h"
#include "interpreter/vector.h"

#include <stdio.h>

const void *find_entry(const void *table, size_t count, size_t entry_bytes, const char *name) {
    for (const char *entry = table; count--; entry += entry_bytes)
        if (strcmp(*(const char *const *)entry, name) == 0) return entry;
    return NULL;
}

bool respell(char mnemonic[MAX_MNEMONIC], const char *old, const char *new) {
    const char *found = strstr(mnemonic, old);
    if (!found) return false;
    char changed[MAX_MNEMONIC] = "";
    if (snprintf(changed, sizeof changed, "%.*s%s%s", (int)(found - mnemonic), mnemonic, new,
                 found + strlen(old)) >= MAX_MNEMONIC)
        return false;
    memcpy(mnemonic, changed, sizeof changed);
    return true;
}

type type_in(const char *mnemonic) {
    static const struct named_type {
        const char *name;
        type type;
    } types[] = {{"b16", U16}, {"u16", U16}, {"i16", I16}, {"f16", F16},
                 {"b32", U32}, {"u32", U32}, {"i32", I32}, {"f32", F32},
                 {"b64", U64}, {"u64", U64}, {"i64", I64}, {"f64", F64}};
    const char *last = strrchr(mnemonic, '_');
    const struct named_type *found = FIND(types, last ? last + 1 : mnemonic);
    return found ? found->type : NONE;
}

int relation_in(const char *text) {
    /* In the order of their sets of LESS, EQUAL, GREATER and UNORDERED. */
    static const char *const relations[] = {"f_",   "lt_",  "eq_",  "le_",  "gt_",  "lg_",
                                            "ge_",  "o_",   "u_",   "nge_", "nlg_", "ngt_",
                                            "nle_", "neq_", "nlt_", "t_"};
    for (size_t i = 0; i < COUNT_OF(relations); i++)
        if (after(text, relations[i])) return (int)i;
    return -1;
}

operand typed(operand given, type as) {
    given.type = as;
    if (given.kind == REAL) {
        given.constant = is_wide(as)              ? double_bits(given.real)
                         : as == F16 || as == H16 ? half_bits(given.real)
                                                  : float_bits((float)given.real);
    } else if (given.kind == LITERAL && given.constant <= UINT32_MAX) {
        if (as == F64) given.constant <<= 32;
        if (as == I64) given.constant = (uint64_t)sign_extend(given.constant, 32);
    }
    if (!is_wide(as) && as != MASK) given.constant &= UINT32_MAX;
    return given;
}

/* The tables have one name for each operation, which is mostly gfx9's. */
static void normalize(char *mnemonic) {
    static const char *const spellings[][2] = {
        {"_e32", ""},
        {"_e64", ""},
        {"_sdwa", ""},
        {"v_dual_", "v_"},
        {"v_s_", "v_"},
        {"_nc_", "_"},
        {"_num_", "_"},
        {"_ne_", "_lg_"},
        {"_tru_", "_t_"},
        {"_and_not0_", "_andn1_"},
        {"_and_not1_", "_andn2_"},
        {"_or_not1_", "_orn2_"},
        {"_or_not0_", "_orn1_"},
        {"s_add_co_ci_", "s_addc_"},
        {"s_sub_co_ci_", "s_subb_"},
        {"s_add_co_", "s_add_"},
        {"s_sub_co_", "s_sub_"},
        {"s_addk_co_", "s_addk_"},
        {"s_ctz_", "s_ff1_"},
        {"s_clz_i32_u", "s_flbit_i32_b"},
        {"s_cls_i32", "s_flbit_i32"},
        {"s_setreg_imm32", "s_setreg"},
        {"v_add_co_ci_", "v_addc_co_"},
        {"v_sub_co_ci_", "v_subb_co_"},
        {"v_subrev_co_ci_", "v_subbrev_co_"},
        {"v_mad_co_", "v_mad_"},
        {"v_clz_i32_u32", "v_ffbh_u32"},
        {"v_ctz_i32_b32", "v_ffbl_b32"},
        {"v_cls_i32", "v_ffbh_i32"},
        {"v_accvgpr_read_", "v_mov_"},
        {"v_accvgpr_write_", "v_mov_"},
        {"v_accvgpr_mov_", "v_mov_"},
        {"_fmac_", "_fma_"},
        {"_fmaak_", "_fma_"},
        {"_fmamk_", "_fma_"},
        {"v_mac_", "v_mad_"},
        {"v_madak_", "v_mad_"},
        {"v_madmk_", "v_mad_"},
        {"v_dot2acc_", "v_dot2_"},
        {"v_dot2c_", "v_dot2_"},
        {"v_dot4c_", "v_dot4_"},
        {"v_dot8c_", "v_dot8_"},
        {"_pk_rtz_", "_pkrtz_"},
        {"_dx9_zero_", "_legacy_"},
        {"_cvt_floor_", "_cvt_flr_"},
        {"_cvt_nearest_", "_cvt_rpi_"},
        {"ds_read2st64", "ds_load_2addr_stride64"},
        {"ds_write2st64", "ds_store_2addr_stride64"},
        {"ds_read2", "ds_load_2addr"},
        {"ds_write2", "ds_store_2addr"},
        {"ds_read", "ds_load"},
        {"ds_write", "ds_store"},
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        respell(mnemonic, spellings[i][0], spellings[i][1]);
}

static bool decode_single(const char *text, target chip, uint32_t first_word, instruction *op) {
    static family_decoder *const families[] = {
        decode_control, decode_scalar, decode_cross_lane, decode_memory,
        decode_matrix,  decode_packed, decode_comparison, decode_arithmetic};
    decoding from = {.chip = chip, .first_word = first_word};
    /* The hints in s_delay_alu have a syntax of their own. */
    if (!parse_statement(after(text, "s_delay_alu ") ? "s_nop 0" : text, &from.text)) return false;
    from.has_dpp = respell(from.text.mnemonic, "_dpp", "");
    normalize(from.text.mnemonic);
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        decoding attempt = from;
        *op = (instruction){0};
        bool is_known = families[i](&attempt, op);
        for (unsigned k = 0; k < attempt.text.modifier_count; k++)
            is_known &= attempt.text.modifiers[k].was_taken;
        if (is_known) return true;
        free(op->parts);
    }
    op->parts = NULL;
    return false;
}

/* RDNA issues two vector operations at once. */
static bool decode_dual(const char *text, const char *separator, target chip, instruction *op) {
    char *first = strndup(text, (size_t)(separator - text));
    const char *halves[] = {first, separator + strlen(" :: ")};
    op->run = run_parts;
    op->parts = resize(NULL, 2, sizeof *op->parts);
    bool is_known = first;
    for (int i = 0; i < 2 && is_known; i++) {
        is_known = decode_single(halves[i], chip, 0, &op->parts[i]);
        is_known &= op->parts[i].run == run_arithmetic;
        free(op->parts[i].parts);
    }
    free(first);
    return is_known;
}

instruction *decode(const char *text, target chip, uint32_t first_word) {
    instruction *op = resize(NULL, 1, sizeof *op);
    *op = (instruction){0};
    const char *separator = strstr(text, " :: ");
    if (separator ? decode_dual(text, separator, chip, op)
                  : decode_single(text, chip, first_word, op))
        return op;
    free_instruction(op);
    return NULL;
}

void free_instruction(instruction *op) {
    if (!op) return;
    free(op->parts);
    free(op->text);
    free(op);
}
