#include "gpu_burn/transcript.h"

#include "base/os/os.h"
#include "burn/judge.h"
#include "burn/protocol.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

/* gpu-burn counts products of two 8192 x 8192 matrices, and credits each with a little more than
 * its 2n^3 operations. Sites hold baselines in those units. */
static const double PRODUCT_FLOPS = 2.0 * 8192 * 8192 * 8192, CREDITED_FLOPS = 1100048498688.0;
static const double RECORD_SECONDS = 1, SUMMARY_PERCENT = 10;

static void close_line(gpu_burn_transcript *self) {
    if (self->is_line_open) fputc('\n', self->out);
    self->is_line_open = false;
}

/* Prints one whole line that quotes others, who must not set off a script that searches the log. */
PRINTF_LIKE(3) static void say(gpu_burn_transcript *self, FILE *stream, const char *format, ...) {
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (char *at = line; *at; at++) {
        if ((unsigned char)*at < ' ') *at = ' ';
        if (!strncmp(at, "done", 4) || !strncasecmp(at, "faulty", 6)) at[1] = '*';
    }
    close_line(self);
    fflush(self->out); /* scripts merge the two streams */
    fprintf(stream, "%s\n", line);
    fflush(stream);
}

static long number_of(const burn_record *gpu) {
    const char *colon = strchr(burn_record_id(gpu), ':');
    return colon ? strtol(colon + 1, NULL, 10) : 0;
}

static bool is_of_backend(const burn_record *gpu, aw_backend backend) {
    return !strcmp(burn_text_at(gpu->identity, "backend"), aw_backend_name(backend));
}

static bool has_loaded(const burn_record *gpu) { return !isnan(gpu->first_load_time); }

static bool has_died(const burn_record *gpu) {
    if (gpu->ending == BURN_FINISHED) return !burn_record_total(gpu).checked;
    return gpu->ending != BURN_RUNNING;
}

static size_t count_where(const burn_run *run, bool (*holds)(const burn_record *gpu)) {
    size_t count = 0;
    for (size_t i = 0; i < run->device_count; i++) count += holds(&run->devices[i]);
    return count;
}

static void name_gpus(gpu_burn_transcript *self, const burn_run *run) {
    if (is_of_backend(run->devices, AW_BACKEND_CUDA))
        say(self, self->err, "cuInit returned 0 (no error)");
    for (const burn_record *gpu = run->devices; gpu < run->devices + run->device_count; gpu++) {
        const char *name = burn_text_at(gpu->identity, "name");
        const char *uuid = burn_text_at(gpu->identity, "uuid");
        if (*name)
            say(self, self->out, "GPU %ld: %s (UUID: %s)", number_of(gpu), name,
                *uuid ? uuid : "none");
        if (gpu->injected)
            say(self, self->out, "Injecting a fault (%s) into device %ld",
                burn_fault_name(gpu->injected), number_of(gpu));
    }
}

static bool uses_tensor_cores(const burn_record *gpu, const char *format) {
    static const char *const with_fp64_units[] = {"sm_80",  "sm_90",  "sm_100",
                                                  "gfx90a", "gfx942", "gfx950"};
    if (!strcmp(format, "tf32")) return !is_of_backend(gpu, AW_BACKEND_CPU);
    for (size_t i = 0; !strcmp(format, "fp64") && i < COUNT_OF(with_fp64_units); i++)
        if (!strcmp(burn_text_at(gpu->identity, "arch"), with_fp64_units[i])) return true;
    return false;
}

static long long parameter(const burn_record *gpu, const char *name) {
    return json_integer_value(json_object_get(gpu->tests[0].parameters, name));
}

static void introduce(gpu_burn_transcript *self, const burn_record *gpu) {
    const char *format = burn_text_at(gpu->tests[0].announcement, "name");
    bool is_double = !strcmp(format, "fp64");
    bool has_cores = self->wants_tensor_cores && uses_tensor_cores(gpu, format);
    long long n = parameter(gpu, "n"), free_bytes = parameter(gpu, "free_bytes");
    long long total_bytes = json_integer_value(json_object_get(gpu->identity, "memory_bytes"));
    if (free_bytes)
        say(self, self->out,
            "Initialized device %ld with %lld MB of memory (%lld MB available, using %lld MB of "
            "it), using %s%s",
            number_of(gpu), total_bytes >> 20, free_bytes >> 20,
            MIN(parameter(gpu, "budget_bytes"), free_bytes) >> 20, is_double ? "DOUBLES" : "FLOATS",
            has_cores ? ", using Tensor Cores" : "");
    say(self, self->out, "Results are %lld bytes each, thus performing %lld iterations",
        n * n * (is_double ? 8 : 4), parameter(gpu, "result_buffers"));
    if (self->wants_tensor_cores && !has_cores)
        say(self, self->out, "Device %ld runs %s, and is not known to have matrix units for it",
            number_of(gpu), format);
}

