/* anywarp report */
#include "base/os/os.h"
#include "cli.h"
#include "report/forms.h"
#include "report/inputs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: anywarp report FILE... [OPTION]...\n"
    "Merges the records that `anywarp burn --report FILE` wrote, and flags each device that is\n"
    "over 10% slower than the median of its model. A folder stands for each *.json under it.\n"
    "\n"
    "  --json             print one JSON object\n"
    "  --html OUT         write one page, with a ranked table and plots\n"
    "  --prometheus OUT   write Prometheus metrics\n"
    "  --junit OUT        write JUnit XML\n"
    "\n"
    "Exit status: 0 pass, 1 faulty, 2 usage, 3 degraded, 4 incomplete or a damaged record.\n";

enum { HTML, PROMETHEUS, JUNIT, OUTPUT_COUNT };

/* In `--html *.json`, the first record is no input but has been taken for the output. */
static bool is_record(const char *path) {
    if (os_file_is_stream(path)) return false;
    char *bytes;
    size_t size;
    if (os_file_read(path, (size_t)RECORD_MAX_MIB << 20, &bytes, &size) != 0) return false;
    bool names_format = strstr(bytes, "\"" RECORD_FORMAT "\"");
    free(bytes);
    return names_format;
}

static int check_outputs_and_inputs(const char *const *outputs, const inputs *files) {
    for (size_t i = 0; i < OUTPUT_COUNT; i++)
        if (outputs[i] && (inputs_include(files, outputs[i]) || is_record(outputs[i])))
            return complain(EXIT_USAGE, "the output \"%s\" would overwrite a record", outputs[i]);
    return check_outputs(outputs, OUTPUT_COUNT);
}

/* To standard output, if `path` is NULL. */
static bool write_form(const fleet *merged, fleet_form *form, const char *path) {
    buffer out = {0};
    form(merged, &out);
    int error = out.failed ? ENOMEM : 0;
    if (!error && path) error = os_file_replace(path, out.bytes, out.size, false);
    if (!error && !path) fwrite(out.bytes, 1, out.size, stdout);
    buffer_free(&out);
    if (error) complain(0, "cannot write \"%s\": %s", path ? path : "-", os_error_text(error));
    return !error;
}

static int write_all(const fleet *merged, const char *const *outputs, bool wants_json) {
    static fleet_form *const forms[] = {
        [HTML] = fleet_as_html, [PROMETHEUS] = fleet_as_prometheus, [JUNIT] = fleet_as_junit};
    bool is_written = true;
    for (size_t i = 0; i < OUTPUT_COUNT; i++)
        if (outputs[i]) is_written &= write_form(merged, forms[i], outputs[i]);
    is_written &= write_form(merged, wants_json ? fleet_as_json : fleet_as_text, NULL);
    int exit_status = burn_verdict_exit_status(merged->verdict);
    return exit_status || is_written ? exit_status : EXIT_USAGE;
}

int report_command(int argc, char **argv) {
    static const struct option options[] = {
        {"html", required_argument, NULL, 'w'},  {"prometheus", required_argument, NULL, 'p'},
        {"junit", required_argument, NULL, 'u'}, {"json", no_argument, NULL, 'j'},
        {"help", no_argument, NULL, 'h'},        {0},
    };
    const char *outputs[OUTPUT_COUNT] = {0};
    bool wants_json = false;
    for (int option; (option = next_option(argc, argv, options)) != -1;) switch (option) {
        case 'w': outputs[HTML] = optarg; break;
        case 'p': outputs[PROMETHEUS] = optarg; break;
        case 'u': outputs[JUNIT] = optarg; break;
        case 'j': wants_json = true; break;
        case 'h': fputs(usage, stdout); return 0;
        default: return EXIT_USAGE;
        }
    if (optind == argc)
        return complain(EXIT_USAGE, "report needs a record from `anywarp burn --report FILE`, or "
                                    "a folder of them");
    inputs files = {0};
    fleet merged = {0};
    for (int i = optind; i < argc; i++) inputs_add(&files, argv[i]);
    int exit_status = check_outputs_and_inputs(outputs, &files);
    if (!exit_status)
        exit_status = inputs_read(&files, &merged) && fleet_judge(&merged, true)
                          ? write_all(&merged, outputs, wants_json)
                          : complain(burn_verdict_exit_status(BURN_INCOMPLETE), "out of memory");
    fleet_free(&merged);
    inputs_free(&files);
    return exit_status;
}
