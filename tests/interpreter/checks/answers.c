/* Single instructions whose rules are easy to get wrong, with answers worked out by hand. */
#include "support/check.h"

#include "interpreter/instruction.h"
#include "interpreter/numbers.h"

enum { OLD = 0x11112222 };

/* v0 starts as OLD, v1 and v2 as given, and v3 as the lane's number. Lane 20 is inactive. */
static const struct {
    target chip;
    const char *text;
    uint32_t v1, v2, lane, v0;
} answers[] = {
    {GFX942, "v_add_u32 v0, v1, v2", 1, 2, 63, 3},
    {GFX942, "v_add_u32 v0, v1, v2", 1, 2, 20, OLD},
    {GFX942, "v_add_u32 v0, v1, v2 clamp", 0xfffffff0, 0x20, 0, 0xffffffff},
    {GFX942, "v_add_u16 v0, v1, v2", 0xffff, 2, 0, 1},
    {GFX1100, "v_add_nc_u16 v0, v1, v2", 0xffff, 2, 0, 0x11110001},
    {GFX1100, "v_add_nc_u16 v0, v1, v2 op_sel:[1,0,1]", 0x50000, 2, 0, 0x00072222},
    {GFX942,
     "v_mov_b32_sdwa v0, sext(v1) dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_1",
     0x8000, 0, 0, 0xff802222},
    {GFX942, "v_mul_i32_i24 v0, v1, v2", 0x7fffffff, 3, 0, 0xfffffffd},
    {GFX942, "v_bfe_i32 v0, v1, 4, 8", 0xf80, 0, 0, 0xfffffff8},
    {GFX942, "v_perm_b32 v0, v1, v2, 0xd0c0804", 0x77, 0x8000, 0, 0xff00ff77},
    {GFX942, "v_alignbit_b32 v0, v1, v2, 8", 0xab, 0x12345678, 0, 0xab123456},
    {GFX942, "v_alignbit_b32 v0, v1, v2, 32", 0xab, 0x12345678, 0, 0x12345678},
    {GFX942, "v_bfrev_b32 v0, v1", 0x12345678, 0, 0, 0x1e6a2c48},
    {GFX942, "v_mbcnt_hi_u32_b32 v0, -1, v1", 32, 0, 40, 40},
    {GFX942, "v_min_f32 v0, v1, v2", 0x7fc00000, 0x3f800000, 0, 0x3f800000},
    {GFX942, "v_max_f32 v0, v1, v2", 0x80000000, 0, 0, 0},
    {GFX1201, "v_maximum_f32 v0, v1, v2", 0x7fc00000, 0x3f800000, 0, 0x7fc00000},
    {GFX942, "v_med3_f32 v0, v1, v2, 1.0", 0x40000000, 0x7fc00000, 0, 0x3f800000},
    {GFX942, "v_med3_i16 v0, v1, v2, 5", 0xfff0, 9, 0, 0x11110005},
    {GFX942, "v_ldexp_f16 v0, v1, v2", 0x3c00, 0xffff, 0, 0x3800},
    {GFX942, "v_sad_u8 v0, v1, v2, 1", 0xff000102, 0x00010201, 0, 259},
    {GFX942, "v_dot2_i32_i16 v0, v1, v2, 1", 0xffff0002, 0x00070003, 0, 0},
    {GFX942, "v_cvt_pk_i16_i32 v0, v1, v2", 0x80000000, 0x12345, 0, 0x7fff8000},
    {GFX942, "v_sat_pk_u8_i16 v0, v1", 0x0100ffff, 0, 0, 0xff00},
    {GFX942, "v_mul_f32 v0, -|v1|, 0.5 mul:4", 0x3f800000, 0, 0, 0xc0000000},
    {GFX942, "v_cvt_i32_f32 v0, v1", 0x7f800000, 0, 0, 0x7fffffff},
    {GFX942, "v_cvt_pkrtz_f16_f32 v0, v1, v2", 0x3f803fff, 0x7f000000, 0, 0x7bff3c01},
    {GFX942, "v_pack_b32_f16 v0, v1, 2.0", 0x3c00, 0, 0, 0x40003c00},
    {GFX942, "v_pk_add_f16 v0, v1, 1.0 op_sel_hi:[1,0] neg_hi:[1,0]", 0x40003c00, 0, 0, 0xbc004000},
    {GFX942, "v_fma_mix_f32 v0, v1, v2, 1.0 op_sel:[1,0,0] op_sel_hi:[1,0,0]", 0x40000000,
     0x40400000, 0, 0x40e00000},
    {GFX942, "v_mov_b32_dpp v0, v3 row_shr:2 row_mask:0xf bank_mask:0xf", 0, 0, 19, 17},
    {GFX942, "v_mov_b32_dpp v0, v3 row_shr:2 row_mask:0xf bank_mask:0xf", 0, 0, 17, OLD},
    {GFX942, "v_mov_b32_dpp v0, v3 row_shr:2 row_mask:0xf bank_mask:0xf bound_ctrl:1", 0, 0, 22, 0},
    {GFX942, "v_mov_b32_dpp v0, v3 row_bcast:15 row_mask:0xa bank_mask:0xf", 0, 0, 50, 47},
    {GFX942, "ds_bpermute_b32 v0, v1, v3", 4 * 70, 0, 0, 6},
    {GFX1100, "v_permlanex16_b32 v0, v3, 5, 0", 0, 0, 0, 21},
    {GFX1100, "v_permlanex16_b32 v0, v3, 4, 0", 0, 0, 0, OLD},
    {GFX1100, "v_dual_mov_b32 v1, v2 :: v_dual_mov_b32 v0, v1", 5, 6, 0, 5},
};

