#include "burn/options.h"

#include <anywarp/anywarp.h>

#include "base/number.h"
#include "base/os/os.h"
#include "cli.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char burn_usage[] =
    "Usage: anywarp burn [DURATION] [OPTION]...\n"
    "Loads GPUs fully and checks every answer. A duration is 90, 90s, 15m or 2h; the default is\n"
    "60s.\n"
    "\n"
    "  --device LIST            all (every GPU, the default), cuda, hip:1, a UUID or a PCI\n"
    "                           address, with commas between. Only cpu and best may mean the CPU\n"
    "  --tests LIST             of matrix, memory, units and links; by default, all four\n"
    "  --memory SIZE            for the memory test: 90% of what is free (the default), 8G, 512M\n"
    "  --formats LIST           of fp64, fp32, tf32, fp16, bf16, fp8 and int8; by default, all\n"
    "                           that the device has\n"
    "  --seed N                 for the operands; by default, a new one each run\n"
    "  --hang-timeout DURATION  how long a loaded device may finish nothing; 15s by default\n"
    "  --inject KIND[@DEVICE]   cause a real fault: flip, nan, lost-write, common, hang, crash\n"
    "                           or slow\n"
    "  --load PERCENT           work for this part of the time, such as 60%\n"
    "  --pulse RATE             work in pulses, such as 2Hz, in step across GPUs. --load sets\n"
    "                           their duty, 50% by default. Pulses can trip a power supply\n"
    "  --min-tflops LIST        600 is a floor for the fastest format; fp32=45,bf16=600 for those\n"
    "  --max-temp CELSIUS       stop loading a GPU that gets this hot, and call it degraded\n"
    "  --expect-gpus N          call the run incomplete unless it has exactly N GPUs\n"
    "  --stop-on-error          end the whole run as soon as a device is faulty\n"
    "  --json                   print one JSON object\n"
    "  --report FILE            keep a record there as the run goes, for `anywarp report`\n"
    "  --prometheus FILE        the same as Prometheus metrics\n"
    "  --junit FILE             the same as JUnit XML\n"
    "\n"
    "Exit status: 0 pass, 1 faulty, 2 usage, 3 degraded, 4 incomplete or no GPU.\n";

static const double LONGEST_SECONDS = 10000 * 3600.0;
static const double PULSE_DUTY = 0.5;
static const int64_t LARGEST_SEED = 999999999999999; /* any JSON reader can hold 15 digits */

/* NaN unless the text starts with a plain decimal number. */
static double read_number(const char *text, const char **unit) {
    char *end;
    double number = strtod(text, &end);
    *unit = end;
    return end > text && end == text + strspn(text, "0123456789.") ? number : NAN;
}

/* Each of these gives 0, or complains and gives EXIT_USAGE. */

static int parse_duration(const char *text, double *seconds) {
    const char *unit;
    *seconds = read_number(text, &unit);
    if (!strcmp(unit, "m"))
        *seconds *= 60;
    else if (!strcmp(unit, "h"))
        *seconds *= 3600;
    else if (*unit && strcmp(unit, "s") != 0)
        *seconds = NAN;
    if (*seconds > 0 && *seconds <= LONGEST_SECONDS) return 0;
    return complain(EXIT_USAGE,
                    "\"%s\" is no duration: give one like 90, 90s, 15m or 2h, above 0 "
                    "and at most %gh",
                    text, LONGEST_SECONDS / 3600);
}

static bool spells(const char *text, size_t length, const char *name) {
    return length == strlen(name) && !strncasecmp(text, name, length);
}

static const char *format_name(int number) {
    const aw_format_info *info = aw_format_describe((aw_format)number);
    return info ? info->name : NULL;
}

static const char *kind_name(int number) { return burn_kind_name((burn_kind)number); }

static const char *fault_name(int number) {
    return burn_fault_name((burn_fault)(BURN_FAULT_FLIP + number));
}