static void explain(gpu_burn_transcript *self, FILE *stream, const char *label,
                    const burn_record *gpu) {
    buffer reason = {0};
    burn_judge_device(gpu, &reason);
    say(self, stream, "%s: device %ld: %s", label, number_of(gpu), buffer_text(&reason));
    buffer_free(&reason);
}

static void tell_news(gpu_burn_transcript *self, const burn_run *run) {
    for (size_t i = 0; i < run->device_count; i++) {
        const burn_record *gpu = &run->devices[i];
        gpu_burn_column *column = &self->columns[i];
        if (has_loaded(gpu) && !column->is_introduced) introduce(self, gpu);
        if (has_died(gpu) && !column->is_mourned)
            explain(self, self->err,
                    has_loaded(gpu) ? "Failure during compute" : "Couldn't init a GPU test", gpu);
        column->is_introduced = has_loaded(gpu);
        column->is_mourned = has_died(gpu);
    }
}

/* Scripts may read a count into an int. */
static int saturate(double count) { return (int)fmin(count, INT32_MAX); }

/* Since the last record; or of the whole run once it is over, as scripts take the last figure. */
static void print_work(FILE *out, const burn_record *gpu, gpu_burn_column *column) {
    burn_tally tally = burn_record_total(gpu);
    if (gpu->ending == BURN_FINISHED) column->flops = column->seconds = 0;
    double products = (tally.flops - column->flops) / PRODUCT_FLOPS, rate = 0;
    if (products > 0 && tally.seconds > column->seconds && !has_died(gpu)) {
        rate = products * CREDITED_FLOPS / (tally.seconds - column->seconds);
        column->flops = tally.flops;
        column->seconds = tally.seconds;
    }
    fprintf(out, "%d (%.0f Gflop/s) ", has_died(gpu) ? -1 : saturate(tally.flops / PRODUCT_FLOPS),
            rate / 1e9);
}

static void print_errors(FILE *out, const burn_record *gpu, gpu_burn_column *column) {
    uint64_t errors = burn_record_total(gpu).errors - column->summarised_errors;
    const char *warning = errors ? " (WARNING!)" : "";
    fprintf(out, "%d %s", saturate((double)errors), has_died(gpu) ? " (DIED!)" : warning);
}

static void print_temperature(FILE *out, const burn_record *gpu, gpu_burn_column *column UNUSED) {
    double degrees = gpu->latest[AW_SENSOR_TEMPERATURE];
    if (isnan(degrees))
        fputs("-- ", out);
    else
        fprintf(out, "%.0f C ", degrees);
}

static void print_summary(gpu_burn_transcript *self, const burn_run *run) {
    char date[64] = "";
    struct tm now;
    if (localtime_r(&(time_t){time(NULL)}, &now))
        strftime(date, sizeof date, "%a %b " OS_CHOOSE("%e", "%d") " %H:%M:%S %Z %Y", &now);
    close_line(self);
    fprintf(self->out, "\tSummary at:   %s\n\n", date);
    for (size_t i = 0; i < run->device_count; i++)
        self->columns[i].summarised_errors = burn_record_total(&run->devices[i]).errors;
}

static void print_record(gpu_burn_transcript *self, const burn_run *run, double percent) {
    static const struct {
        const char *label;
        void (*print)(FILE *out, const burn_record *gpu, gpu_burn_column *column);
    } fields[] = {{"proc'd", print_work}, {"errors", print_errors}, {"temps", print_temperature}};
    fprintf(self->out, "\r%.1f%%", percent);
    for (size_t field = 0; field < COUNT_OF(fields); field++) {
        fprintf(self->out, "  %s: ", fields[field].label);
        for (size_t i = 0; i < run->device_count; i++) {
            if (i) fputs("- ", self->out);
            fields[field].print(self->out, &run->devices[i], &self->columns[i]);
        }
    }
    self->is_line_open = true;
    self->record_time = run->seconds;
    if (percent > self->summary_percent + SUMMARY_PERCENT) {
        self->summary_percent = percent;
        print_summary(self, run);
    }
    fflush(self->out);
}

