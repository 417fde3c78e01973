#include "burn/command.h"

#include "base/os/os.h"
#include "burn/judge.h"
#include "burn/options.h"
#include "burn/output.h"
#include "burn/output/files.h"
#include "burn/output/live.h"
#include "burn/supervisor.h"
#include "cli.h"
#include "report/style.h"

#include <string.h>

typedef struct outputs {
    burn_live live;
    burn_files files;
} outputs;

static void observe(void *context, const burn_run *run) {
    outputs *self = context;
    burn_files_update(&self->files, run);
    burn_live_update(&self->live, run);
}

static int supervise_and_report(burn_run *run, outputs *out, bool wants_json) {
    os_catch_stop_requests();
    out->live.stream = !wants_json ? stdout : is_screen(stderr) ? stderr : NULL;
    burn_files_begin(&out->files, run);
    if (!burn_supervise(run, observe, out)) {
        burn_files_restore(&out->files);
        return complain(EXIT_USAGE, "%s", buffer_text(&run->failure));
    }
    burn_files_conclude(&out->files, run);
    burn_live_close(&out->live);
    /* With nothing tested there is an error to give, and nothing to tell people besides. */
    if (run->failure.size) complain(0, "%s", run->failure.bytes);

    json_t *report = burn_report(run);
    if (wants_json)
        print_json(json_incref(report));
    else if (run->device_count)
        burn_print_report(report);
    fflush(stdout); /* before any wait for a disk */
    json_decref(report);
    buffer reason = {0};
    burn_verdict verdict = burn_judge_run(run, &reason);
    buffer_free(&reason);
    return burn_verdict_exit_status(verdict);
}

static int burn(const burn_request *asked, const char *const *arguments) {
    outputs out = {0};
    burn_run run = {.settings = asked->settings, .start = os_seconds()};
    int exit_status = burn_files_open(&out.files, asked, arguments);
    if (!exit_status) exit_status = supervise_and_report(&run, &out, asked->wants_json);
    burn_files_close(&out.files);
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
