/* The transcripts of made-up runs. */
#include "gpu_burn/consumers.h"

#include "gpu_burn/transcript.h"

static const double PRODUCT_FLOPS = 2.0 * 8192 * 8192 * 8192;

static burn_record gpus[3];
static burn_run run;
static gpu_burn_transcript transcript;
static char *log_text;
static size_t log_size;

static void tell(size_t gpu, const char *text) {
    json_t *message = json_loads(text, 0, NULL);
    assert_non_null(message);
    burn_record_apply(&gpus[gpu], message, run.seconds);
    json_decref(message);
}

static void start(size_t count, const char *name, const char *arch) {
    run = (burn_run){.settings = {.seconds = 20}, .devices = gpus, .device_count = count};
    for (size_t i = 0; i < count; i++) {
        json_t *identity =
            json_pack("{s:s, s:s, s:s, s:s, s:s, s:I}", "id", text_of("cuda:%zu", i + 2), "backend",
                      "cuda", "name", name, "arch", arch, "uuid", text_of("GPU-%zu", i),
                      "memory_bytes", (json_int_t)81000 << 20);
        burn_record_init(&gpus[i], identity);
        json_decref(identity);
    }
    FILE *merged = open_memstream(&log_text, &log_size);
    transcript = (gpu_burn_transcript){.out = merged, .err = merged};
    gpu_burn_observe(&transcript, &run);
}

static void load(size_t gpu, const char *format) {
    tell(gpu, text_of("{\"type\": \"test\", \"workload\": \"matrix\", \"name\": \"%s\"}", format));
    tell(gpu, text_of("{\"type\": \"load\", \"test\": 0, \"parameters\": {\"n\": 8192, "
                      "\"result_buffers\": 279, \"free_bytes\": %lld, \"budget_bytes\": %lld}}",
                      80000LL << 20, 72000LL << 20));
}

static void start_loaded(size_t count) {
    start(count, "A card", "sm_90");
    for (size_t i = 0; i < count; i++) load(i, "fp32");
}

/* Each GPU that is under load does 50 products a second. */
static void work_until(double seconds) {
    while (run.seconds < seconds) {
        run.seconds += 0.25;
        for (burn_record *gpu = gpus; gpu < gpus + run.device_count; gpu++) {
            if (gpu->ending != BURN_RUNNING || !gpu->current) continue;
            gpu->current->tally.flops += 12.5 * PRODUCT_FLOPS;
            gpu->current->tally.seconds += 0.25;
            gpu->current->tally.checked += 1000;
        }
        gpu_burn_observe(&transcript, &run);
    }
}

static const char *finish(int exit_status) {
    for (size_t i = 0; i < run.device_count; i++) burn_record_end(&gpus[i], BURN_FINISHED, "");
    int got = gpu_burn_conclude(&transcript, &run);
    fclose(transcript.out);
    const char *log = text_of("%s", log_text);
    free(log_text);
    for (size_t i = 0; i < run.device_count; i++) burn_record_free(&gpus[i]);
    buffer_free(&run.failure);
    if (got != exit_status) FAIL("expected exit status %d, got %d\n%s", exit_status, got, log);
    return log;
}

TEST(text_of_a_healthy_run_satisfies_every_consumer) {
    for (size_t count = 1; count <= COUNT_OF(gpus); count++) {
        start_loaded(count);
        work_until(20);
        check_consumers(finish(0), text_of("%.*s", (int)count, "ooo"));
    }
}

TEST(text_is_gpu_burns_to_the_byte) {
    start_loaded(2);
    gpus[0].latest[AW_SENSOR_TEMPERATURE] = 61;
    work_until(3);
    gpus[1].tests[0].tally.errors = 7;
    work_until(20);
    const char *log = finish(1);
    CONTAINS(log, "cuInit returned 0 (no error)\n"
                  "GPU 2: A card (UUID: GPU-0)\n"
                  "GPU 3: A card (UUID: GPU-1)\n"
                  "Initialized device 2 with 81000 MB of memory (80000 MB available, using 72000 "
                  "MB of it), using FLOATS\n"
                  "Results are 268435456 bytes each, thus performing 279 iterations\n");
    /* 50 products a second, each credited with 1,100,048,498,688 operations. */
    CONTAINS(log, "\r20.0%  proc'd: 200 (55002 Gflop/s) - 200 (55002 Gflop/s)   errors: 0 - 7  "
                  "(WARNING!)  temps: 61 C - -- \r");
    MATCHES(log, "-- \n\tSummary at:   [A-Z][a-z]{2} [A-Z][a-z]{2} [ 0-9]{2} [0-9:]{8} .*\n\n\r");
    CONTAINS(log, "\r100.0%  proc'd: 1000 (55002 Gflop/s) - 1000 (55002 Gflop/s)   errors: 0 - 0 ");
    check_consumers(log, "of");
}

