/* gpu_burn as its consumers run it: on the CPU, and on several GPUs of the HIP mocks. */
#include "gpu_burn/consumers.h"

#include <signal.h>

static const char gpu_burn[] = BUILD_DIR "/bin/gpu_burn";

#define MOCKS BUILD_DIR "/tests/hip_mock/7"

#define NO_GPU "ANYWARP_DEVICE", "CUDA_VISIBLE_DEVICES=-1", "HIP_VISIBLE_DEVICES=-1"
#define ON_CPU "ANYWARP_DEVICE=cpu", "OPENBLAS_NUM_THREADS=1"
#define ON_MOCKS                                                           \
    "ANYWARP_DEVICE", "CUDA_VISIBLE_DEVICES=-1", "OPENBLAS_NUM_THREADS=1", \
        "ANYWARP_LIBRARY_PATH=" MOCKS, "ANYWARP_CACHE_DIR=" MOCKS "/cache"

/* From an empty folder, with both streams merged into `out`. */
static process run_merged(const char *options, const char *const *environment, int exit_status) {
    process run = process_run(AW_NAMES("sh", "-c", "cd \"$1\" && exec \"$0\" -m 16 $2 2>&1",
                                       gpu_burn, temporary_folder(), options),
                              environment);
    EXITS(run, exit_status);
    return run;
}

#define LOG(options, exit_status, ...) run_merged(options, AW_NAMES(__VA_ARGS__), exit_status).out

TEST(cpu_passes_with_each_consumers_flags) {
    for (const char *const *options =
             AW_NAMES("2", "-d -tc 0", "-stts 10 0", "-c /done/compare.ptx 0 -tc", "-i 0 0");
         *options; options++) {
        const char *log = LOG(*options, 0, ON_CPU);
        check_consumers(log, "o");
        MATCHES(log, "^Using compare file: .*\nBurning for [02] seconds\\.\nGPU 0: ");
        LACKS(log, "cuInit");
        LACKS(log, "using Tensor Cores");
    }
}

TEST(cpu_keeps_standard_error_empty_on_a_healthy_run) {
    process run = process_run(AW_NAMES(BUILD_DIR "/bin/gpu-burn", "-m16", "0"), AW_NAMES(ON_CPU));
    EXITS(run, 0);
    check_consumers(run.out, "o");
    assert_string_equal(run.err, "");
}

TEST(cpu_is_faulty_on_each_kind_of_wrong_answer) {
    for (const char *const *kind = AW_NAMES("flip", "nan", "lost-write", "common"); *kind; kind++) {
        const char *log = LOG(text_of("0 --inject %s", *kind), 1, ON_CPU);
        check_consumers(log, "f");
        CONTAINS(log, text_of("Injecting a fault (%s)", *kind));
        assert_true(errors_in_windows(log, 0) > 0);
    }
    check_consumers(LOG("0 --inject flip", 0, ON_CPU, "GPU_BURN_EXIT_ZERO=1"), "f");
}

TEST(cpu_exits_123_when_its_only_worker_dies_or_cannot_start) {
    check_consumers(LOG("5 --inject crash", 123, ON_CPU), "d");
    const char *log = LOG("-i 3", 123, ON_CPU);
    MATCHES(log, "^Couldn't init a GPU test: device 3: .*\nNo clients are alive!  Aborting$");
    LACKS(log, "Tested");
}

/* The shell is the namespace's first process, and gpu_burn takes its place. */
TEST(cpu_obeys_signals_as_a_containers_first_process) {
    if (process_run(AW_NAMES("unshare", "--map-root-user", "--pid", "--fork", "true"), NULL)
            .exit_status)
        skip_because("it takes the right to make namespaces");
    const char *script = "(until grep -qs Burning \"$1\"; do sleep 0.1; done; kill -$2 1) & "
                         "exec \"$0\" -m 16 20 >\"$1\"";
    const int signals[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        signal(signals[i], SIG_DFL); /* a background job inherits SIGINT ignored */
        const char *log = text_of("%s/log", temporary_folder());
        process run = process_run(AW_NAMES("unshare", "--map-root-user", "--pid", "--fork", "sh",
                                           "-c", script, gpu_burn, log, text_of("%d", signals[i])),
                                  AW_NAMES(ON_CPU));
        EXITS(run, 128 + signals[i]);
        LACKS(contents_of(log), "Tested");
    }
}

