/* What a program's start pays for its kernels once they are in the cache. Each load is the first in
 * a fresh process. The peer reads the same code from a file and hands it to the driver. */
#include "bench/peer.h"

#include "base/library.h"

#include <stdlib.h>
#include <string.h>

/* The compilers for AMD and the CPU are other processes, which only the log gives away. */
static void notice_compiling(void *has_compiled, aw_log_level level, const char *message) {
    if (level == AW_LOG_INFO && !strncmp(message, "compiled ", strlen("compiled ")))
        *(bool *)has_compiled = true;
}

aw_status bench_module_load_ours(bench *run) {
    bool has_compiled = false;
    aw_set_log(AW_LOG_INFO, notice_compiling, &has_compiled);
    aw_module *module;
    aw_kernel *kernel;
    double start = os_seconds();
    aw_status status = aw_module_compile(run->device, &bench_kernels_module, &module);
    if (status == AW_OK) status = aw_module_kernel(module, "empty", &kernel);
    double seconds = os_seconds() - start;
    aw_set_log(AW_LOG_OFF, NULL, NULL);
    aw_module_destroy(module);
    TRY(status);
    library compiler;
    bool has_loaded =
        library_find_loaded(AW_NAMES(NVRTC_13, NVRTC_12, HIPRTC_7, HIPRTC_6), &compiler);
    bench_send(run, json_pack("{sf sb}", "seconds", seconds, "compiler_loaded",
                              has_compiled || has_loaded));
    return AW_OK;
}

static aw_status load_on_cpu(const char *code, size_t size, const char *name) {
    os_image loaded;
    const char *problem = os_image_load(code, size, &loaded);
    if (!problem && !os_library_symbol(loaded.library, name)) problem = os_library_error();
    return problem ? fail(AW_ERROR_BAD_IMAGE, "cannot load the code: %s", problem) : AW_OK;
}

static aw_status load_on_gpu(const gpu_api *api, const char *code, const char *name) {
    void *module, *function;
    TRY(PEER(api->module_load(&module, code)));
    return PEER(api->module_function(&function, module, name));
}

/* The argument is the code's file, which is named after the kernel in it. The process's end
 * unloads the code. */
aw_status bench_module_load_peer(bench *run) {
    const char *name = os_path_name(run->argument);
    bool is_gpu = run->info->backend != AW_BACKEND_CPU;
    peer_runtime peer = {0};
    aw_status status = is_gpu ? peer_runtime_open(run->info, &peer) : AW_OK;
    char *code;
    size_t size;
    double start = os_seconds();
    int error = os_file_read(run->argument, SIZE_MAX, &code, &size);
    if (error)
        status = fail(AW_ERROR_SYSTEM, "cannot read %s: %s", run->argument, os_error_text(error));
    if (status == AW_OK)
        status = is_gpu ? load_on_gpu(&peer.api, code, name) : load_on_cpu(code, size, name);
    double seconds = os_seconds() - start;
    if (status == AW_OK) bench_send(run, json_pack("{sf}", "seconds", seconds));
    peer_runtime_close(&peer);
    free(code);
    return status;
}

typedef struct loads {
    const bench *run;
    char code_path[OS_PATH_MAX];
    json_t *extra;
    double seconds;
    aw_status status;
} loads;

static void receive(void *context, json_t *object) {
    loads *self = context;
    const char *error = json_string_value(json_object_get(object, "error"));
    if (error) self->status = fail(AW_ERROR_VENDOR, "%s", error);
    self->seconds += json_number_value(json_object_get(object, "seconds"));
    if (json_is_true(json_object_get(object, "compiler_loaded")))
        json_object_update_new(self->extra,
                               json_pack("{sb ss}", "compiler_loaded", true, "note",
                                         "a compiler was loaded, so the cache is not working"));
}

static aw_status run_job(loads *self, const char *job, size_t count, double *seconds) {
    self->seconds = 0;
    for (size_t i = 0; i < count && self->status == AW_OK; i++)
        TRY(bench_spawn(job, self->run->info->id, 0, self->code_path, receive, self));
    *seconds = self->seconds;
    return self->status;
}

static aw_status run_ours(void *context, size_t count, double *seconds) {
    return run_job(context, "module-load-ours", count, seconds);
}

static aw_status run_peer(void *context, size_t count, double *seconds) {
    return run_job(context, "module-load-peer", count, seconds);
}

static aw_status compare(bench *run, loads *self, const char *folder, image *code) {
    static const char *const peer_names[] = {[AW_BACKEND_CUDA] = "cuModuleLoadData",
                                             [AW_BACKEND_HIP] = "hipModuleLoadData",
                                             [AW_BACKEND_CPU] = "dlopen"};
    aw_module *warming;
    TRY(aw_module_compile(run->device, &bench_kernels_module, &warming));
    aw_module_destroy(warming);
    const char *name;
    TRY(peer_compile(run->device, code, &name));
    if (snprintf(self->code_path, OS_PATH_MAX, "%s/%s", folder, name) >= OS_PATH_MAX)
        return fail(AW_ERROR_SYSTEM, "the path of %s is too long", folder);
    int error = os_file_replace(self->code_path, code->code, code->code_size, true);
    if (error) return fail(AW_ERROR_SYSTEM, "cannot write in %s: %s", folder, os_error_text(error));
    return bench_compare(run, &(bench_case){.name = "from a warm cache",
                                            .peer_name = peer_names[run->info->backend],
                                            .ours = run_ours,
                                            .peer = run_peer,
                                            .context = self,
                                            .extra = self->extra});
}

aw_status bench_module(bench *run) {
    char folder[OS_PATH_MAX];
    int error = os_directory_create_temporary(folder);
    if (error) return fail(AW_ERROR_SYSTEM, "cannot make %s: %s", folder, os_error_text(error));
    loads self = {.run = run};
    self.extra = json_pack("{sb ss}", "compiler_loaded", false, "note", "no compiler was loaded");
    image code = {0};
    aw_status status = compare(run, &self, folder, &code);
    image_free(&code);
    json_decref(self.extra);
    os_directory_remove(folder);
    return status;
}
