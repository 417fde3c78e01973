/* From a worker's messages to the verdict and the report. */
#include "support/check.h"

#include "burn/judge.h"
#include "burn/output.h"
#include "burn/protocol.h"

#include <math.h>

#define TEST_LINE "{'type':'test','workload':'matrix','name':'tf32','is_required':true}\n"
#define LOAD_LINE "{'type':'load','test':0}\n"
#define PROGRESS(errors, more)                                                      \
    "{'type':'progress','tally':{'passes':2,'checked':9000000000,'errors':" #errors \
    ",'bytes': 0.0, 'flops':8e14,'seconds':2.0,'busy_seconds':1.9}" more "}\n"
#define PROGRESS_LINE(errors) PROGRESS(errors, "")
#define END_LINES "{'type':'rest'}\n{'type':'done'}\n"
#define HEALTHY_LINES TEST_LINE LOAD_LINE PROGRESS_LINE(0)

/* Byte by byte, as a pipe may deliver them, and with ' for ". */
static void receive(burn_record *record, const char *lines) {
    buffer received = {0};
    for (; *lines; lines++) {
        buffer_append(&received, *lines == '\'' ? "\"" : lines, 1);
        json_t *message = burn_take_message(&received);
        if (message) burn_record_apply(record, message, 0);
        json_decref(message);
    }
    buffer_free(&received);
}

static void start_record(burn_record *record, const char *lines) {
    json_t *identity = json_pack("{s:s}", "id", "cuda:0");
    burn_record_init(record, identity);
    json_decref(identity);
    receive(record, lines);
}

static void expect(const char *lines, burn_verdict verdict, const char *words) {
    burn_record record;
    start_record(&record, lines);
    burn_record_end(&record, BURN_CRASHED, "signal 6"); /* unless the lines end it */
    buffer reason = {0};
    assert_string_equal(burn_verdict_name(burn_judge_device(&record, &reason)),
                        burn_verdict_name(verdict));
    CONTAINS(buffer_text(&reason), words);
    buffer_free(&reason);
    burn_record_free(&record);
}

TEST(record_without_checked_work_never_passes) {
    expect(HEALTHY_LINES END_LINES, BURN_PASS, "9000000000 values");
    expect("{'type':'done'}\n", BURN_INCOMPLETE, "no work was checked");
    expect(TEST_LINE LOAD_LINE END_LINES, BURN_INCOMPLETE, "matrix tf32 was not tested");
}

TEST(record_is_incomplete_only_if_a_skipped_test_was_required) {
    expect(HEALTHY_LINES "{'type':'test','is_required':false,'skipped':'old'}\n" END_LINES,
           BURN_PASS, "right");
    expect(HEALTHY_LINES "{'type':'test','is_required':true,'skipped':'old'}\n" END_LINES,
           BURN_INCOMPLETE, "not tested: old");
}

TEST(record_is_incomplete_if_a_test_fell_short_or_was_dropped) {
    expect(TEST_LINE LOAD_LINE PROGRESS(0, ",'details':{'shortfall':'only 3 of 4'}") END_LINES,
           BURN_INCOMPLETE, "matrix tf32 fell short: only 3 of 4");
    expect(HEALTHY_LINES "{'type':'drop','test':0,'reason':'no memory'}\n" END_LINES,
           BURN_INCOMPLETE, "not tested to the end: no memory");
}

TEST(record_counts_errors_past_32_bits) {
    expect(TEST_LINE LOAD_LINE PROGRESS_LINE(4294967296) END_LINES, BURN_FAULTY,
           "4294967296 wrong");
}

TEST(record_keeps_errors_through_an_early_stop) {
    expect(TEST_LINE LOAD_LINE PROGRESS_LINE(1) "{'type':'done','was_stopped':true}\n", BURN_FAULTY,
           "1 wrong answer");
}

TEST(record_blames_the_device_only_for_its_own_failures) {
    expect(TEST_LINE, BURN_INCOMPLETE, "crashed while setting up: signal 6");
    expect(HEALTHY_LINES, BURN_FAULTY, "crashed under load: signal 6");
    expect(HEALTHY_LINES "{'type':'rest'}\n", BURN_FAULTY, "crashed between turns");
    expect(HEALTHY_LINES "{'type':'rest'}\n" TEST_LINE, BURN_INCOMPLETE, "while setting up");
    expect("{'type':'failure','reason':'no memory'}\n", BURN_INCOMPLETE, "no memory");
    expect("{'type':'failure','reason':'ECC','is_lost':true}\n", BURN_FAULTY, "failed: ECC");
}

TEST(record_does_not_pass_a_worker_that_talks_nonsense) {
    expect(HEALTHY_LINES "noise\n" END_LINES, BURN_INCOMPLETE, "no sense");
    expect(HEALTHY_LINES "{'type':'load','test':1}\n" END_LINES, BURN_INCOMPLETE, "no sense");
    expect(HEALTHY_LINES "{'type':'progress'}\n" END_LINES, BURN_INCOMPLETE, "no sense");
}

static void sample_power(burn_record *record, double time, double watts) {
    double values[BURN_SENSOR_COUNT];
    for (size_t i = 0; i < BURN_SENSOR_COUNT; i++) values[i] = NAN;
    values[AW_SENSOR_POWER] = watts;
    values[AW_SENSOR_POWER_LIMIT] = 700;
    burn_record_sample(record, values, time);
}

TEST(record_reports_power_under_load_and_null_for_the_unknown) {
    burn_record record;
    start_record(&record, HEALTHY_LINES);
    sample_power(&record, 0.5, 300); /* the sensor is still catching up */
    sample_power(&record, 1.5, 690);
    sample_power(&record, 1.6, NAN);
    sample_power(&record, 1.7, 700);
    receive(&record, END_LINES);
    sample_power(&record, 2.5, 100);

    json_t *report = burn_report(&(burn_run){.devices = &record, .device_count = 1});
    double power, limit, test_power, tflops;
    assert_int_equal(json_unpack(report, "{s:[{s:f, s:f, s:n, s:[{s:f, s:f}]}]}", "devices",
                                 "mean_power_w", &power, "power_limit_w", &limit,
                                 "max_temperature_c", "tests", "mean_power_w", &test_power,
                                 "tflops", &tflops),
                     0);
    assert_true(power == 695 && test_power == 695 && limit == 700 && tflops == 400);
    json_decref(report);
    burn_record_free(&record);
}

static long live_allocations;

static void *counting_malloc(size_t bytes) {
    live_allocations++;
    return malloc(bytes);
}
static void counting_free(void *memory) { live_allocations--, free(memory); }

TEST(record_does_not_grow_with_the_run) {
    const char *turn = "{'type':'load','test':0,'parameters':{'n':1}}\n" PROGRESS(
        0, ",'details':{'units':132},'pace':{'load':0.5}") "{'type':'rest'}\n";
    burn_record record;
    start_record(&record, TEST_LINE);
    receive(&record, turn);
    json_set_alloc_funcs(counting_malloc, counting_free);
    for (int i = 0; i < 1000; i++) {
        receive(&record, turn);
        sample_power(&record, i, 700);
        json_decref(burn_findings(&record));
    }
    json_set_alloc_funcs(malloc, free);
    assert_int_equal(record.ending, BURN_RUNNING);
    assert_int_equal(live_allocations, 0);
    burn_record_free(&record);
}