static int parse_name(const char *text, size_t length, const char *noun,
                      const char *(*name_of)(int), int *number) {
    for (*number = 0; name_of(*number); ++*number)
        if (spells(text, length, name_of(*number))) return 0;
    return complain(EXIT_USAGE, "there is no %s \"%.*s\". `anywarp burn --help` lists them", noun,
                    (int)length, text);
}

/* Sets a bit for each name in the list. */
static int parse_names(const char *list, const char *noun, const char *(*name_of)(int), int *bits) {
    do {
        size_t length = strcspn(list, ",");
        int number;
        if (parse_name(list, length, noun, name_of, &number)) return EXIT_USAGE;
        *bits |= 1 << number;
        list += length;
    } while (*list++);
    return 0;
}

/* The unit may be left out. */
static int parse_amount(const char *option, const char *text, double least, double most,
                        const char *unit, double *amount) {
    const char *rest;
    *amount = read_number(text, &rest);
    if (*amount >= least && *amount <= most && (!*rest || !strcasecmp(rest, unit))) return 0;
    return complain(EXIT_USAGE, "%s takes from %g%s to %g%s, not \"%s\"", option, least, unit, most,
                    unit, text);
}

static int parse_load(const char *text, double *load) {
    double percent;
    if (parse_amount("--load", text, 1, 100, "%", &percent)) return EXIT_USAGE;
    *load = percent / 100;
    return 0;
}

static int parse_floors(const char *text, burn_settings *settings) {
    const char *at = text;
    do {
        double *least = &settings->min_tflops;
        size_t length = strcspn(at, "=,");
        if (at[length] == '=') {
            int format;
            if (parse_name(at, length, "format", format_name, &format)) return EXIT_USAGE;
            least = &settings->min_format_tflops[format];
            at += length + 1;
        }
        *least = read_number(at, &at);
        if (!(*least > 0) || (*at && *at != ','))
            return complain(EXIT_USAGE,
                            "--min-tflops takes rates above 0, like 600 or fp32=45,bf16=600, not "
                            "\"%s\"",
                            text);
    } while (*at++);
    return 0;
}

static int parse_memory(const char *text, burn_settings *settings) {
    const char *unit;
    double number = read_number(text, &unit);
    uint64_t bytes;
    bool is_size = parse_size(text, &bytes) && bytes >= 1 << 20 && bytes <= 1ull << 50;
    settings->memory_fraction = !strcmp(unit, "%") && number <= 100 ? number / 100 : 0;
    settings->memory_bytes = is_size ? (json_int_t)bytes : 0;
    if (settings->memory_fraction > 0 || settings->memory_bytes) return 0;
    return complain(EXIT_USAGE,
                    "--memory takes a part of what is free, like 90%%, or a size of 1M or more, "
                    "like 512M or 8G, not \"%s\"",
                    text);
}

static int parse_fault(const char *text, burn_settings *settings) {
    size_t length = strcspn(text, "@");
    settings->fault_device = text[length] ? text + length + 1 : NULL;
    int number;
    if (parse_name(text, length, "fault", fault_name, &number)) return EXIT_USAGE;
    settings->fault = (burn_fault)(BURN_FAULT_FLIP + number);
    return 0;
}

/* An option that could do nothing is refused, since its user would believe that it had. */
static int check_combination(const burn_settings *settings) {
    bool has_floor = settings->min_tflops > 0;
    for (int format = 0; format_name(format); format++) {
        if (settings->min_format_tflops[format] <= 0) continue;
        has_floor = true;
        if (settings->formats && !(settings->formats >> format & 1))
            return complain(EXIT_USAGE, "--min-tflops names %s, which --formats leaves out",
                            format_name(format));
    }
    if ((has_floor || settings->formats) && !burn_is_chosen(settings, BURN_MATRIX))
        return complain(EXIT_USAGE, "%s is for the matrix test, which --tests leaves out",
                        has_floor ? "--min-tflops" : "--formats");
    if (has_floor && burn_is_paced(settings))
        return complain(EXIT_USAGE, "--min-tflops needs the full load, without --load or --pulse");
    if (settings->pulse_hz > 0 && !burn_is_paced(settings))
        return complain(EXIT_USAGE, "--pulse needs a --load below 100%%, to rest between pulses");
    return 0;
}

