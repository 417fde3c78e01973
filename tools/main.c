/* The anywarp command. */
#include "base/os/os.h"
#include "burn/command.h"
#include "cli.h"

#include <string.h>

/* argv[0] is the command's own name. */
typedef int command_function(int argc, char **argv);
command_function devices_command, cc_command, compile_command, report_command, solve_command,
    bench_command, bench_worker_command;

static const struct command {
    const char *name;
    command_function *run;
    const char *summary; /* NULL hides it */
} commands[] = {
    {"devices", devices_command, "list the devices, and say why a backend has none"},
#ifndef _WIN32
    {"cc", cc_command, "compile a CUDA or HIP program into one binary for every device"},
#endif
    {"compile", compile_command, "compile a .cu file for many devices into one bundle"},
    {"burn", burn_command, "load GPUs fully, and check every answer"},
    {"burn-worker", burn_worker_command, NULL},
    {"report", report_command, "merge the records of many burns, and find the outliers"},
    {"solve", solve_command, "solve a sparse symmetric system from Matrix Market files"},
    {"bench", bench_command, "time anywarp beside the vendor's direct calls"},
    {"bench-worker", bench_worker_command, NULL},
    {0},
};

static void print_usage(FILE *stream) {
    fputs("Usage: anywarp COMMAND [OPTION]...\n\n", stream);
    for (const struct command *command = commands; command->name; command++)
        if (command->summary) fprintf(stream, "  %-9s %s\n", command->name, command->summary);
    fputs("\n`anywarp COMMAND --help` tells more, and `anywarp --version` gives the version.\n",
          stream);
}

static int run(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    const char *name = argv[1];
    if (!strcmp(name, "--help") || !strcmp(name, "-h")) {
        print_usage(stdout);
        return 0;
    }
    if (!strcmp(name, "--version")) {
        printf("anywarp %s\n", aw_version());
        return 0;
    }
    for (const struct command *command = commands; command->name; command++)
        if (!strcmp(name, command->name)) return command->run(argc - 1, argv + 1);
    return complain(EXIT_USAGE, "there is no command \"%s\". `anywarp --help` lists them", name);
}

int main(int argc, char **argv) {
    os_program_begin(&argc, &argv);
    int exit_status = run(argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout)) return exit_status;
    return complain(exit_status ? exit_status : EXIT_USAGE, "cannot write to standard output");
}