TEST(cpu_is_not_faulty_for_output_that_goes_nowhere) {
    process run =
        process_run(AW_NAMES("sh", "-c", "\"$0\" -m 16 0 >&-", gpu_burn), AW_NAMES(ON_CPU));
    EXITS(run, 4);
    assert_string_equal(run.err, "Cannot write to standard output\n");
    const char *script = "{ \"$0\" -m 16 1 --inject flip; echo status $? >&2; } | true";
    CONTAINS(process_run(AW_NAMES("sh", "-c", script, gpu_burn), AW_NAMES(ON_CPU)).err,
             "status 1\n");
}

TEST(cpu_is_not_a_gpu_unless_asked) {
    for (const char *const *option = AW_NAMES("5", "-i0", "-l"); *option; option++) {
        process run = process_run(AW_NAMES(gpu_burn, *option), AW_NAMES(NO_GPU));
        EXITS(run, 19);
        MATCHES(run.err, "^No CUDA devices$");
        LACKS(run.out, "OK");
    }
    MATCHES(LOG("", 19, NO_GPU), "^Run length not specified in the command line\\. Using compare "
                                 "file: .*\nBurning for 10 seconds\\.\nCouldn't init CUDA: ");
    MATCHES(LOG("-l", 0, ON_CPU), "^ID 0: .*, [1-9][0-9]*MB$");
}

TEST(cpu_is_not_needed_for_help_or_a_mistake) {
    CONTAINS(LOG("-h", 0, NO_GPU), "GPU Burn\nUsage: gpu-burn [OPTIONS] [TIME]\n");
    process run = process_run(AW_NAMES(gpu_burn, "-m", "1G"), AW_NAMES(NO_GPU));
    EXITS(run, 22);
    MATCHES(run.err, "^Syntax error near -m$");
    assert_string_equal(run.out, "");
    CONTAINS(LOG("--inject flip@cuda:3", 22, ON_CPU), "no device of this run: cuda:3");
}

TEST(mocks_are_listed_and_all_burnt) {
    MATCHES(LOG("--list", 0, ON_MOCKS),
            "^ID 0: HIP mock of gfx942, [0-9]+MB\nID 1: HIP mock of gfx90a, [0-9]+MB$");
    check_consumers(LOG("2", 0, ON_MOCKS, "HIP_MOCK_DEVICES=gfx942,gfx942,gfx90a"), "ooo");
}

TEST(mocks_burn_under_tc_with_or_without_tf32) {
    const char *log = LOG("-tc 0", 0, ON_MOCKS);
    check_consumers(log, "oo");
    CONTAINS(log, "Device 1 runs fp32");
    LACKS(log, "Device 0 runs");
}

TEST(mocks_number_the_verdict_of_one_gpu_from_0) {
    const char *log = LOG("0 -i 1", 0, ON_MOCKS);
    check_consumers(log, "o");
    CONTAINS(log, "GPU 1: HIP mock of gfx90a (UUID: GPU-");
    LACKS(log, "gfx942");
    CONTAINS(LOG("0 -i 2", 123, ON_MOCKS), "no device hip:2");
}

TEST(mocks_back_off_from_more_memory_than_there_is) {
    check_consumers(LOG("-m 100% -stts 10 1", 0, ON_MOCKS), "oo");
    check_consumers(LOG("-m 99999999 0", 0, ON_MOCKS), "oo");
}

TEST(mocks_blame_only_the_gpu_that_failed) {
    check_consumers(LOG("0 --inject flip@hip:1", 1, ON_MOCKS), "of");
    check_consumers(LOG("1 --inject crash@hip:0", 1, ON_MOCKS), "do");
    const char *log = LOG("0", 4, ON_MOCKS, "HIP_MOCK_BLAS_ABORTS=1");
    check_consumers(log, "oi");
    MATCHES(log, "^Couldn't init a GPU test: device 1: ");
}

TEST(mocks_outlast_a_hung_gpu) {
    const char *log = LOG("1 -stts 8 --inject hang@hip:1", 1, ON_MOCKS);
    check_consumers(log, "od");
    MATCHES(log, "^Failure during compute: device 1: .*hung");
}
