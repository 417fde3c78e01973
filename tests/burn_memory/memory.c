/* The memory workload, on the CPU or on $ANYWARP_DEVICE. */
#include "burn_memory/turn.h"

#include "burn/memory/march.h"

#include <math.h>

enum { MIB_WORDS = MIB / BURN_WORD_BYTES };

TEST(memory_patterns_change_every_word_and_move_through_every_bit) {
    uint64_t lone_ones = 0, lone_zeros = 0;
    for (uint64_t number = 0; number < 64 * BURN_PATTERNS_IN_A_ROUND; number++) {
        burn_pattern pattern = burn_pattern_at(SEED, number);
        uint64_t word = burn_pattern_word(pattern, 12345);
        uint64_t next = burn_pattern_word(burn_pattern_at(SEED, number + 1), 12345);
        assert_true(number % 2 ? next != word : next == ~word);
        if (__builtin_popcountll(word) == 1) lone_ones |= word;
        if (__builtin_popcountll(~word) == 1) lone_zeros |= ~word;
        for (int line = 0; pattern.scrambled && line < 48; line++)
            assert_int_not_equal(burn_pattern_word(pattern, 12345 ^ (uint64_t)1 << line), word);
    }
    assert_int_equal(lone_ones & lone_zeros, UINT64_MAX);
}

TEST(memory_checks_every_byte_in_the_shortest_turn) {
    turn *test = turn_open(&burn_memory_workload, NULL, 0);
    for (int turns = 0; turns < 2; turns++) {
        turn_begin(test, 0);
        turn_finish(test, 1);
        const burn_tally *tally = &test->tally;
        uint64_t covered = whole_at(tally->details, "covered_bytes");
        assert_in_range(whole_at(tally->details, "wanted_bytes") - covered, 0, BURN_TILE_BYTES - 1);
        assert_int_equal(tally->errors, 0);
        assert_in_range(tally->passes, 1, 2);
        assert_int_equal(tally->checked * BURN_WORD_BYTES / covered, tally->passes);
        assert_true(tally->bytes == (double)(covered + 2 * tally->checked * BURN_WORD_BYTES));
        assert_true(tally->seconds > 0 && rate_at(tally->details, "sweep_gb_per_second") > 0);
    }
    turn_close(test);
}

TEST(memory_raises_no_false_alarm_across_pauses) {
    turn *test = turn_open(&burn_memory_workload, NULL, 5 * MIB + 1000);
    turn_begin(test, 0);
    for (int i = 0; i < 40; i++) {
        OK(test->workload->step(test->state, &test->tally));
        if (i % 7 == 0) OK(test->workload->drain(test->state, &test->tally));
    }
    turn_finish(test, 0);
    assert_true(test->tally.passes > 2 * BURN_PATTERNS_IN_A_ROUND);
    assert_int_equal(test->tally.errors, 0);
    turn_close(test);
}

TEST(memory_shows_each_injected_fault) {
    turn *test = turn_open(&burn_memory_workload, NULL, 2 * MIB);
    check_injections(test, 0);
    turn_close(test);
}

/* In pieces of 1 MiB, with the first pattern written. Each step is then a pass. */
static void open_march(burn_march *march, size_t bytes, int aliased_piece) {
    aw_device *device = open_device(NULL);
    *march = (burn_march){0};
    OK(burn_sweeper_open(&march->sweeper, device, SEED));
    mishap = (mishaps){.largest_allocation = MIB, .aliased_allocation = aliased_piece};
    OK(burn_pieces_allocate(&march->pieces, device, bytes));
    assert_int_equal(march->pieces.count, bytes / MIB);
    burn_march_restart(march);
    OK(burn_march_finish(march, 0, INFINITY, &(burn_tally){0}));
}

static void close_march(burn_march *march) {
    burn_pieces_free(&march->pieces, march->sweeper.device);
    burn_sweeper_close(&march->sweeper);
    aw_device_close(march->sweeper.device);
}

static burn_tally run_pass(burn_march *march) {
    burn_tally tally = {.evidence = json_array()};
    OK(burn_march_finish(march, march->sweep, INFINITY, &tally));
    assert_int_equal(tally.passes, 1);
    return tally;
}

