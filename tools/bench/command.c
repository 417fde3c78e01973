/* The command line, and the list of groups. */
#include "bench/bench.h"

#include <stdlib.h>
#include <string.h>

static const struct group {
    const char *name;
    bench_group *run;
    const char *summary; /* NULL for a job that a group starts */
    const char *device;  /* NULL for the one that the user chose */
} groups[] = {
    {"launch", bench_launch, "an empty kernel, against the driver's launch", NULL},
    {"threads", bench_threads, "the same from 16 threads, each on its own stream", NULL},
    {"graph", bench_graph, "replaying a graph, against the driver's replay", NULL},
    {"pool", bench_pool, "pooled memory, against the driver's pool", NULL},
    {"copy", bench_copy, "large copies of ordinary memory, against the driver's copy", NULL},
    {"gemm", bench_gemm, "a large GEMM in each format, against the vendor's BLAS", NULL},
    {"dense", bench_dense, "the other routines on large matrices, against the vendor's", NULL},
    {"batched", bench_batched, "batches of small matrices, against the vendor's", NULL},
    {"sparse", bench_sparse, "CSR products, against the vendor's sparse library", NULL},
    {"geam", bench_geam, "40,000 small gpu_dgeam calls, against the vendor's BLAS", NULL},
    {"module", bench_module, "a module from a warm cache, in a fresh process", NULL},
    {"burn", bench_burn, "burn's checked loop, against the bare BLAS, with watts", NULL},
    {"saxpy", bench_saxpy, "a kernel on the CPU, against a plain loop on as many threads", "cpu"},
    {"blocks", bench_blocks, "kernels with barriers on the CPU, against hand-split loops", "cpu"},
    {"module-load-ours", bench_module_load_ours, NULL, NULL},
    {"module-load-peer", bench_module_load_peer, NULL, NULL},
    {0},
};

static const struct group *find_group(const char *name) {
    for (const struct group *group = groups; group->name; group++)
        if (!strcmp(name, group->name)) return group;
    return NULL;
}

bench_group *bench_find_job(const char *name) {
    const struct group *group = find_group(name);
    return group ? group->run : NULL;
}

static void print_usage(void) {
    puts("Usage: anywarp bench [GROUP] [OPTION]...\n"
         "\n"
         "Times anywarp beside the vendor's direct call, in turns. With no GROUP, it runs all:\n");
    for (const struct group *group = groups; group->name; group++)
        if (group->summary) printf("  %-12s %s\n", group->name, group->summary);
    puts("\n"
         "  --device ID  cuda:0, hip:1 or cpu; by default $ANYWARP_DEVICE, or else the best\n"
         "  --seconds S  the time for each case, up to 4; by default 2.5. burn takes 6 times that\n"
         "  --json       print one JSON object\n"
         "\n"
         "A figure is a median, and its spread is the range of the middle half of the rounds.\n"
         "The ratio is ours over the peer's, in the row's unit.\n"
         "Exit status: 0; 1 if a case failed; 2 for a usage error; 4 if there is no such device.");
}

typedef struct session {
    const struct group *only;
    const char *device;
    double seconds;
    bool wants_json;

    const char *group_name;
    json_t *rows, *failures;
} session;

enum { KEEP_GOING = -1 };

static int read_arguments(int argc, char **argv, session *self) {
    static const struct option options[] = {{"device", required_argument, NULL, 'd'},
                                            {"seconds", required_argument, NULL, 's'},
                                            {"json", no_argument, NULL, 'j'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    for (int option; (option = next_option(argc, argv, options)) != -1;) {
        char *end;
        switch (option) {
        case 'd': self->device = optarg; break;
        case 'j': self->wants_json = true; break;
        case 'h': print_usage(); return 0;
        case 's':
            self->seconds = strtod(optarg, &end);
            if (!*end && self->seconds > 0 && self->seconds <= 4) break;
            return complain(EXIT_USAGE, "--seconds takes a number over 0 and up to 4, not \"%s\"",
                            optarg);
        default: return EXIT_USAGE;
        }
    }
    if (optind == argc) return KEEP_GOING;
    if (optind + 1 < argc)
        return complain(EXIT_USAGE, "bench takes one group, not \"%s\" too", argv[optind + 1]);
    self->only = find_group(argv[optind]);
    if (self->only && self->only->summary) return KEEP_GOING;
    return complain(EXIT_USAGE, "there is no group \"%s\". `anywarp bench --help` lists them",
                    argv[optind]);
}

static void receive(void *context, json_t *object) {
    session *self = context;
    json_t *row = json_pack("{ss}", "group", self->group_name);
    json_object_update(row, object);
    const char *error = json_string_value(json_object_get(row, "error"));
    if (error)
        complain(0, "bench %s: %s", self->group_name, error);
    else if (!self->wants_json)
        bench_print_row(row);
    json_array_append_new(error ? self->failures : self->rows, row);
}

static void run_group(session *self, const struct group *group, const char *device) {
    self->group_name = group->name;
    if (bench_spawn(group->name, device, self->seconds, "", receive, self) == AW_OK) return;
    json_t *failure = json_pack("{so}", "error", json_from_text(aw_last_error()));
    receive(self, failure);
    json_decref(failure);
}

int bench_command(int argc, char **argv) {
    session self = {.seconds = 2.5};
    int exit_status = read_arguments(argc, argv, &self);
    if (exit_status != KEEP_GOING) return exit_status;
    aw_device *device;
    aw_status status = aw_device_open(self.device, &device);
    if (status != AW_OK)
        return complain(status == AW_ERROR_INVALID_ARGUMENT ? EXIT_USAGE : EXIT_NO_DEVICE, "%s",
                        aw_last_error());
    const aw_device_info *info = aw_device_describe(device);
    aw_device_close(device); /* a card in exclusive mode takes one process at a time */

    if (!self.wants_json) {
        printf("%s: %s%s%s\n\n", info->id, info->name, *info->driver ? ", " : "", info->driver);
        bench_print_heading();
    }
    self.rows = json_array(), self.failures = json_array();
    for (const struct group *group = groups; group->name; group++)
        if (self.only ? group == self.only : group->summary != NULL)
            run_group(&self, group, group->device ? group->device : info->id);

    exit_status = json_array_size(self.failures) ? EXIT_FAILURE : 0;
    json_t *report = json_pack("{ss ss so ss so so}", "version", aw_version(), "device", info->id,
                               "name", json_from_text(info->name), "driver", info->driver, "rows",
                               self.rows, "failures", self.failures);
    (self.wants_json ? print_json : json_decref)(report);
    return exit_status;
}