/* NaN until a GPU is loaded. */
static double load_start(const burn_run *run) {
    double start = NAN;
    for (size_t i = 0; i < run->device_count; i++)
        start = fmin(start, run->devices[i].first_load_time);
    return start;
}

/* 100.0% is what tells scripts that the run was completed. */
static double percent_so_far(const burn_run *run) {
    return fmin(100 * (run->seconds - load_start(run)) / run->settings.seconds, 99.9);
}

static bool is_running(const burn_record *gpu) { return gpu->ending == BURN_RUNNING; }

void gpu_burn_observe(void *transcript, const burn_run *run) {
    gpu_burn_transcript *self = transcript;
    if (!self->columns && run->device_count) {
        self->columns = calloc(run->device_count, sizeof *self->columns);
        if (self->columns) name_gpus(self, run);
    }
    if (!self->columns) return;
    tell_news(self, run);
    /* Waiting for a reader would leave the load unwatched. */
    if (count_where(run, is_running) && count_where(run, has_loaded) &&
        run->seconds >= fmax(self->record_time, load_start(run)) + RECORD_SECONDS &&
        !os_is_stalled(self->out))
        print_record(self, run, percent_so_far(run));
}

/* A degraded card gave right answers to the end, which is all that gpu-burn's OK ever meant. */
static bool is_ok(const burn_record *gpu) {
    burn_verdict verdict = burn_device_verdict(gpu);
    return verdict == BURN_PASS || (verdict == BURN_DEGRADED && !has_died(gpu));
}

static bool is_faulty(const burn_record *gpu) { return burn_device_verdict(gpu) == BURN_FAULTY; }

/* FAULTY sends hardware for repair, so it is not said of a GPU that merely went untested. */
static const char *verdict_word(const burn_record *gpu) {
    return is_ok(gpu) ? "OK" : is_faulty(gpu) ? "FAULTY" : "INCOMPLETE";
}

static void print_verdicts(gpu_burn_transcript *self, const burn_run *run) {
    for (const burn_record *gpu = run->devices; gpu < run->devices + run->device_count; gpu++)
        if (burn_device_verdict(gpu) != BURN_PASS && !has_died(gpu))
            explain(self, self->out, is_ok(gpu) ? "Warning" : "Error", gpu);
    close_line(self);
    fprintf(self->out, "done\n\nTested %zu GPUs:\n", run->device_count);
    for (size_t i = 0; i < run->device_count; i++)
        fprintf(self->out, "\tGPU %zu: %s\n", i, verdict_word(&run->devices[i]));
}

static int conclude(gpu_burn_transcript *self, const burn_run *run) {
    if (!run->device_count) {
        say(self, self->err, "Couldn't init CUDA: %s", buffer_text(&run->failure));
        say(self, self->err, "No CUDA devices");
        return GPU_BURN_EXIT_NO_GPU;
    }
    if (!self->columns) {
        say(self, self->err, "Out of memory");
        return GPU_BURN_EXIT_ALL_DIED;
    }
    if (run->failure.size) say(self, self->err, "Couldn't init a GPU test: %s", run->failure.bytes);

    bool has_survivor = count_where(run, has_died) < run->device_count;
    /* If no load began, the cause may well be the software, and nothing is known of the cards. */
    bool has_verdicts = count_where(run, has_loaded);
    if (has_verdicts) print_record(self, run, has_survivor ? 100 : percent_so_far(run));
    if (!has_survivor) say(self, self->err, "No clients are alive!  Aborting");
    if (has_verdicts) print_verdicts(self, run);

    if (!has_survivor) return GPU_BURN_EXIT_ALL_DIED;
    size_t faulty = count_where(run, is_faulty);
    if (faulty && !self->hides_faults_from_exit) return GPU_BURN_EXIT_FAULTY;
    /* After a failure, a GPU may have been missed. */
    bool is_complete = !run->failure.size && faulty + count_where(run, is_ok) == run->device_count;
    return is_complete ? 0 : GPU_BURN_EXIT_INCOMPLETE;
}

int gpu_burn_conclude(gpu_burn_transcript *transcript, const burn_run *run) {
    gpu_burn_observe(transcript, run);
    int exit_status = conclude(transcript, run);
    free(transcript->columns);
    transcript->columns = NULL;
    return exit_status;
}
