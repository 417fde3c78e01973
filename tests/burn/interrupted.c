/* Runs that are suspended, killed or cut off from outside. None may give a false verdict. */
#include "reports.h"

#include "base/os/os.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

static const char anywarp[] = ANYWARP;

typedef struct run {
    process burn;
    pid_t worker;
} run;

/* Returns once the record shows checked work. */
static run start_loaded(const char *seconds, const char *option) {
    const char *record = text_of("%s/r.json", temporary_folder());
    run self = {.burn = process_start(AW_NAMES(anywarp, "burn", seconds, "--device=cpu", ONE_TEST,
                                               "--json", "--report", record, option),
                                      AW_NAMES("OPENBLAS_NUM_THREADS=1"))};
    for (double end = os_seconds() + 120;; os_sleep(0.05)) {
        json_t *saved = json_load_file(record, 0, NULL);
        const json_t *device = json_array_get(json_object_get(saved, "devices"), 0);
        bool is_loaded = json_integer_value(json_object_get(device, "checked")) > 0;
        json_decref(saved);
        if (is_loaded) break;
        if (os_seconds() > end) FAIL("no work was checked");
    }
    self.worker = (pid_t)find_worker(&self.burn);
    return self;
}

static void suspend(pid_t first, pid_t second, double seconds) {
    kill(first, SIGSTOP);
    kill(second, SIGSTOP);
    os_sleep(seconds);
    kill(second, SIGCONT);
    kill(first, SIGCONT);
}

/* Compiling comes out of the duration, and must not leave the run too short to interrupt. */
static void warm_up(void) {
    process burn = process_run(AW_NAMES(anywarp, "burn", "0.1", "--device=cpu", ONE_TEST), NULL);
    EXITS(burn, 0);
}

static void expect_made_up(run *self, double asked, double pause) {
    finish(&self->burn, 0, "pass");
    const json_t *device = expect_device(0, "pass", "it was suspended for");
    double awake = number(report, "elapsed_seconds") - pause;
    assert_true(number(device, "load_seconds") <= awake && awake > asked - 1);
    assert_true(number(item(device, "tests", 0), "busy_seconds") <= awake);
}

TEST(interrupted_group_makes_up_for_its_pauses) {
    warm_up();
    run self = start_loaded("5", NULL);
    suspend(self.burn.id, self.worker, 2);
    for (int i = 0; i < 3; i++) {
        os_sleep(0.05);
        suspend(self.burn.id, self.worker, 0.4);
    }
    expect_made_up(&self, 5, 3.2);
}

TEST(interrupted_worker_makes_up_for_its_pause) {
    warm_up();
    run self = start_loaded("5", NULL);
    suspend(self.worker, self.worker, 2.5);
    expect_made_up(&self, 5, 2.5);
}

static void expect_external(run *self, const char *rules, const char *words) {
    finish(&self->burn, 4, "incomplete");
    CONTAINS(rules_of(expect_device(0, "incomplete", words)), rules);
    assert_true(json_is_true(at(report, "is_external")));
}

TEST(interrupted_worker_that_stays_suspended_has_not_hung) {
    run self = start_loaded("10m", "--hang-timeout=3");
    kill(self.worker, SIGSTOP);
    expect_external(&self, "incomplete:killed", "suspended for over 3 s");
}

TEST(interrupted_supervisor_does_not_vouch_for_what_it_missed) {
    warm_up();
    run self = start_loaded("6", NULL);
    suspend(self.burn.id, self.burn.id, 4);
    expect_external(&self, "incomplete:unwatched", "went unwatched");
}

TEST(interrupted_worker_that_is_killed_is_no_fault) {
    const int signals[] = {SIGKILL, SIGHUP, SIGUSR1};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        signal(signals[i], SIG_DFL); /* in case of nohup */
        run self = start_loaded("10m", NULL);
        kill(self.worker, signals[i]);
        expect_external(&self, "incomplete:killed", text_of("signal %d", signals[i]));
    }
}

TEST(interrupted_worker_that_is_sent_the_signal_of_a_crash_is_no_fault) {
    /* The sanitizers take SIGSEGV for themselves, and exit with a status of their own. */
    const int signals[] = {SIGSEGV, SIGABRT, SIGILL};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        run self = start_loaded("10m", NULL);
        kill(self.worker, signals[i]);
        expect_external(&self, "incomplete:killed", "exit status");
    }
}

