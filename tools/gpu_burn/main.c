/* gpu_burn and gpu-burn: the matrix test of `anywarp burn`, with gpu-burn's flags and output. */
#include "base/os/os.h"
#include "burn/supervisor.h"
#include "gpu_burn/arguments.h"
#include "gpu_burn/transcript.h"
#include "gpu_burn/worker.h"

#include <string.h>

static int list_gpus(void) {
    aw_backend backend;
    if (!gpu_burn_backend(&backend)) {
        fprintf(stderr, "No CUDA devices\n`anywarp devices` says why\n");
        return GPU_BURN_EXIT_NO_GPU;
    }
    const aw_device_info *gpu;
    for (size_t i = 0; (gpu = aw_device_at(i)); i++)
        if (gpu->backend == backend)
            printf("ID %d: %s, %zuMB\n", gpu->ordinal, gpu->name, gpu->memory_bytes / 1000000);
    return 0;
}

/* A signal is left to end the program, as it ends gpu-burn: neither OK nor FAULTY would be true. */
static int burn(const gpu_burn_request *request) {
    burn_run run = {.settings = request->settings, .start = os_seconds()};
    char one_gpu[32];
    snprintf(one_gpu, sizeof one_gpu, GPU_BURN_GPUS ":%ld", request->gpu);
    const char *named = os_environment("ANYWARP_DEVICE");
    run.settings.devices = request->gpu >= 0 ? one_gpu : named ? named : GPU_BURN_GPUS;

    if (!request->has_time) printf("Run length not specified in the command line. ");
    printf("Using compare file: none, since anywarp %s has its checks built in\n", aw_version());
    printf("Burning for %.0f seconds.\n", run.settings.seconds);
    fflush(stdout);

    const char *exit_zero = os_environment("GPU_BURN_EXIT_ZERO");
    gpu_burn_transcript transcript = {
        .out = stdout,
        .err = stderr,
        .wants_tensor_cores = request->wants_tensor_cores,
        .hides_faults_from_exit = exit_zero && !strcmp(exit_zero, "1"),
    };
    int exit_status = GPU_BURN_EXIT_SYNTAX;
    if (burn_supervise(&run, gpu_burn_observe, &transcript))
        exit_status = gpu_burn_conclude(&transcript, &run);
    else
        fprintf(stderr, "Syntax error: %s\n", buffer_text(&run.failure));
    burn_run_free(&run);
    return exit_status;
}

static int run(const char *const *words) {
    gpu_burn_request request;
    buffer error = {0};
    if (!gpu_burn_parse(words, &request, &error)) {
        fprintf(stderr, "%s\n", buffer_text(&error));
        buffer_free(&error);
        return GPU_BURN_EXIT_SYNTAX;
    }
    if (request.action == GPU_BURN_LIST) return list_gpus();
    if (request.action != GPU_BURN_HELP) return burn(&request);
    fputs(gpu_burn_usage, stdout);
    return 0;
}

int main(int argc, char **argv) {
    os_program_begin(&argc, &argv);
    if (argc > 1 && !strcmp(argv[1], "burn-worker")) return gpu_burn_worker(argc - 1, argv + 1);
    int exit_status = run((const char *const *)argv + 1);
    if (fflush(stdout) == 0 && !ferror(stdout)) return exit_status;
    fputs("Cannot write to standard output\n", stderr);
    return exit_status ? exit_status : GPU_BURN_EXIT_INCOMPLETE;
}
