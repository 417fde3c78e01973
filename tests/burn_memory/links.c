/* The links workload, on the CPU or on $ANYWARP_DEVICE. The device stands in for its own peer. */
#include "burn_memory/turn.h"

#include "burn/links/links.h"

enum { ROUTES = 3 };

static turn *open_links(size_t memory_bytes) {
    turn *test = turn_open(&burn_links_workload, NULL, memory_bytes);
    snprintf(test->settings.peers, sizeof test->settings.peers, "%s",
             aw_device_describe(test->device)->id);
    return test;
}

TEST(links_check_every_byte_that_they_copy) {
    turn *test = open_links(0);
    for (size_t route = 0; route < 2 * ROUTES; route++) {
        turn_begin(test, route % ROUTES);
        OK(test->workload->step(test->state, &test->tally));
        OK(test->workload->drain(test->state, &test->tally));
        assert_int_equal(test->tally.passes, 1);
        turn_finish(test, 9);
        uint64_t bytes = 10 * whole_at(test->parameters, "transfer_bytes");
        assert_int_equal(test->tally.errors, 0);
        assert_int_equal(test->tally.checked, bytes / BURN_WORD_BYTES);
        assert_true(test->tally.bytes == (double)bytes * (route % ROUTES == 2 ? 2 : 1));
        assert_true(rate_at(test->tally.details, "copy_gb_per_second") > 0);
        assert_non_null(json_object_get(test->tally.details, "link_max_generation"));
    }
    turn_close(test);
}

TEST(links_show_each_injected_fault) {
    turn *test = open_links(MIB);
    for (size_t route = 0; route < ROUTES; route++) check_injections(test, route);
    turn_close(test);
}

TEST(links_locate_flips) {
    turn *test = open_links(MIB);
    uint64_t random = 1;
    for (size_t route = 0; route < ROUTES; route++)
        for (unsigned bit = 0; bit < 64; bit++) {
            turn_begin(test, route);
            burn_links *links = test->state;
            links->plant = burn_plant_choose(BURN_FAULT_FLIP, next_random(&random), links->bytes);
            links->plant.bit = bit;
            size_t offset = links->plant.offset;
            turn_finish(test, 2);
            assert_int_equal(test->tally.errors, 1);
            assert_int_equal(whole_at(first_evidence(&test->tally), "offset"), offset);
            assert_int_equal(wrong_bits_of(first_evidence(&test->tally)), (uint64_t)1 << bit);
        }
    turn_close(test);
}

/* Late enough that every destination has held right data. A round trip has three copies. */
TEST(links_see_a_copy_that_never_happened) {
    static const int cases[][2] = {{0, 8}, {1, 8}, {2, 8}, {2, 9}};
    turn *test = open_links(MIB);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        turn_begin(test, (size_t)cases[i][0]);
        mishap.lost_transfer = cases[i][1];
        turn_finish(test, 10);
        assert_int_equal(test->tally.errors,
                         whole_at(test->parameters, "transfer_bytes") / BURN_WORD_BYTES);
        assert_int_equal(whole_at(first_evidence(&test->tally), "actual_bits"),
                         burn_poison.inverted);
    }
    turn_close(test);
}
