#include "program.h"

#include "output.h"

#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

enum { DEFAULT_ITERATIONS = 100 };

static const char *program_name;

static void __attribute__((format(printf, 2, 0)))
say(const char *kind, const char *format, va_list values) {
    fflush(stdout);
    fprintf(stderr, "%s: %s", program_name, kind);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
}

void quit(int exit_status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    say("", format, values);
    va_end(values);
    exit(exit_status);
}

void warning(const char *format, ...) {
    va_list values;
    va_start(values, format);
    say("warning: ", format, values);
    va_end(values);
}

void check(aw_status status) {
    if (status != AW_OK) quit(EXIT_FAILURE, "%s", aw_last_error());
}

void *reallocate(void *items, int64_t count, size_t size) {
    items = realloc(items, count ? (size_t)count * size : 1);
    if (!items) quit(EXIT_FAILURE, "out of memory");
    return items;
}

void *allocate(int64_t count, size_t size) {
    return memset(reallocate(NULL, count, size), 0, (size_t)count * size);
}

static double uniform(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (double)((state >> 11) + 1) * 0x1p-53;
}

double noise(double deviation) {
    double radius = sqrt(-2 * log(uniform()));
    return deviation * radius * cos(2 * M_PI * uniform());
}

static _Noreturn void help(const char *usage, double default_damping) {
    printf("%s"
           "  --device ID     cuda:0, hip, cpu, ...; by default $ANYWARP_DEVICE, or else the best\n"
           "  --iterations N  the most steps to try (%d)\n"
           "  --damping X     the first step's, as a fraction of the Hessian's diagonal (%g)\n"
           "  --loss NAME     squared (the default); or huber or cauchy, which resist outliers\n"
           "  --loss-scale X  the length of residual at which those two start to give way (1)\n"
           "  -h, --help\n\n"
           "The exit status is 2 for bad options or input, and 1 for any other failure.\n",
           usage, DEFAULT_ITERATIONS, default_damping);
    exit(EXIT_SUCCESS);
}

static int parse_count(const char *option, const char *text) {
    char *end;
    long long count = strtoll(text, &end, 10);
    if (end == text || *end || count < 0 || count > INT_MAX)
        quit(EXIT_BAD_INPUT, "%s takes a whole number from 0 to %d, not '%s'", option, INT_MAX,
             text);
    return (int)count;
}

static double parse_positive(const char *option, const char *text, double most) {
    char *end;
    double number = strtod(text, &end);
    if (*end || !(number >= 1e-30 && number <= most))
        quit(EXIT_BAD_INPUT, "%s takes a number from 1e-30 to %g, not '%s'", option, most, text);
    return number;
}

static loss_kind parse_loss(const char *text) {
    if (!strcmp(text, "squared")) return LOSS_SQUARED;
    if (!strcmp(text, "huber")) return LOSS_HUBER;
    if (!strcmp(text, "cauchy")) return LOSS_CAUCHY;
    quit(EXIT_BAD_INPUT, "--loss takes squared, huber or cauchy, not '%s'", text);
}

arguments parse_arguments(int argc, char **argv, const char *usage, double default_damping) {
    static const struct option options[] = {
        {"help", no_argument, NULL, 'h'},
        {"output", required_argument, NULL, 'o'},
        {"device", required_argument, NULL, 'd'},
        {"iterations", required_argument, NULL, 'i'},
        {"damping", required_argument, NULL, 'm'},
        {"loss", required_argument, NULL, 'l'},
        {"loss-scale", required_argument, NULL, 's'},
        {"pcg", no_argument, NULL, 'p'},
        {0},
    };
    program_name = argv[0];
    arguments given = {.how = {.iterations = DEFAULT_ITERATIONS,
                               .damping = default_damping,
                               .loss = {LOSS_SQUARED, 1}}};
    for (int option; (option = getopt_long(argc, argv, "ho:", options, NULL)) != -1;) {
        switch (option) {
        case 'h': help(usage, default_damping);
        case 'o': given.output = optarg; break;
        case 'd': given.how.device = optarg; break;
        case 'i': given.how.iterations = parse_count("--iterations", optarg); break;
        case 'm': given.how.damping = parse_positive("--damping", optarg, 1); break;
        case 'l': given.how.loss.kind = parse_loss(optarg); break;
        case 's': given.how.loss.scale = parse_positive("--loss-scale", optarg, 1e30); break;
        case 'p': given.how.pcg = true; break;
        default: quit(EXIT_BAD_INPUT, "--help lists the options");
        }
    }
    if (argc - optind > 1) quit(EXIT_BAD_INPUT, "give one file, not %d", argc - optind);
    given.input = argv[optind];
    if (given.output) check_output(given.output, given.input);
    return given;
}
