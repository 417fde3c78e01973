#include "cc/build.h"

#include "cc/diagnostics.h"
#include "cli.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static sigset_t awaited, mask_before;
static int ending_signal;

const char *build_text(build *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    if (vasprintf(&text, format, arguments) < 0) {
        self->texts.failed = true;
    } else {
        ADD(&self->texts, text);
        free(text);
    }
    va_end(arguments);
    return self->texts.failed ? "" : self->texts.items[self->texts.count - 1];
}

const char *build_file(build *self, const char *source, const char *suffix) {
    const request *asked = self->asked;
    const char *kept = asked->keep_folder ? asked->keep_folder : ".", *name = os_path_name(source);
    return build_text(self, "%s/%.*s.%zu.%s", asked->keeps_files ? kept : self->scratch,
                      MIN(stem_length(name), 100), name, self->file_count, suffix);
}

bool build_begin(build *self) {
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigemptyset(&awaited);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction action;
        if (!sigaction(endings[i], NULL, &action) && action.sa_handler != SIG_IGN)
            sigaddset(&awaited, endings[i]);
    }
    signal(SIGCHLD, SIG_DFL);
    sigaddset(&awaited, SIGCHLD);
    sigprocmask(SIG_BLOCK, &awaited, &mask_before);

    int error = os_directory_create_temporary(self->scratch);
    if (!error) return true;
    complain(0, "cannot make, in TMPDIR, %s: %s", self->scratch, os_error_text(error));
    *self->scratch = '\0';
    return false;
}

void build_end(build *self) {
    if (*self->scratch) os_directory_remove(self->scratch);
    if (ending_signal) raise(ending_signal);
    sigprocmask(SIG_SETMASK, &mask_before, NULL);
}

static void print_command(const strings *command) {
    for (size_t i = 0; i < command->count; i++) {
        const char *word = command->items[i];
        bool is_plain = *word && !strpbrk(word, " \t\n\"'\\$&|;<>()*?[]#~`!{}");
        fputs(i ? " " : "+ ", stderr);
        if (!is_plain) fputc('\'', stderr);
        for (; *word; word++) fputs(*word == '\'' ? "'\\''" : (char[]){*word, '\0'}, stderr);
        if (!is_plain) fputc('\'', stderr);
    }
    fputc('\n', stderr);
}

typedef struct job {
    pid_t process; /* 0 unless it is running */
    int error;
    os_exit exit;
    const char *log; /* NULL if it prints for itself */
} job;

/* Its own temporary files go to the scratch folder. CPATH is among the header flags already. */
static int start(const build *self, const strings *command, job *started) {
    strings variables = {0};
    strings_add(&variables, "TMPDIR=%s", self->scratch);
    for (char **each = environ; *each; each++)
        if (!is_among(*each, strcspn(*each, "="), "TMPDIR CPATH")) ADD(&variables, *each);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &mask_before);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (started->log)
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, started->log,
                                         O_WRONLY | O_CREAT | O_TRUNC, 0600);
    int error = variables.failed || command->failed || self->texts.failed
                    ? ENOMEM
                    : posix_spawnp(&started->process, command->items[0], &actions, &attributes,
                                   command->items, variables.items);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    strings_free(&variables);
    if (error) started->process = 0;
    return error;
}

/* Waits until at most `allowed` of the jobs are running. A signal to stop is passed on to them. */
static void wait_for(job *jobs, size_t count, size_t allowed) {
    for (;;) {
        size_t running = 0;
        for (job *each = jobs; each < jobs + count; each++) {
            os_worker child = {.process = each->process};
            if (each->process && os_worker_has_ended(&child, &each->exit)) each->process = 0;
            running += each->process != 0;
        }
        if (running <= allowed) return;
        int number = sigwaitinfo(&awaited, NULL);
        if (number < 0 || number == SIGCHLD) continue;
        ending_signal = number;
        for (size_t i = 0; i < count; i++)
            if (jobs[i].process) kill(jobs[i].process, SIGTERM);
    }
}

