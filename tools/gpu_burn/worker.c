#include "gpu_burn/worker.h"

#include "base/os/os.h"
#include "burn/worker.h"
#include "cli.h"

#include <string.h>
#include <strings.h>

bool gpu_burn_backend(aw_backend *backend) {
    const char *named = os_environment("ANYWARP_DEVICE"), *name;
    for (*backend = 0; named && (name = aw_backend_name(*backend)); ++*backend)
        if (!strncasecmp(named, name, strlen(name))) return aw_backend_probe(*backend) == AW_OK;
    for (*backend = 0; aw_backend_name(*backend); ++*backend)
        if (*backend != AW_BACKEND_CPU && aw_backend_probe(*backend) == AW_OK) return true;
    return false;
}

static void find(FILE *channel, const char *list) {
    char name[64];
    aw_backend backend;
    if (strncmp(list, GPU_BURN_GPUS, strlen(GPU_BURN_GPUS)) == 0) {
        bool is_found = gpu_burn_backend(&backend);
        if (is_found)
            snprintf(name, sizeof name, "%s%s", aw_backend_name(backend),
                     list + strlen(GPU_BURN_GPUS));
        list = is_found ? name : "all"; /* which explains why there is none */
    }
    burn_find_devices(channel, list);
}

static void run(FILE *channel, const char *id, burn_settings settings) {
    aw_device *device = NULL;
    bool is_open = aw_device_open(id, &device) == AW_OK;
    settings.seconds_left = settings.seconds; /* the time starts once the GPU is open */
    /* gpu-burn's -tc is a permission, so a GPU without TF32 still burns. */
    if (is_open && settings.formats == 1 << AW_FORMAT_TF32 &&
        aw_gemm_supports(device, AW_FORMAT_TF32) == AW_ERROR_UNSUPPORTED)
        settings.formats = 1 << AW_FORMAT_FP32;
    burn_run_device(channel, id, &settings);
    aw_device_close(device);
}

int gpu_burn_worker(int argc, char **argv) {
    burn_settings settings;
    bool is_finder = argc == 3 && !strcmp(argv[1], "find");
    if (!is_finder && (argc != 4 || !burn_settings_decode(argv[3], &settings)))
        return complain(EXIT_USAGE, "burn-worker is for gpu_burn to start");
    FILE *channel = os_worker_begin();
    if (!channel) return complain(EXIT_NO_DEVICE, "burn-worker cannot write to its supervisor");
    if (is_finder) {
        find(channel, argv[2]);
    } else {
        os_catch_stop_requests();
        run(channel, argv[2], settings);
    }
    fclose(channel);
    return 0;
}