static int check_devices(const char *list) {
    if (*list && *list != ',' && !strstr(list, ",,") && list[strlen(list) - 1] != ',') return 0;
    return complain(EXIT_USAGE, "the list of devices \"%s\" has an empty name", list);
}

static int parse_option(int option, burn_request *self) {
    int64_t whole = 0;
    int status;
    switch (option) {
    case 'd':
        buffer_print(&self->devices, "%s%s", self->devices.size ? "," : "", optarg);
        return check_devices(optarg);
    case 'f': return parse_names(optarg, "format", format_name, &self->settings.formats);
    case 'k': return parse_names(optarg, "test", kind_name, &self->settings.kinds);
    case 'm': return parse_memory(optarg, &self->settings);
    case 's':
        status = read_whole("--seed", 0, LARGEST_SEED, &whole);
        self->settings.seed = whole;
        return status;
    case 't': return parse_duration(optarg, &self->settings.hang_seconds);
    case 'i': return parse_fault(optarg, &self->settings);
    case 'l': return parse_load(optarg, &self->settings.load);
    case 'P': return parse_amount("--pulse", optarg, 0.1, 100, "Hz", &self->settings.pulse_hz);
    case 'F': return parse_floors(optarg, &self->settings);
    case 'T':
        return parse_amount("--max-temp", optarg, 1, 150, "C", &self->settings.max_temperature);
    case 'g':
        status = read_whole("--expect-gpus", 1, 9999, &whole);
        self->settings.expected_gpus = (int)whole;
        return status;
    case 'e': self->settings.stops_on_error = true; return 0;
    case 'r': self->report_path = optarg; return 0;
    case 'p': self->prometheus_path = optarg; return 0;
    case 'u': self->junit_path = optarg; return 0;
    case 'j': self->wants_json = true; return 0;
    case 'h': self->wants_help = true; return 0;
    default: return EXIT_USAGE;
    }
}

int burn_parse_request(int argc, char **argv, burn_request *self) {
    *self = (burn_request){.settings = burn_default_settings()};
    static const struct option options[] = {
        {"device", required_argument, NULL, 'd'},
        {"formats", required_argument, NULL, 'f'},
        {"tests", required_argument, NULL, 'k'},
        {"memory", required_argument, NULL, 'm'},
        {"seed", required_argument, NULL, 's'},
        {"hang-timeout", required_argument, NULL, 't'},
        {"inject", required_argument, NULL, 'i'},
        {"load", required_argument, NULL, 'l'},
        {"pulse", required_argument, NULL, 'P'},
        {"min-tflops", required_argument, NULL, 'F'},
        {"max-temp", required_argument, NULL, 'T'},
        {"expect-gpus", required_argument, NULL, 'g'},
        {"stop-on-error", no_argument, NULL, 'e'},
        {"json", no_argument, NULL, 'j'},
        {"report", required_argument, NULL, 'r'},
        {"prometheus", required_argument, NULL, 'p'},
        {"junit", required_argument, NULL, 'u'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    for (int option; (option = next_option(argc, argv, options)) != -1;)
        if (parse_option(option, self)) return EXIT_USAGE;
    if (optind + 1 < argc)
        return complain(EXIT_USAGE, "burn takes one duration, but \"%s\" follows \"%s\"",
                        argv[optind + 1], argv[optind]);
    if (optind < argc && parse_duration(argv[optind], &self->settings.seconds)) return EXIT_USAGE;
    if (self->settings.pulse_hz > 0 && self->settings.load <= 0) self->settings.load = PULSE_DUTY;
    if (check_combination(&self->settings)) return EXIT_USAGE;
    const char *devices =
        self->devices.size ? self->devices.bytes : os_environment("ANYWARP_DEVICE");
    if (devices) self->settings.devices = devices;
    return check_devices(self->settings.devices);
}
