#include "gpu_burn/arguments.h"

#include <anywarp/anywarp.h>

#include "base/number.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char gpu_burn_usage[] =
    "GPU Burn\n"
    "Usage: gpu-burn [OPTIONS] [TIME]\n"
    "\n"
    "Loads every GPU for TIME seconds, 10 by default, and checks each answer.\n"
    "\n"
    "-m X\tSpread the results over X MiB of each GPU's memory\n"
    "-m N%\tThe same, over N% of what is free; 90% by default\n"
    "-d\tMultiply in FP64 instead of FP32\n"
    "-tc\tMultiply in TF32, on a GPU that has it\n"
    "-l\tList the GPUs\n"
    "-i N\tBurn only GPU N\n"
    "-c FILE\tIgnored, since the checks are built in\n"
    "-stts T\tGive up on a hung GPU within T seconds, for a T of 8 or more\n"
    "-h\tPrint this\n"
    "--inject KIND[@DEVICE]\n"
    "\tCause a real fault, as in `anywarp burn`\n"
    "\n"
    "This is anywarp's replacement for gpu-burn. `anywarp burn` tests more.\n";

enum { DEFAULT_SECONDS = 10, SECONDS_TO_KILL = 3, LEAST_HANG_SECONDS = 5 };

/* Digits, and then `suffix`. */
static bool read_count(const char *text, const char *suffix, long *count) {
    size_t digits = strspn(text, "0123456789");
    int64_t whole = 0;
    bool is_count = parse_integer(text, digits, &whole) && whole <= INT_MAX;
    *count = (long)whole;
    return is_count && !strcmp(text + digits, suffix);
}

static bool take_memory(const char *value, gpu_burn_request *self) {
    long count;
    bool is_share = read_count(value, "%", &count);
    if (!is_share && !read_count(value, "", &count)) return false;
    self->settings.memory_fraction = is_share ? fmin((double)count / 100, 1) : 0;
    self->settings.memory_bytes = is_share ? 0 : (json_int_t)count << 20;
    return count > 0;
}

static bool take_gpu(const char *value, gpu_burn_request *self) {
    char *end;
    self->gpu = strtol(value, &end, 0);
    return end != value && !*end && self->gpu <= INT_MAX;
}

static bool take_kernel(const char *value UNUSED, gpu_burn_request *self UNUSED) { return true; }

/* Only a hung worker keeps the run waiting. The floor keeps a busy host from looking like one. */
static bool take_patience(const char *value, gpu_burn_request *self) {
    long seconds;
    if (!read_count(value, "", &seconds)) return false;
    self->settings.hang_seconds = fmin(burn_default_settings().hang_seconds,
                                       (double)MAX(seconds - SECONDS_TO_KILL, LEAST_HANG_SECONDS));
    return true;
}

static bool take_fault(const char *value, gpu_burn_request *self) {
    size_t length = strcspn(value, "@");
    self->settings.fault_device = value[length] ? value + length + 1 : NULL;
    const char *name;
    for (burn_fault fault = BURN_FAULT_FLIP; (name = burn_fault_name(fault)); fault++)
        if (strlen(name) == length && !strncmp(name, value, length)) {
            self->settings.fault = fault;
            return true;
        }
    return false;
}

static const struct valued_option {
    const char *name;
    bool may_be_joined; /* as in -m50% */
    bool (*take)(const char *value, gpu_burn_request *self);
    const char *wanted;
} valued_options[] = {
    {"-m", true, take_memory, "a whole number of MiB or a whole percentage, above 0"},
    {"-i", true, take_gpu, "the number of one GPU"},
    {"-c", false, take_kernel, "a file"},
    {"-stts", false, take_patience, "a whole number of seconds"},
    {"--inject", false, take_fault, "a fault that `anywarp burn --help` lists"},
};

static const struct valued_option *find_valued_option(const char *word) {
    for (size_t i = 0; i < COUNT_OF(valued_options); i++) {
        const struct valued_option *option = &valued_options[i];
        size_t length = strlen(option->name);
        if (!strncmp(word, option->name, length) && (option->may_be_joined || !word[length]))
            return option;
    }
    return NULL;
}

/* The long spellings work in gpu-burn by accident, and so scripts use them. */
static bool take_switch(const char *word, gpu_burn_request *self) {
    if (!strcmp(word, "-h") || !strcmp(word, "--help"))
        self->action = GPU_BURN_HELP;
    else if (!strcmp(word, "-l") || !strcmp(word, "--list"))
        self->action = GPU_BURN_LIST;
    else if (!strcmp(word, "-d") || !strcmp(word, "--doubles"))
        self->wants_doubles = true;
    else if (!strcmp(word, "-tc") || !strcmp(word, "--tc"))
        self->wants_tensor_cores = true;
    else
        return false;
    return true;
}

static bool take_time(const char *word, gpu_burn_request *self) {
    long seconds;
    if (self->has_time || !(read_count(word, "", &seconds) || read_count(word, "s", &seconds)))
        return false;
    self->settings.seconds = (double)seconds;
    return self->has_time = true;
}

static bool refuse(buffer *error, const char *word, const char *problem, const char *detail) {
    buffer_print(error, "Syntax error near %s\n%s%s", word, problem, detail);
    return false;
}

bool gpu_burn_parse(const char *const *words, gpu_burn_request *request, buffer *error) {
    *request = (gpu_burn_request){.settings = burn_default_settings(), .gpu = -1};
    request->settings.seconds = DEFAULT_SECONDS;
    request->settings.kinds = 1 << BURN_MATRIX;
    request->settings.spreads_results = true;

    for (const char *word; request->action == GPU_BURN_RUN && (word = *words++);) {
        const struct valued_option *option = find_valued_option(word);
        if (option) {
            const char *joined = word + strlen(option->name), *value = *joined ? joined : *words++;
            if (!value || !option->take(value, request))
                return refuse(error, option->name, "It takes ", option->wanted);
        } else if (*word == '-') {
            if (!take_switch(word, request))
                return refuse(error, word, "There is no such option; -h lists them", "");
        } else if (!take_time(word, request)) {
            return refuse(error, word, "TIME is one whole number of seconds", "");
        }
    }
    aw_format format = request->wants_tensor_cores ? AW_FORMAT_TF32 : AW_FORMAT_FP32;
    request->settings.formats = 1 << (request->wants_doubles ? AW_FORMAT_FP64 : format);
    return true;
}
