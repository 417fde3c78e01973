/* Runs the tests that match a pattern. It is also `anywarp burn` on a machine with two devices,
 * "cpu" and "cpu:0": its supervisor and workers are real, and only the search for devices is not.
 * With --device UUID,UUID they pass for NVIDIA's, and so get those cards' sensors from NVML.
 * With --device hip the search is real too, and the mock of HIP loses hip:1 during its run.
 * With --device stuck the search never ends. */
#include "support/check.h"

#include "base/os/os.h"
#include "burn/command.h"
#include "burn/protocol.h"

static int find_two_devices(const char *uuids) {
    const char *comma = strchr(uuids, ','), *backend = comma ? "cuda" : "cpu";
    burn_send(stdout, "device", "{s:{s:s, s:s, s:s%}}", "identity", "id", "cpu", "backend", backend,
              "uuid", uuids, strcspn(uuids, ","));
    burn_send(stdout, "device", "{s:{s:s, s:s, s:s*}}", "identity", "id", "cpu:0", "backend",
              backend, "uuid", comma ? comma + 1 : NULL);
    burn_send(stdout, "done", "{}");
    return 0;
}

static void *lose_second_gpu(void *unused) {
    void *hip;
    while (!(hip = os_library_if_loaded("libamdhip64.so.7"))) os_sleep(0.1);
    os_sleep(1);
    void (*lose)(int device) = (void (*)(int))os_library_symbol(hip, "hipMockLoseDevice");
    lose(1);
    return unused;
}

int main(int argc, char **argv) {
    if (argc < 3) return run_registered_tests("burn", argv[1], NULL, NULL) != 0;
    if (!strcmp(argv[1], "burn")) return burn_command(argc - 1, argv + 1);
    if (!strcmp(argv[3], "stuck") && os_worker_begin())
        for (;;) os_sleep(1);
    if (!strcmp(argv[2], "find") && strcmp(argv[3], "hip") != 0) return find_two_devices(argv[3]);
    if (!strcmp(argv[3], "hip:1")) os_thread_start(lose_second_gpu, NULL, NULL);
    return burn_worker_command(argc - 1, argv + 1);
}
