/* anywarp solve: from the files to the report and the exit status. */
#include "base/os/os.h"
#include "base/status.h"
#include "cli.h"
#include "solve/options.h"
#include "solve/progress.h"
#include "solve/solution.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_CANNOT_FACTOR = 1, EXIT_INACCURATE = 3 };

typedef struct session {
    solve_options options;
    aw_device *device;
    aw_stream *stream;
    linear_system system;
    solve_result result;
    buffer warnings; /* a line each */
    double startup_ms, read_ms;
} session;

static double ms_since(double seconds) { return (os_seconds() - seconds) * 1e3; }

/* Anything worse may have no right digit. Only underflow gives such a backward error. */
static bool is_accurate(const solve_result *result) {
    return !result->is_unconverged && result->error < 0.1 && result->backward_error < 0.01;
}

static aw_status work(session *self) {
    const solve_options *options = &self->options;
    progress_set("opening the device");
    double began = os_seconds();
    TRY(aw_device_open(options->device, &self->device));
    TRY(aw_stream_create(self->device, NULL, &self->stream));
    self->startup_ms = ms_since(began);

    began = os_seconds();
    TRY(system_read(options->a_path, options->b_path, (aw_matrix_kind)options->settings.kind,
                    &self->system, &self->warnings));
    self->read_ms = ms_since(began);

    progress_set("compiling or loading the kernels");
    began = os_seconds();
    TRY(solve_start_up(self->stream, &options->settings));
    self->startup_ms += ms_since(began);

    TRY(solve_run(self->stream, &self->system, &options->settings, &self->result));
    if (!is_accurate(&self->result)) return AW_OK;
    if (self->result.summary.flags & AW_INERTIA_UNCERTAIN)
        buffer_print(&self->warnings,
                     "the inertia rests on %" PRId64
                     " replaced pivots, and may not be that of %s\n",
                     self->result.summary.replaced_pivots, self->system.name);
    bool is_float = options->settings.precision == AW_PRECISION_FLOAT;
    if (self->result.error > (is_float ? 1e-3 : 1e-6))
        buffer_print(&self->warnings,
                     "%s is close to singular in %s, so the solution has few right digits: its "
                     "error is about %.0e of its largest element\n",
                     self->system.name,
                     options->settings.precision == AW_PRECISION_DOUBLE ? "double" : "float",
                     self->result.error);
    return options->x_path ? solution_write(options->x_path, &self->system, self->result.x) : AW_OK;
}

static json_t *steps_as_json(const solve_result *result) {
    json_t *steps = json_object();
    for (int64_t i = 0; i < result->info.step_count; i++)
        json_object_set_new(steps, result->steps[i].name,
                            json_real(1e3 * result->steps[i].seconds));
    return steps;
}

static json_t *inertia_as_json(const solve_result *result) {
    json_int_t positive = result->summary.positive, negative = result->summary.negative;
    return json_pack("{sI sI sI}", "positive", positive, "negative", negative, "zero",
                     result->info.rows - positive - negative);
}

static int64_t listed_entries(const session *self) {
    return self->result.info.value_count - self->system.a.added_zeros;
}

static void print_as_json(const session *self) {
    const solve_settings *settings = &self->options.settings;
    const solve_result *result = &self->result;
    const aw_cholesky_info *info = &result->info;
    const aw_device_info *device = aw_device_describe(self->device);
    const struct {
        const char *name;
        json_t *value;
    } fields[] = {
        {"version", json_string(aw_version())},
        {"file", json_from_text(self->options.a_path)},
        {"device", json_string(device->id)},
        {"name", json_from_text(device->name)},
        {"kind", json_string(solve_kind_names[settings->kind])},
        {"precision", json_string(solve_precision_names[settings->precision])},
        {"batch", json_integer(settings->batch)},
        {"repeat", json_integer(settings->repeat)},
        {"n", json_integer(info->rows)},
        {"right_sides", json_integer(self->system.sides)},
        {"nnz_a", json_integer(listed_entries(self))},
        {"nnz_l", json_integer(info->nonzeros)},
        {"flops", json_from_number(info->flops)},
        {"ordering", json_string(solve_ordering_names[info->ordering])},
        {"fronts", json_integer(info->fronts)},
        {"levels", json_integer(info->levels)},
        {"device_bytes", json_integer((json_int_t)info->device_bytes)},
        {"logdet", json_from_number(result->summary.log_determinant)},
        {"determinant_sign", json_integer(result->summary.determinant_sign)},
        {"inertia", inertia_as_json(result)},
        {"inertia_is_certain", json_boolean(!(result->summary.flags & AW_INERTIA_UNCERTAIN))},
        {"replaced_pivots", json_integer(result->summary.replaced_pivots)},
        {"smallest_pivot", json_from_number(result->smallest_pivot)},
        {"residual", json_from_number(result->residual)},
        {"backward_error", json_from_number(result->backward_error)},
        {"error", json_from_number(result->error)},
        {"refinements", json_integer(result->refinements)},
        {"converged", json_boolean(is_accurate(result))},
        {"analysis_steps", steps_as_json(result)},
        {"ms", json_pack("{sf sf sf sf sf}", "read", self->read_ms, "startup", self->startup_ms,
                         "analysis", result->analysis_ms, "factor", result->factor_ms, "solve",
                         result->solve_ms)},
    };
    json_t *report = json_object();
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        json_object_set_new(report, fields[i].name, fields[i].value);
    print_json(report);
}

