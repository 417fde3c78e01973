/* Both workloads on three mocks of a GPU, of which the first two are linked. */
#include "burn_memory/turn.h"

#include "base/os/os.h"
#include "base/status.h"
#include "burn/links/links.h"
#include "support/process.h"

enum { PEER_TEST = 2 };

/* Leaves so many bytes free, until the device that it gives is closed. */
static aw_device *occupy(const char *id, size_t left) {
    aw_device *device = open_device(id);
    size_t free_bytes;
    void *taken;
    OK(aw_device_memory(device, &free_bytes, NULL));
    OK(aw_alloc(device, AW_MEMORY_DEVICE, free_bytes - left, &taken));
    return device;
}

static void check_shortfall(size_t left, size_t asked, const char *words) {
    aw_device *occupied = occupy("hip:0", left);
    turn *test = turn_open(&burn_memory_workload, "hip:0", asked);
    turn_begin(test, 0);
    turn_finish(test, 1);
    assert_true(test->tally.checked > 0 && test->tally.errors == 0);
    if (words)
        CONTAINS(burn_text_at(test->tally.details, "shortfall"), words);
    else
        assert_null(json_object_get(test->tally.details, "shortfall"));
    turn_close(test);
    aw_device_close(occupied);
}

TEST(mocks_report_memory_that_was_not_covered) {
    check_shortfall(20 * MIB, 16 * MIB, NULL);
    check_shortfall(20 * MIB, 64 * MIB, "only 19 of the 64 MiB asked for");
    check_shortfall(20 * MIB, 0, "only 19 of the device's");
    check_shortfall(20 * MIB, 2 * MIB, "too little to get past a cache");
}

static turn *begin_with_peers(const char *peers) {
    turn *test = turn_open(&burn_links_workload, "hip:0", 12 * MIB);
    snprintf(test->settings.peers, sizeof test->settings.peers, "%s", peers);
    turn_begin(test, PEER_TEST);
    return test;
}

static const json_t *peer_of(const turn *test, size_t index) {
    return json_array_get(json_object_get(test->tally.details, "peers"), index);
}

TEST(mocks_visit_every_peer_in_the_shortest_turn) {
    turn *test = begin_with_peers("hip:1,hip:2");
    turn_finish(test, 1);
    assert_int_equal(test->tally.errors, 0);
    assert_true(json_is_null(json_object_get(test->tally.details, "shortfall")));
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(whole_at(peer_of(test, i), "passes"), 1);
        assert_int_equal(json_is_true(json_object_get(peer_of(test, i), "direct")), i == 0);
        assert_true(rate_at(peer_of(test, i), "back_gb_per_second") > 0);
    }
    check_injections(test, PEER_TEST);
    turn_close(test);
}

TEST(mocks_make_do_with_what_memory_the_peers_have) {
    aw_device *tight = occupy("hip:1", MIB), *full = occupy("hip:2", 0);
    turn *test = begin_with_peers("hip:1,hip:2");
    turn_finish(test, 3);
    assert_int_equal(test->tally.checked, 3 * MIB / BURN_WORD_BYTES);
    assert_int_equal(test->tally.errors, 0);
    CONTAINS(burn_text_at(test->tally.details, "shortfall"), "link to hip:2 could not be tested");
    turn_close(test);
    aw_device_close(tight);
    aw_device_close(full);
}

static const void *far_buffer;
static aw_status fate; /* of each copy to it; with AW_OK, it is lost without a word */

static aw_status spoil_far_buffer(aw_stream *stream, void *to, const void *from) {
    (void)stream, (void)from;
    if (to != far_buffer) return AW_OK;
    mishap.lost_transfer = fate == AW_OK;
    return fail(fate, "it fell off the bus");
}

static turn *begin_with_a_dying_peer(aw_status its_fate) {
    turn *test = begin_with_peers("hip:1,hip:2");
    far_buffer = ((burn_links *)test->state)->peers[0].buffer.start;
    fate = its_fate;
    mishap.on_transfer = spoil_far_buffer;
    return test;
}

TEST(mocks_do_not_blame_a_device_for_its_peer) {
    static const aw_status fates[] = {AW_OK, AW_ERROR_DEVICE_LOST};
    for (size_t i = 0; i < COUNT_OF(fates); i++) {
        turn *test = begin_with_a_dying_peer(fates[i]);
        turn_finish(test, 4);
        assert_int_equal(test->tally.errors, 0);
        assert_int_equal(whole_at(peer_of(test, 0), "passes"), 0);
        assert_int_equal(whole_at(peer_of(test, 1), "passes"), 3);
        CONTAINS(burn_text_at(test->tally.details, "shortfall"), "hip:1");
        turn_close(test);
    }
}

static atomic_bool is_released;

static void wait_for_release(void *unused) {
    (void)unused;
    while (!is_released) os_sleep(0.01);
}

static aw_status stall(aw_stream *stream, void *to, const void *from) {
    (void)to, (void)from;
    return aw_stream_call(stream, wait_for_release, NULL);
}

TEST(mocks_give_up_on_a_copy_that_stalls) {
    turn *test = begin_with_peers("hip:1");
    mishap.on_transfer = stall;
    OK(test->workload->step(test->state, &test->tally));
    aw_status status = test->workload->drain(test->state, &test->tally);
    is_released = true;
    FAILS(AW_ERROR_VENDOR, "hip:1 stalled", status);
    turn_close(test);
}

static json_t *burn(const char *devices, const char *fault, int exit_status) {
    const char *anywarp = BUILD_DIR "/bin/anywarp";
    process run = process_run(AW_NAMES(anywarp, "burn", "0.2", "--tests", "memory,links",
                                       "--memory", "12M", "--json", "--device", devices, fault),
                              NULL);
    EXITS(run, exit_status);
    return json_loads(run.out, 0, NULL);
}

static const json_t *item(const json_t *object, const char *key, size_t index) {
    return json_array_get(json_object_get(object, key), index);
}

TEST(mocks_under_the_command_skip_peers_only_for_a_reason) {
    json_t *report = burn("hip:1", NULL, 0);
    const json_t *test = item(item(report, "devices", 0), "tests", 3);
    assert_string_equal(burn_text_at(test, "name"), "device-to-device");
    CONTAINS(burn_text_at(test, "skipped"), "no other GPU");
    json_decref(report);

    report = burn("hip:0,hip:1", "--inject=flip@hip:1", 1);
    const json_t *healthy = item(report, "devices", 0), *faulty = item(report, "devices", 1);
    assert_string_equal(burn_text_at(healthy, "verdict"), "pass");
    for (size_t i = 0; i < 4; i++) {
        assert_true(whole_at(item(healthy, "tests", i), "checked") > 0);
        assert_int_equal(whole_at(item(faulty, "tests", i), "errors"), 1);
    }
    assert_string_equal(burn_text_at(item(faulty, "evidence", 3), "peer"), "hip:0");
    json_decref(report);
}