TEST(memory_locates_a_thousand_flips) {
    burn_march march;
    open_march(&march, 2 * MIB, 0);
    uint64_t random = 1;
    for (int i = 0; i < 1000; i++) {
        size_t word =
            i < 2 ? (size_t)i * (2 * MIB_WORDS - 1) : next_random(&random) % (2 * MIB_WORDS);
        uint64_t bit = (uint64_t)1 << next_random(&random) % 64, right;
        char *address =
            march.pieces.spans[word / MIB_WORDS].start + word % MIB_WORDS * sizeof right;
        OK(aw_copy(march.sweeper.stream, &right, address, sizeof right));
        OK(aw_copy(march.sweeper.stream, address, &(uint64_t){right ^ bit}, sizeof right));

        burn_tally tally = run_pass(&march);
        const json_t *evidence = first_evidence(&tally);
        assert_int_equal(tally.errors, 1);
        assert_int_equal(whole_at(evidence, "address"), (uintptr_t)address);
        assert_int_equal(whole_at(evidence, "offset"), word * sizeof right);
        assert_int_equal(whole_at(evidence, "expected_bits"), right);
        assert_int_equal(whole_at(evidence, "actual_bits"), right ^ bit);
        assert_int_equal(whole_at(evidence, "wrong_bits"), bit);
        json_decref(tally.evidence);
    }
    close_march(&march);
}

TEST(memory_sees_two_pieces_that_are_the_same_memory) {
    burn_march march;
    open_march(&march, 4 * MIB, 3);
    burn_tally tally = run_pass(&march);
    assert_int_equal(tally.errors, 2 * MIB_WORDS);
    assert_in_range(whole_at(first_evidence(&tally), "offset"), MIB, 2 * MIB - 1);
    json_decref(tally.evidence);
    close_march(&march);
}

TEST(memory_sees_a_checker_that_never_ran_and_the_writes_that_it_lost) {
    burn_march march;
    open_march(&march, 2 * MIB, 0);
    for (int i = 0; i < 2 * BURN_PATTERNS_IN_A_ROUND; i++) {
        mishap.lost_launch = 2;
        burn_tally tally = run_pass(&march);
        assert_int_equal(tally.errors, 1);
        assert_int_equal(tally.checked, MIB_WORDS);
        CONTAINS(burn_text_at(first_evidence(&tally), "summary"), "compared 131072 words instead");
        json_decref(tally.evidence);

        tally = run_pass(&march);
        assert_int_equal(tally.errors, MIB_WORDS);
        assert_true(whole_at(first_evidence(&tally), "offset") >= MIB);
        json_decref(tally.evidence);
        json_decref(run_pass(&march).evidence); /* so that each pattern gets its turn */
    }
    close_march(&march);
}

TEST(memory_refuses_to_begin_if_a_planted_error_goes_unseen) {
    turn *test = turn_open(&burn_memory_workload, NULL, MIB);
    OK(test->workload->create(test->device, &test->settings, 1, &test->state));
    mishap.lost_launch = 2; /* the damage */
    FAILS(AW_ERROR_VENDOR, "missed a planted error (flip)",
          test->workload->begin(test->state, 0, &test->parameters));
    turn_close(test);
}

/* Each pass of the proof has three launches, which write, damage and check. */
TEST(memory_counts_a_real_error_beside_each_planted_one) {
    for (int pass = 0; pass < 4; pass++) {
        turn *test = turn_open(&burn_memory_workload, NULL, MIB);
        mishap.spoilt_launch = 3 * pass + 1;
        turn_begin(test, 0);
        turn_finish(test, 1);
        assert_int_equal(test->tally.errors, 1);
        CONTAINS(burn_text_at(first_evidence(&test->tally), "summary"), "had 1 more");
        turn_close(test);
    }
}

TEST(memory_counts_a_real_error_in_the_word_of_a_planted_one) {
    turn *test = turn_open(&burn_memory_workload, NULL, MIB);
    mishap.spoilt_launch = 2; /* the damage */
    turn_begin(test, 0);
    turn_finish(test, 1);
    assert_int_equal(test->tally.errors, 1);
    turn_close(test);
}

TEST(memory_coverage_is_not_limited_by_a_cap_on_one_allocation) {
    turn *test = turn_open(&burn_memory_workload, NULL, 24 * MIB);
    mishap.largest_allocation = 2 * MIB;
    turn_begin(test, 0);
    turn_finish(test, 1);
    assert_int_equal(whole_at(test->tally.details, "covered_bytes"), 24 * MIB);
    assert_int_equal(whole_at(test->tally.details, "pieces"), 16);
    assert_int_equal(test->tally.errors, 0);
    turn_close(test);
}

TEST(memory_of_the_host_is_never_all_taken) {
    aw_device *cpu = open_device("cpu");
    size_t total = aw_device_describe(cpu)->memory_bytes, bytes;
    OK(burn_memory_budget(cpu, &(burn_settings){0}, &bytes));
    assert_in_range(bytes, 1, 1024 * MIB);
    OK(burn_memory_budget(cpu, &(burn_settings){.memory_fraction = 1}, &bytes));
    assert_in_range(bytes, 1, total - total / 8);
    OK(burn_memory_budget(cpu, &(burn_settings){.memory_bytes = INT64_MAX}, &bytes));
    assert_in_range(bytes, 1, total - total / 8);
    aw_device_close(cpu);
}
