#include "burn/command.h"

#include "base/os/os.h"
#include "burn/judge.h"
#include "burn/options.h"
#include "burn/output.h"
#include "burn/output/files.h"
#include "burn/output/live.h"
#include "burn/supervisor.h"
#include "cli.h"
#include "record/style.h"

#include <stdlib.h>
#include <string.h>

/* How long a reader may take over the result, once there has been a request to stop. */
static const double READER_PATIENCE_SECONDS = 2, POLL_SECONDS = 0.01;

typedef struct outputs {
    burn_live live;
    burn_files files;
    bool wants_json;
    bool is_reader_abandoned; /* a thread is still waiting to print */
} outputs;

typedef struct printing {
    const burn_run *run;
    outputs *out;
    atomic_bool is_done;
} printing;

static void observe(void *context, const burn_run *run) {
    outputs *self = context;
    burn_files_update(&self->files, run);
    burn_live_update(&self->live, run);
}

static void *print_result(void *argument) {
    printing *self = argument;
    const burn_run *run = self->run;
    burn_live_close(&self->out->live);
    /* With nothing tested there is an error to give, and nothing to tell people besides. */
    if (run->failure.size) complain(0, "%s", run->failure.bytes);

    json_t *report = burn_report(run);
    if (self->out->wants_json)
        print_json(json_incref(report));
    else if (run->device_count)
        burn_print_report(report);
    fflush(stdout); /* before any wait for a disk */
    json_decref(report);
    self->is_done = true;
    return NULL;
}

/* A thread does the printing, so that a stalled reader cannot outlast a request to stop. */
static void print_until_stopped(printing *job) {
    os_thread thread;
    if (os_thread_start(print_result, job, &thread) != 0) {
        print_result(job);
        return;
    }
    for (double waited = 0; !job->is_done; os_sleep(POLL_SECONDS)) {
        if (os_stop_requested()) waited += POLL_SECONDS;
        job->out->is_reader_abandoned = waited > READER_PATIENCE_SECONDS;
        if (job->out->is_reader_abandoned) return;
    }
    os_thread_join(thread);
}

static int supervise(burn_run *run, outputs *out) {
    os_catch_stop_requests();
    out->live.stream = !out->wants_json ? stdout : is_screen(stderr) ? stderr : NULL;
    burn_files_begin(&out->files, run);
    if (burn_supervise(run, observe, out)) return 0;
    burn_files_restore(&out->files);
    return complain(EXIT_USAGE, "%s", buffer_text(&run->failure));
}

static int burn(const burn_request *asked, const char *const *arguments) {
    outputs out = {.wants_json = asked->wants_json};
    burn_run run = {.settings = asked->settings, .start = os_seconds()};
    printing job = {.run = &run, .out = &out};
    int exit_status = burn_files_open(&out.files, asked, arguments);
    if (!exit_status) exit_status = supervise(&run, &out);
    if (!exit_status) {
        burn_files_conclude(&out.files, &run);
        buffer reason = {0};
        exit_status = burn_verdict_exit_status(burn_judge_run(&run, &reason));
        buffer_free(&reason);
        print_until_stopped(&job);
    }
    bool has_lost_output = !burn_files_close(&out.files) || out.is_reader_abandoned;
    if (!exit_status && has_lost_output) exit_status = EXIT_USAGE;
    if (out.is_reader_abandoned) _Exit(exit_status); /* exit would wait to flush */
    burn_run_free(&run);
    return exit_status;
}

int burn_command(int argc, char **argv) {
    burn_request asked;
    int exit_status = burn_parse_request(argc, argv, &asked);
    if (!exit_status && asked.wants_help)
        fputs(burn_usage, stdout);
    else if (!exit_status)
        exit_status = burn(&asked, (const char *const *)argv + 1);
    buffer_free(&asked.devices);
    return exit_status;
}

int burn_worker_command(int argc, char **argv) {
    burn_settings settings;
    bool is_finder = argc == 3 && !strcmp(argv[1], "find");
    if (!is_finder &&
        (argc != 4 || strcmp(argv[1], "run") != 0 || !burn_settings_decode(argv[3], &settings)))
        return complain(EXIT_USAGE, "burn-worker is for `anywarp burn` to start");
    FILE *channel = os_worker_begin();
    if (!channel) return complain(EXIT_NO_DEVICE, "burn-worker cannot write to its supervisor");
    if (is_finder) {
        burn_find_devices(channel, argv[2]);
    } else {
        os_catch_stop_requests();
        burn_run_device(channel, argv[2], &settings);
    }
    fclose(channel);
    return 0;
}
