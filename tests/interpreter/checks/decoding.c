/* The parser and the decoder, on good text, bad text and seeded mutations. */
#include "support/check.h"

#include "interpreter/instruction.h"

static bool is_known(const char *text, target chip) {
    instruction *op = decode(text, chip, 0);
    bool was_decoded = op;
    free_instruction(op);
    return was_decoded;
}

static const struct {
    target chip;
    const char *text;
} samples[] = {
    {GFX90A, "buffer_load_dword v1, v2, s[0:3], s33 offen offset:12 glc"},
    {GFX90A, "v_mfma_f64_16x16x4f64 a[0:7], v[0:1], v[2:3], a[0:7]"},
    {GFX942, "v_fma_f64 v[0:1], -|v[2:3]|, s[4:5], 0.15915494309189532 clamp div:2"},
    {GFX942,
     "v_add_u32_sdwa v0, sext(v1), v2 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:BYTE_2"},
    {GFX942, "v_mov_b32_dpp v1, v2 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf bound_ctrl:1"},
    {GFX942, "v_pk_fma_f32 v[0:1], v[2:3], 1.0, s[2:3] op_sel_hi:[1,0,1] neg_lo:[0,0,1]"},
    {GFX942, "v_cmp_class_f32_e64 s[0:1], neg(2.0), 0x260"},
    {GFX942, "global_atomic_cmpswap_x2 v[0:1], v2, v[4:7], s[0:1] offset:-8 sc0 sc1"},
    {GFX942, "ds_read2st64_b64 v[0:3], v4 offset0:1 offset1:255"},
    {GFX942, "s_waitcnt vmcnt(0) lgkmcnt(1)"},
    {GFX942, "s_andn2_saveexec_b64 s[2:3], vcc"},
    {GFX1100, "v_dual_cndmask_b32 v0, v1, v2 :: v_dual_fmaak_f32 v3, v4, v5, 0x3f000000"},
    {GFX1100, "v_add_f32_dpp v0, v1, v2 dpp8:[7,6,5,4,3,2,1,0] fi:1"},
    {GFX1100, "s_getreg_b32 s0, hwreg(HW_REG_HW_ID1, 10, 4)"},
    {GFX1201, "v_fma_mixhi_f16 v0, -v1, |v2|, v3 op_sel:[1,0,0] op_sel_hi:[1,1,0]"},
    {GFX1201, "v_wmma_i32_16x16x16_iu8 v[0:7], v[8:9], v[10:11], v[0:7] neg_lo:[1,1,0]"},
    {GFX1201, "scratch_store_d16_hi_b16 off, v1, off offset:6 th:TH_STORE_NT scope:SCOPE_SE"},
    {GFX1201, "s_load_b256 s[4:11], s[0:1], 0x20"},
    {GFX1201, "v_add_co_ci_u32_e32 v1, vcc_lo, ttmp9, v1.l, vcc_lo"},
};

TEST(text_is_taken_apart) {
    statement parsed;
    assert_true(
        parse_statement("\tv_x a[2:5], -|s7|, v3.h, -16, 0xff offset:-4 op_sel:[0,1,1]", &parsed));
    assert_string_equal(parsed.mnemonic, "v_x");
    assert_int_equal(parsed.operand_count, 5);
    const operand *o = parsed.operands;
    assert_true(o[0].kind == VECTOR && o[0].first == FIRST_ACCUMULATOR + 2 && o[0].count == 4);
    assert_true(o[1].kind == SCALAR && o[1].first == 7 && o[1].negates && o[1].is_absolute);
    assert_true(o[2].kind == VECTOR && o[2].shift == 16);
    assert_true(o[3].kind == INTEGER && (int64_t)o[3].constant == -16);
    assert_true(o[4].kind == LITERAL && o[4].constant == 255);
    assert_int_equal(take_number(&parsed, "offset", 0), -4);
    assert_int_equal(take_bits(&parsed, "op_sel", 0), 6);
    assert_null(take_modifier(&parsed, "clamp"));
}

TEST(what_is_not_understood_in_full_is_unknown) {
    static const char *const texts[] = {
        "",
        "v_invented_b32 v0, v1",
        "v_mov_b32 v0, v1 invented:1",
        "v_mov_b32 v256, v1",
        "v_mov_b32 v0, v[3:2]",
        "v_mov_b32 v0, v1, v2",
        "v_mov_b32 v0, src_invented",
        "v_mul_lo_u32 v0, v1, v2 clamp",
        "v_mov_b32_dpp v0, v1 quad_perm:[0,1,2,7]",
        "v_dual_mov_b32 v0, v1 :: s_nop 0",
        "v_mfma_f32_16x16x32_fp8_fp8 a[0:3], v[0:1], v[2:3], a[0:3]",
        "buffer_load_dword v0, v1, s[0:3], 0 idxen",
        "global_atomic_pk_add_f64 v[0:1], v2, off",
        "image_sample v[0:3], v[0:1], s[0:7], s[8:11] dmask:0xf",
        "s_sendmsg sendmsg(MSG_INTERRUPT)",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (is_known(texts[i], GFX942)) FAIL("\"%s\" was accepted", texts[i]);
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        if (!is_known(samples[i].text, samples[i].chip))
            FAIL("\"%s\" was refused", samples[i].text);
}

/* Replaces a stretch of the text with any byte, or with a stretch of a sample. */
static void mutate(char *text, size_t capacity, uint64_t *seed) {
    const char *donor = samples[next_random(seed) % COUNT_OF(samples)].text;
    char byte[] = {(char)next_random(seed), '\0'};
    donor = next_random(seed) % 4 ? donor + next_random(seed) % strlen(donor) : byte;
    size_t length = strlen(text), start = next_random(seed) % (length + 1);
    size_t end = start + next_random(seed) % 4;
    int taken = (int)(next_random(seed) % (next_random(seed) % 4 ? 4 : 80));
    char *old = strdup(text);
    assert_non_null(old);
    snprintf(text + start, capacity - start, "%.*s%s", taken, donor, old + MIN(end, length));
    free(old);
}

static void check_registers(const statement *parsed) {
    assert_in_range(parsed->operand_count, 0, MAX_OPERANDS);
    assert_in_range(parsed->modifier_count, 0, MAX_MODIFIERS);
    for (size_t i = 0; i < MAX_OPERANDS; i++) {
        const operand *o = &parsed->operands[i];
        assert_in_range(o->first + o->count, 1,
                        o->kind == VECTOR ? VECTOR_REGISTERS : SCALAR_REGISTERS);
    }
}

TEST(mutated_text_is_refused_or_names_registers_that_exist) {
    enum { TRIALS = 30000 };
    uint64_t seed = 1;
    unsigned known = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        char text[300];
        snprintf(text, sizeof text, "%s", samples[trial % COUNT_OF(samples)].text);
        for (uint64_t left = 1 + next_random(&seed) % 3; left; left--)
            mutate(text, sizeof text, &seed);
        statement parsed;
        if (parse_statement(text, &parsed)) check_registers(&parsed);
        known += is_known(text, samples[trial % COUNT_OF(samples)].chip);
    }
    /* The mutations must reach both outcomes. */
    assert_in_range(known, TRIALS / 100, TRIALS / 2);
}