TEST(instructions_give_known_answers) {
    static wave self;
    for (size_t i = 0; i < COUNT_OF(answers); i++) {
        self.size = wave_size_of(answers[i].chip);
        self.mode = DENORMAL_MODES;
        write_mask(&self, EXEC, ~(UINT64_C(1) << 20));
        for (uint32_t lane = 0; lane < MAX_LANES; lane++) {
            const uint32_t given[] = {OLD, answers[i].v1, answers[i].v2, lane};
            for (size_t k = 0; k < COUNT_OF(given); k++) self.vector[k][lane] = given[k];
        }
        instruction *op = decode(answers[i].text, answers[i].chip, 0);
        if (!op) FAIL("\"%s\" is unknown", answers[i].text);
        op->run(&self, op);
        free_instruction(op);
        uint32_t got = self.vector[0][answers[i].lane];
        if (got != answers[i].v0)
            FAIL("\"%s\" gives %#x, not %#x", answers[i].text, got, answers[i].v0);
    }
}

/* Lane l gives l as its A and 100 + l as its B. */
TEST(mfma_multiplies_each_of_several_tiles) {
    static const struct {
        const char *text;
        unsigned index, lane, lane_of_a, lane_of_b;
    } products[] = {
        {"v_mfma_f32_4x4x1f32 a[0:3], v0, v1, 0", 2, 21, 22, 21},
        {"v_mfma_f32_16x16x1_4b_f32 a[0:15], v0, v1, 0", 13, 37, 48 + 9, 48 + 5},
        {"v_mfma_f32_32x32x1_2b_f32 a[0:31], v0, v1, 0", 22, 35, 32 + 14, 32 + 3},
    };
    static const launch running = {.chip = GFX942};
    static wave self = {.launch = &running, .size = 64};
    for (unsigned lane = 0; lane < MAX_LANES; lane++) {
        self.vector[0][lane] = float_bits((float)lane);
        self.vector[1][lane] = float_bits((float)(100 + lane));
    }
    for (size_t i = 0; i < COUNT_OF(products); i++) {
        instruction *op = decode(products[i].text, GFX942, 0);
        if (!op) FAIL("\"%s\" is unknown", products[i].text);
        op->run(&self, op);
        free_instruction(op);
        assert_int_equal(
            as_float(self.vector[FIRST_ACCUMULATOR + products[i].index][products[i].lane]),
            products[i].lane_of_a * (100 + products[i].lane_of_b));
    }
}

TEST(halves_round_to_the_nearest_and_ties_to_even) {
    for (uint32_t bits = 0; bits < 0x7bff; bits++) {
        double low = as_half(bits), middle = (low + as_half(bits + 1)) / 2;
        assert_int_equal(half_bits(-low), bits | 0x8000);
        assert_int_equal(half_bits(nextafter(middle, 0)), bits);
        assert_int_equal(half_bits(middle), bits + bits % 2);
    }
    assert_true(as_half(0x7bff) == 65504 && as_half(1) == 0x1p-24);
    assert_int_equal(half_bits(65520), 0x7c00);
}
