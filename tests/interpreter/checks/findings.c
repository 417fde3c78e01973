/* Each check can fail: programs with a fault run in the interpreter, on $ANYWARP_TEST_AMD_TARGET.
 */
#include "interpreter/interpreter.h"
#include "support/process.h"

#include <math.h>

static bool target_is(const char *name) {
    const char *chosen = getenv("ANYWARP_TEST_AMD_TARGET");
    if (!chosen) FAIL("ANYWARP_TEST_AMD_TARGET is not set");
    return strcmp(chosen, name) == 0;
}

/* Elsewhere a store cannot be told from a released one. */
static void needs_visible_releases(void) {
    if (!target_is("gfx942") && !target_is("gfx1201"))
        skip_because("this target's stores need no write-back");
}

static process probe(const char *kernel, int seed) {
    return process_run(AW_NAMES(BUILD_DIR "/bin/interpreter_probe", kernel),
                       AW_NAMES(text_of("ANYWARP_TEST_AMD_SEED=%d", seed)));
}

static const char *output_of(const char *kernel, int seed) {
    process finished = probe(kernel, seed);
    EXITS(finished, 0);
    return finished.out;
}

static void expect_finding(process finished, const char *words, const char *kernel) {
    EXITS(finished, INTERPRETER_FINDING_STATUS);
    CONTAINS(finished.err, words);
    CONTAINS(finished.err, kernel);
}

static void expect_in_probe(const char *kernel, const char *words) {
    expect_finding(probe(kernel, 0), words, kernel);
}

TEST(probe_may_not_leave_its_memory) {
    output_of("writes_the_last_word", 0);
    expect_in_probe("writes_past_the_end", "outside every allocation");
    expect_in_probe("reads_before_the_start", "outside every allocation");
    expect_in_probe("reads_past_the_lds", "at 516, outside the 516 bytes of LDS");
    expect_in_probe("reads_past_the_scratch", "bytes of scratch");
}

TEST(probe_with_an_unknown_instruction_or_a_trap_fails) {
    process finished = probe("has_an_unknown_instruction", 0);
    expect_finding(finished, "an unknown instruction", "s_sethalt");
    expect_in_probe("traps", "a trap");
}

TEST(probe_finds_nan_in_new_memory_lds_and_registers) {
    char *rest = (char *)output_of("reads_what_nobody_wrote", 0);
    for (int i = 0; i < 4; i++) {
        uint32_t bits = (uint32_t)strtoul(rest, &rest, 16);
        float value;
        memcpy(&value, &bits, sizeof value);
        assert_true(isnan(value));
    }
}

TEST(probe_runs_in_an_order_that_the_seed_decides) {
    const char *order = output_of("notes_the_order", 1);
    assert_string_not_equal(order, "0 1 2 3 4 5 6 7 ");
    assert_string_equal(order, output_of("notes_the_order", 1));
    assert_string_not_equal(order, output_of("notes_the_order", 2));
}

TEST(probe_must_acquire) {
    CONTAINS(output_of("hands_over", 0), "2a 2a ");
    expect_in_probe("does_not_acquire", "with no acquire");
}

TEST(probe_may_read_a_stale_counter_only_to_swap_it) {
    assert_int_equal(strtoul(output_of("swaps_what_it_read", 0), NULL, 16), 4);
    expect_in_probe("trusts_what_it_read", "atomic wrote, with no acquire");
}

TEST(probe_must_release) {
    needs_visible_releases();
    expect_in_probe("does_not_release", "with no release");
    if (target_is("gfx942"))
        expect_in_probe("does_not_await_its_release", "before the cache's write-back has finished");
}

static process solve_without(const char *instruction) {
    const char *program = BUILD_DIR "/bin/cholesky_tests";
    return process_run(AW_NAMES(program, "--device", "hip:0", "--size", "1", "cuts_are_reached_*"),
                       AW_NAMES(text_of("LD_PRELOAD=%s:%s", REWRITE, getenv("LD_PRELOAD")),
                                text_of("ANYWARP_TEST_ERASE=%s", instruction)));
}

TEST(solver_fails_without_its_acquire) {
    const char *acquire = target_is("gfx90a")    ? "e0fc0000 0"        /* buffer_wbinvl1_vol */
                          : target_is("gfx942")  ? "e0a48000 0"        /* buffer_inv sc1 */
                          : target_is("gfx1100") ? "e0b00000 0"        /* buffer_gl1_inv */
                                                 : "ee0ac07c 80000 0"; /* global_inv, device */
    expect_finding(solve_without(acquire), "with no acquire", "factor_tiles");
}

TEST(solver_fails_without_its_write_back) {
    if (!target_is("gfx942")) skip_because("only gfx942 has several L2 caches");
    expect_finding(solve_without("e0a08000 0"), "with no release", "factor_tiles");
}