static void print_as_text(const session *self, FILE *to) {
    const solve_settings *settings = &self->options.settings;
    const solve_result *result = &self->result;
    const aw_cholesky_info *info = &result->info;
    const aw_device_info *device = aw_device_describe(self->device);
    fprintf(to, "device    %s: %s\n", device->id, device->name);
    fprintf(to, "matrix    %" PRId64 " rows, %" PRId64 " entries in a triangle, %s precision",
            info->rows, listed_entries(self), solve_precision_names[settings->precision]);
    if (self->system.sides > 1) fprintf(to, ", %d right-hand sides", self->system.sides);
    if (settings->batch > 1) fprintf(to, ", a batch of %" PRId64, settings->batch);
    fprintf(to, "\nfactor    %" PRId64 " entries, %.3g flops, %.1f MiB, ordering %s\n",
            info->nonzeros, info->flops, (double)info->device_bytes / (1 << 20),
            solve_ordering_names[info->ordering]);
    if (settings->kind == AW_MATRIX_SYMMETRIC)
        fprintf(
            to,
            "inertia   %" PRId64 " positive, %" PRId64 " negative; %" PRId64 " pivots replaced\n",
            result->summary.positive, result->summary.negative, result->summary.replaced_pivots);
    fprintf(to, "logdet    %.15g\nresidual  %.2e", result->summary.log_determinant,
            result->residual);
    if (solve_refines(settings))
        fprintf(to, " at step %" PRId64 " of refinement", result->refinements);
    fprintf(to, "\nerror     backward %.2e, forward about %.0e", result->backward_error,
            result->error);
    fprintf(to, "\nms        read %.1f, start-up %.1f, analysis %.2f, factor %.3f, solve %.3f\n",
            self->read_ms, self->startup_ms, result->analysis_ms, result->factor_ms,
            result->solve_ms);
    for (int64_t i = 0; i < info->step_count; i++)
        fprintf(to, "%s%s %.2f", i ? ", " : "analysis  ", result->steps[i].name,
                1e3 * result->steps[i].seconds);
    fputc('\n', to);
}

static int report(const session *self) {
    for (const char *line = buffer_text(&self->warnings); *line; line = strchr(line, '\n') + 1)
        complain(0, "warning: %.*s", (int)strcspn(line, "\n"), line);
    if (self->options.wants_json)
        print_as_json(self);
    else
        print_as_text(self, is_standard_stream(self->options.x_path) ? stderr : stdout);
    const solve_result *result = &self->result;
    if (is_accurate(result)) return 0;
    const char *unwritten = self->options.x_path ? ", and nothing was written" : "";
    if (result->is_unconverged)
        return complain(
            EXIT_INACCURATE, "refinement did not converge: the backward error is still %.1e%s%s",
            result->backward_error, unwritten,
            self->options.settings.precision == AW_PRECISION_DOUBLE ? ""
                                                                    : ". Use --precision double");
    bool is_float = self->options.settings.precision == AW_PRECISION_FLOAT;
    return complain(EXIT_INACCURATE, "the solution has no right digits, because %s in %s%s%s",
                    result->backward_error < 0.01 ? "the system is too ill-conditioned"
                                                  : "it or the input underflows",
                    is_float ? "float" : "double", unwritten,
                    is_float ? ". Use --precision double" : "");
}

static int exit_status_of(aw_status status) {
    switch (status) {
    case AW_ERROR_NOT_POSITIVE_DEFINITE:
    case AW_ERROR_SINGULAR: return EXIT_CANNOT_FACTOR;
    case AW_ERROR_INVALID_ARGUMENT: return EXIT_USAGE;
    case AW_ERROR_NOT_CONVERGED: return EXIT_INACCURATE;
    default: return EXIT_NO_DEVICE;
    }
}

int solve_command(int argc, char **argv) {
    session self = {0};
    int exit_status = solve_read_options(argc, argv, &self.options);
    if (exit_status) return exit_status;
    if (self.options.wants_help) {
        solve_print_usage();
        return 0;
    }
    if (solution_check_path(&self.options)) return EXIT_USAGE;

    progress_begin();
    aw_status status = work(&self);
    progress_end();
    exit_status =
        status == AW_OK ? report(&self) : complain(exit_status_of(status), "%s", aw_last_error());

    free(self.result.x);
    buffer_free(&self.warnings);
    system_free(&self.system);
    aw_stream_destroy(self.stream);
    aw_device_close(self.device);
    return exit_status;
}