TEST(text_shows_each_error_in_one_window) {
    start_loaded(2);
    for (int second = 1; second <= 20; second++) {
        work_until(second);
        gpus[1].tests[0].tally.errors += 3; /* the last come after the last record */
    }
    const char *log = finish(1);
    assert_int_equal(errors_in_windows(log, 0), 0);
    assert_int_equal(errors_in_windows(log, 1), 60);
}

TEST(text_saturates_a_count_that_would_wrap) {
    start_loaded(1);
    gpus[0].tests[0].tally.errors = (uint64_t)1 << 32;
    work_until(20);
    const char *log = finish(1);
    CONTAINS(log, "errors: 2147483647  (WARNING!)");
    check_consumers(log, "f");
}

TEST(text_gives_the_recent_rate_and_then_the_mean) {
    start_loaded(1);
    work_until(10);
    gpus[0].tests[0].tally.seconds += 1;
    work_until(20);
    const char *log = finish(0);
    CONTAINS(log, "\r55.0%  proc'd: 550 (27501 Gflop/s)");
    CONTAINS(log, "\r60.0%  proc'd: 600 (55002 Gflop/s)");
    CONTAINS(log, "\r100.0%  proc'd: 1000 (52383 Gflop/s)");
}

TEST(text_never_calls_a_dead_or_hung_gpu_ok) {
    const burn_ending endings[] = {BURN_CRASHED,    BURN_HUNG,   BURN_LOST,   BURN_FAILED,
                                   BURN_UNEQUIPPED, BURN_KILLED, BURN_STOPPED};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        bool is_faulty = i < 3;
        start_loaded(3);
        work_until(5);
        burn_record_end(&gpus[1], endings[i], "a cause");
        work_until(20);
        const char *log = finish(is_faulty ? 1 : 4);
        check_consumers(log, is_faulty ? "odo" : "oio");
        MATCHES(log, "^Failure during compute: device 3: ");
        CONTAINS(log, "- -1 (0 Gflop/s) - 1000 (55002 Gflop/s)   errors: 0 - 0  (DIED!)- 0 ");

        start_loaded(1);
        transcript.hides_faults_from_exit = true;
        work_until(5);
        burn_record_end(&gpus[0], endings[i], "a cause");
        log = finish(123);
        check_consumers(log, is_faulty ? "d" : "i");
        MATCHES(log, "^No clients are alive!  Aborting$");
    }
}

TEST(text_never_calls_an_untested_gpu_ok) {
    start(3, "A card", "sm_90");
    transcript.hides_faults_from_exit = true; /* which hides only faults */
    load(0, "fp32");
    burn_record_end(&gpus[1], BURN_FAILED, "no memory");
    work_until(20);
    load(2, "fp32"); /* and it ends with nothing checked */
    const char *log = finish(4);
    MATCHES(log, "^Couldn't init a GPU test: device 3: no memory$");
    check_consumers(log, "oii");
}

TEST(text_passes_a_degraded_gpu_with_a_warning_if_it_lasts) {
    start_loaded(2);
    gpus[0].latest[AW_SENSOR_REMAP_PENDING] = gpus[1].latest[AW_SENSOR_REMAP_PENDING] = 1;
    work_until(20);
    burn_record_end(&gpus[1], BURN_FAILED, "no memory");
    const char *log = finish(4);
    MATCHES(log, "^Warning: device 2: a row remap is pending");
    check_consumers(log, "oi");
}

TEST(text_explains_a_fault_that_is_no_wrong_answer) {
    start_loaded(1);
    transcript.hides_faults_from_exit = true;
    gpus[0].latest[AW_SENSOR_HARDWARE_XID] = 79;
    work_until(20);
    const char *log = finish(0);
    MATCHES(log, "^Error: device 2: .*Xid 79");
    check_consumers(log, "f");
}

TEST(text_from_elsewhere_sets_off_no_search) {
    start(1, "An abandoned card,\nnever Faulty", "sm_90");
    load(0, "fp32");
    work_until(20);
    check_consumers(finish(0), "o");
}

TEST(text_fails_a_run_that_may_have_missed_a_gpu) {
    start_loaded(1);
    buffer_print(&run.failure, "the search for devices hung");
    work_until(20);
    CONTAINS(finish(4), "Couldn't init a GPU test: the search for devices hung\n");
}

TEST(text_claims_tensor_cores_only_where_they_are_used) {
    static const char *const cases[][3] = {
        {"sm_90", "tf32", "using FLOATS, using Tensor Cores\nResults are 268435456 "},
        {"sm_90", "fp64", "using DOUBLES, using Tensor Cores\nResults are 536870912 "},
        {"sm_89", "fp64", "using DOUBLES\n"},
        {"sm_70", "fp32", "using FLOATS\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        start(1, "A card", cases[i][0]);
        transcript.wants_tensor_cores = true;
        load(0, cases[i][1]);
        work_until(1);
        CONTAINS(finish(0), cases[i][2]);
    }
}
