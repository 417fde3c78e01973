#include "solve/options.h"

#include "base/number.h"
#include "cli.h"

#include <string.h>
#include <strings.h>

const char *const solve_kind_names[] = {"positive", "symmetric", NULL};
const char *const solve_ordering_names[] = {"auto", "amd", "nd", "natural", NULL};
const char *const solve_precision_names[] = {"double", "float", "mixed", NULL};

void solve_print_usage(void) {
    puts("Usage: anywarp solve A.mtx [B.mtx] [OPTION]...\n"
         "\n"
         "Solves A X = B for a sparse symmetric A, by Cholesky or LDL' factorization.\n"
         "Both are Matrix Market files, plain or gzipped, and - is standard input.\n"
         "Without B, it takes b = A x ones, whose solution is all ones.\n"
         "\n"
         "  -o, --output X.mtx   write the solution; - is standard output\n"
         "  --device ID          cuda:0, hip:1 or cpu; by default $ANYWARP_DEVICE, or else the "
         "best\n"
         "  --kind K             positive (definite; the default), or symmetric: indefinite too\n"
         "  --precision P        double (the default), float, or mixed: a float factor, refined\n"
         "  --ordering O         auto (the default), amd, nd (nested dissection) or natural\n"
         "  --repeat N           give the median of N times, after a warm-up\n"
         "  --batch N            solve N at once; member q has its diagonal scaled by 1 + q/1024\n"
         "  --threads N          for the analysis, and the CPU's arithmetic; by default all\n"
         "  --memory-limit SIZE  for the solver's own device memory, such as 500M or 2G\n"
         "  --json               print one JSON object\n"
         "\n"
         "Exit status: 0; 1 if A is singular or not of that kind; 2 for a usage error or\n"
         "unreadable input; 3 if refinement fell short or the solution is not finite; 4 if there\n"
         "is no such device or too little memory. Only with 0 is X.mtx touched.");
}

static int read_choice(const char *const *names, const char *rule, int64_t *choice) {
    for (*choice = 0; names[*choice]; ++*choice)
        if (!strcasecmp(optarg, names[*choice])) return 0;
    return complain(EXIT_USAGE, "%s, not \"%s\"", rule, optarg);
}

static int read_size(uint64_t *bytes) {
    if (parse_size(optarg, bytes) && *bytes) return 0;
    return complain(EXIT_USAGE, "--memory-limit takes a size such as 500M or 2G, not \"%s\"",
                    optarg);
}

static int take_option(int option, solve_options *self) {
    solve_settings *settings = &self->settings;
    switch (option) {
    case 'o': self->x_path = optarg; return 0;
    case 'd': self->device = optarg; return 0;
    case 'j': self->wants_json = true; return 0;
    case 'h': self->wants_help = true; return 0;
    case 'r': return read_whole("--repeat", 1, 1000000, &settings->repeat);
    case 'b': return read_whole("--batch", 1, 1000000, &settings->batch);
    case 't': return read_whole("--threads", 1, 4096, &settings->threads);
    case 'm': return read_size(&settings->memory_limit);
    case 'k':
        return read_choice(solve_kind_names, "--kind takes positive or symmetric", &settings->kind);
    case 'O':
        return read_choice(solve_ordering_names, "--ordering takes auto, amd, nd or natural",
                           &settings->ordering);
    case 'p':
        return read_choice(solve_precision_names, "--precision takes double, float or mixed",
                           &settings->precision);
    default: return EXIT_USAGE;
    }
}

int solve_read_options(int argc, char **argv, solve_options *self) {
    static const struct option options[] = {{"output", required_argument, NULL, 'o'},
                                            {"device", required_argument, NULL, 'd'},
                                            {"kind", required_argument, NULL, 'k'},
                                            {"precision", required_argument, NULL, 'p'},
                                            {"ordering", required_argument, NULL, 'O'},
                                            {"repeat", required_argument, NULL, 'r'},
                                            {"batch", required_argument, NULL, 'b'},
                                            {"threads", required_argument, NULL, 't'},
                                            {"memory-limit", required_argument, NULL, 'm'},
                                            {"json", no_argument, NULL, 'j'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    *self = (solve_options){.settings = {.batch = 1, .repeat = 1}};
    for (int option; (option = next_option_of(argc, argv, ":ho:", options)) != -1;) {
        int exit_status = take_option(option, self);
        if (exit_status || self->wants_help) return exit_status;
    }
    if (optind == argc)
        return complain(EXIT_USAGE, "solve needs a matrix file. `anywarp solve --help` tells more");
    if (optind + 2 < argc)
        return complain(EXIT_USAGE, "solve takes A and B, not \"%s\" too. -o names the solution",
                        argv[optind + 2]);
    self->a_path = argv[optind];
    self->b_path = argv[optind + 1];
    if (self->b_path && !strcmp(self->a_path, "-") && !strcmp(self->b_path, "-"))
        return complain(EXIT_USAGE, "only one of A and B can come from standard input");
    if (self->wants_json && self->x_path && !strcmp(self->x_path, "-"))
        return complain(EXIT_USAGE, "--json and -o - cannot share standard output");
    return 0;
}
