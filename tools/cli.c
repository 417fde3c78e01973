#include "cli.h"

#include "base/number.h"
#include "base/os/file_id.h"
#include "base/os/os.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

int complain(int exit_status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("anywarp: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return exit_status;
}

int next_option(int argc, char **argv, const struct option *options) {
    return next_option_of(argc, argv, ":h", options);
}

int next_option_of(int argc, char **argv, const char *letters, const struct option *options) {
    optopt = 0;
    int found = getopt_long(argc, argv, letters, options, NULL);
    if (found == ':') return complain('?', "%s needs a value", argv[optind - 1]);
    if (found != '?') return found;
    /* In the middle of "-xyz", the index has not moved on yet. */
    bool is_long =
        !optopt || (!strncmp(argv[optind - 1], "--", 2) && strchr(argv[optind - 1], '='));
    return complain('?', "%s has no option %s. `anywarp %s --help` lists them", argv[0],
                    is_long ? argv[optind - 1] : (char[]){'-', (char)optopt, '\0'}, argv[0]);
}

int read_whole(const char *option, int64_t least, int64_t most, int64_t *value) {
    if (parse_integer(optarg, strlen(optarg), value) && *value >= least && *value <= most) return 0;
    return complain(EXIT_USAGE,
                    "%s takes a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"", option,
                    least, most, optarg);
}

static bool would_replace(const char *path, FILE *stream) {
    os_file_id named, printed;
    return !os_file_is_stream(path) && os_file_identify(path, &named) &&
           os_stream_identify(stream, &printed) && os_is_same_file(named, printed);
}

int check_outputs(const char *const *paths, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *path = paths[i];
        if (!path) continue;
        int error = os_file_check_writable(path);
        if (error)
            return complain(EXIT_USAGE, "cannot write \"%s\": %s", path, os_error_text(error));
        if (would_replace(path, stdout) || would_replace(path, stderr))
            return complain(EXIT_USAGE, "\"%s\" is given for an output, but standard %s goes there",
                            path, would_replace(path, stdout) ? "output" : "error");
        for (size_t j = 0; j < i; j++)
            if (paths[j] && os_is_same_destination(path, paths[j]))
                return complain(EXIT_USAGE, "\"%s\" is given for two outputs", path);
    }
    return 0;
}

json_t *json_from_number(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *json_from_text(const char *text) {
    json_t *string = json_string(text);
    char *copy = string ? NULL : strdup(text);
    if (!copy) return string;
    for (char *byte = copy; *byte; byte++)
        if (*byte & 0x80) *byte = '?';
    string = json_string(copy);
    free(copy);
    return string;
}

void print_json(json_t *object) {
    json_dumpf(object, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    putchar('\n');
    json_decref(object);
}