static void merge_logs(const job *jobs, size_t count, buffer *merged) {
    strings seen = {0};
    for (size_t i = 0; i < count; i++) {
        char *log;
        size_t size;
        if (!jobs[i].log || jobs[i].error || !build_read(jobs[i].log, &log, &size)) continue;
        diagnostics_merge(log, &seen, merged);
        free(log);
    }
    strings_free(&seen);
}

static bool has_succeeded(const job *ended, const strings *command) {
    const char *program = command->count ? command->items[0] : "a tool";
    if (ended->error) return complain(0, "cannot run %s: %s", program, os_error_text(ended->error));
    if (!ended->exit.signal) return ended->exit.code == 0;
    char cause[128];
    os_describe_exit(ended->exit, cause, sizeof cause);
    return complain(0, "%s ended with %s", program, cause);
}

static bool run_jobs(build *self, const strings *commands, job *jobs, size_t count, buffer *log) {
    size_t at_once = (size_t)MAX(os_cpu_count(), 2);
    for (size_t i = 0; i < count && !ending_signal; i++) {
        if (self->asked->is_verbose || self->asked->is_dry_run) print_command(&commands[i]);
        if (self->asked->is_dry_run) continue;
        if (log) jobs[i].log = build_text(self, "%s/%zu.log", self->scratch, i);
        jobs[i].error = start(self, &commands[i], &jobs[i]);
        wait_for(jobs, count, at_once - 1);
    }
    wait_for(jobs, count, 0);
    if (ending_signal) return false;
    merge_logs(jobs, count, log);
    for (size_t i = 0; i < count; i++)
        if (!has_succeeded(&jobs[i], &commands[i])) return false;
    return true;
}

bool build_try(build *self, const strings *commands, size_t count, buffer *log) {
    job *jobs = calloc(count, sizeof *jobs);
    bool is_done = jobs ? run_jobs(self, commands, jobs, count, log) : complain(0, "out of memory");
    free(jobs);
    return is_done;
}

bool build_run(build *self, strings *commands, size_t count) {
    buffer log = {0};
    bool is_done = build_try(self, commands, count, count > 1 ? &log : NULL);
    fputs(buffer_text(&log), stderr);
    buffer_free(&log);
    for (size_t i = 0; i < count; i++) strings_free(&commands[i]);
    return is_done;
}

bool build_read(const char *path, char **bytes, size_t *size) {
    int error = os_file_read(path, SIZE_MAX / 2, bytes, size);
    return !error || complain(0, "cannot read \"%s\": %s", path, os_error_text(error));
}

static bool check_written(int error, const char *output) {
    return !error || complain(0, "cannot write \"%s\": %s", output, os_error_text(error));
}

bool build_write(const build *self, const char *output, const buffer *bytes) {
    if (self->asked->is_dry_run) return true;
    if (bytes->failed) return check_written(ENOMEM, output);
    if (strcmp(output, "-") != 0)
        return check_written(os_file_replace(output, buffer_text(bytes), bytes->size, false),
                             output);
    fwrite(buffer_text(bytes), 1, bytes->size, stdout);
    return fflush(stdout) == 0 || check_written(errno, "standard output");
}

bool build_deliver(const build *self, const char *file, const char *output) {
    if (self->asked->is_dry_run) return true;
    buffer bytes = {0};
    struct stat made;
    if (!build_read(file, &bytes.bytes, &bytes.size)) return false;
    bool is_program = !stat(file, &made) && made.st_mode & S_IXUSR && strcmp(output, "-") != 0 &&
                      !os_file_is_stream(output);
    /* As a linker does. The old program may be running, or have other names. */
    if (is_program) unlink(output);
    bool is_done = build_write(self, output, &bytes);
    free(bytes.bytes);
    return is_done &&
           (!is_program || check_written(chmod(output, made.st_mode) ? errno : 0, output));
}