/* A link to the writing end of a pipe. Programs that are started inherit both ends. */
static const char *link_to_pipe(int ends[2]) {
    const char *path = text_of("%s/r.json", temporary_folder());
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(symlink(text_of("/proc/self/fd/%d", ends[1]), path), 0);
    return path;
}

TEST(interrupted_last_write_spoils_a_pass_but_no_worse_verdict) {
    int ends[2];
    const char *path = link_to_pipe(ends);
    close(ends[0]);
    for (const char *const *file = AW_NAMES("--report", "--prometheus", "--junit"); *file; file++)
        for (int is_faulty = 0; is_faulty < 2; is_faulty++) {
            process burn =
                process_run(AW_NAMES(anywarp, "burn", "0.1", "--device=cpu", ONE_TEST, "--json",
                                     *file, path, is_faulty ? "--inject=flip" : NULL),
                            NULL);
            EXITS(burn, is_faulty ? 1 : 2);
            CONTAINS(burn.out, is_faulty ? "\"verdict\": \"faulty\"" : "\"verdict\": \"pass\"");
            CONTAINS(burn.err, "Broken pipe");
        }
    close(ends[1]);
}

TEST(interrupted_command_does_not_wait_for_a_stalled_reader) {
    const char *folder = temporary_folder(), *record = text_of("%s/r.json", folder),
               *fifo = text_of("%s/pipe", folder);
    assert_int_equal(mkfifo(fifo, 0600), 0);
    int full = open(fifo, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    while (write(full, "x", 1) == 1) continue;
    process burn =
        process_start(AW_NAMES("sh", "-c", "exec \"$@\" >\"$0\" 2>&1", fifo, anywarp, "burn", "0.1",
                               "--device=cpu", ONE_TEST, "--report", record),
                      NULL);
    bool is_finished = false;
    for (double end = os_seconds() + 120; !is_finished && os_seconds() < end; os_sleep(0.05))
        is_finished =
            access(record, F_OK) == 0 && strstr(contents_of(record), "\"is_finished\":true");
    kill(burn.id, SIGTERM);
    process_finish(&burn);
    close(full);
    assert_true(is_finished);
    EXITS(burn, 2);
}

TEST(interrupted_worker_that_had_gone_wrong_is_still_faulty) {
    run self = start_loaded("10m", "--inject=flip");
    kill(self.worker, SIGKILL);
    finish(&self.burn, 1, "faulty");
    assert_true(json_is_false(at(report, "is_external")));
}

TEST(interrupted_search_leaves_no_earlier_pass) {
    const char *folder = temporary_folder(), *record = text_of("%s/r.json", folder),
               *metrics = text_of("%s/r.prom", folder);
    process burn = process_run(AW_NAMES(anywarp, "burn", "0.1", "--device=cpu", ONE_TEST,
                                        "--report", record, "--prometheus", metrics),
                               NULL);
    EXITS(burn, 0);
    burn = process_start(AW_NAMES(WITH_TEST_DEVICES, "burn", "--device=stuck", "--report", record,
                                  "--prometheus", metrics),
                         NULL);
    bool is_replaced = false;
    for (double end = os_seconds() + 60; !is_replaced && os_seconds() < end; os_sleep(0.05))
        is_replaced = strstr(contents_of(record), "\"is_finished\":false") &&
                      strstr(contents_of(metrics), "verdict=\"incomplete\"} 1");
    kill(burn.id, SIGKILL);
    process_finish(&burn);
    assert_true(is_replaced);
    process merge = process_run(AW_NAMES(anywarp, "report", record), NULL);
    EXITS(merge, 4);
    assert_null(strstr(merge.out, "damaged"));
}

/* The first file that is opened would get the closed stream's descriptor. */
TEST(interrupted_streams_are_not_taken_over_by_a_file) {
    const char *record = text_of("%s/r.json", temporary_folder());
    for (const char *const *closed = AW_NAMES("<&-", ">&-", "2>&-", "<&- >&- 2>&-"); *closed;
         closed++) {
        unlink(record);
        process burn =
            process_run(AW_NAMES("sh", "-c", text_of("exec \"$@\" %s", *closed), "sh", anywarp,
                                 "burn", "0.1", "--device=cpu", ONE_TEST, "--report", record),
                        NULL);
        EXITS(burn, strstr(*closed, " >&-") || **closed == '>' ? 2 : 0);
        process merge = process_run(AW_NAMES(anywarp, "report", record), NULL);
        EXITS(merge, 0);
    }
}
