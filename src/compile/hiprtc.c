/* AMD's compiler crashes or aborts on some targets and some source, so it runs in a helper: the
 * small program of helper_main.c, which is embedded in the library. */
#include "compile/amd_family.h"
#include "compile/compilers.h"
#include "compile/identity.h"
#include "compile/rtc.h"
#include "compile/temp_folder.h"
#include "compile/wire.h"

extern const char compile_helper[];
extern const size_t compile_helper_size;

static library_search search_for(const compile_target *target) {
    return hiprtc_search(target->runtime_major, target->runtime_folder);
}

static aw_status write_request(const temp_folder *temp, const compile_target *target,
                               const rtc_job *job) {
    library_search search = search_for(target);
    library loaded;
    buffer request = {0};
    wire_put_number(&request, (uint64_t)target->runtime_major);
    wire_put_text(&request, search.beside ? search.beside : "");
    /* The helper takes the very file that the host program has loaded, if there is one. */
    wire_put_text(&request, library_search_loaded(&search, &loaded) ? loaded.path : "");
    wire_put_strings(&request, &job->unit.names);
    wire_put_strings(&request, &job->unit.texts);
    wire_put_strings(&request, &job->flags);
    wire_put_strings(&request, &job->expressions);
    aw_status status = request.failed || job->flags.failed || job->expressions.failed
                           ? out_of_host_memory()
                           : temp_folder_write(temp, "request", request.bytes, request.size);
    buffer_free(&request);
    return status;
}

static aw_status parse_reply(const buffer *reply, rtc_result *result) {
    wire_reader from = {buffer_text(reply), reply->size, false};
    aw_status status = (aw_status)wire_number(&from);
    const char *message = wire_text(&from), *log = wire_text(&from);
    size_t size;
    const char *code = wire_bytes(&from, &size);
    wire_strings(&from, &result->link_names);
    /* What the helper printed matters only when hipRTC's own log is silent. */
    if (*log) buffer_free(&result->log);
    buffer_print(&result->log, "%s", log);
    buffer_append(&result->code, code, size);
    if (from.failed || result->code.failed) return out_of_host_memory();
    return status == AW_OK ? AW_OK : fail(status, "%s", message);
}

static aw_status ask_helper(const temp_folder *temp, const compile_target *target,
                            const rtc_job *job, rtc_result *result) {
    os_exit exit;
    TRY(write_request(temp, target, job));
    TRY(temp_folder_run(temp, compile_helper, compile_helper_size,
                        AW_NAMES("anywarp-hiprtc", temp->path), &result->log, &exit));
    if (exit.signal || exit.code) {
        char how[96];
        os_describe_exit(exit, how, sizeof how);
        return fail(AW_ERROR_COMPILE,
                    "hipRTC crashed with %s. It does so on a target that it does not know, and on "
                    "a builtin that the target lacks",
                    how);
    }
    buffer reply = {0};
    aw_status status = temp_folder_read(temp, "reply", &reply);
    if (status == AW_OK) status = parse_reply(&reply, result);
    buffer_free(&reply);
    return status;
}

aw_status hiprtc_run(const compile_target *target, const rtc_job *job, rtc_result *result) {
    temp_folder temp;
    TRY(temp_folder_open(&temp));
    aw_status status = ask_helper(&temp, target, job ? job : &(rtc_job){0}, result);
    temp_folder_close(&temp);
    return status;
}

static void add_flags(const compile_target *target, uint64_t flags, strings *to) {
    strings_add(to, "-std=c++17");
    /* hipRTC cannot find its device library for a family, and the first chip's suits them all. */
    const char *first = amd_first_of_family(target->arch);
    strings_add(to, "--offload-arch=%s", first ? first : target->arch);
    if (first)
        for (const char *const *flag = AW_NAMES("-mcode-object-version=6", "-Xclang", "-target-cpu",
                                                "-Xclang", target->arch);
             *flag; flag++)
            strings_add(to, "%s", *flag);
    /* As with NVRTC, casts saturate, and a lane may pass a shuffle a variable that it never set. */
    for (const char *const *flag = AW_NAMES("-O3", "-fno-strict-float-cast-overflow", "-Xclang",
                                            "-no-enable-noundef-analysis");
         *flag; flag++)
        strings_add(to, "%s", *flag);
    if (flags & AW_COMPILE_NO_FUSION) strings_add(to, "-ffp-contract=off");
    /* All of -ffast-math would also let it reorder sums and assume that there is no NaN. */
    if (flags & AW_COMPILE_FAST_MATH) {
        strings_add(to, "-fapprox-func");
        strings_add(to, "-freciprocal-math");
        strings_add(to, "-fgpu-flush-denormals-to-zero");
    }
}

/* The compiler proper is in comgr, which is a package of its own on Linux. */
static void identify(const compile_target *target, buffer *identity) {
    library_search search = search_for(target);
    identify_library(&search, AW_NAMES("libamd_comgr.so.3", "libamd_comgr.so.2", "libamd_comgr.so"),
                     identity);
}

const compiler_traits hiprtc_traits = {
    .compile = compile_for_gpu,
    .add_flags = add_flags,
    .identify = identify,
    .part_variables = AW_NAMES("ROCM_PATH", "HIP_PATH", "LLVM_PATH", "HIP_DEVICE_LIB_PATH"),
    .flag_variables = AW_NAMES("HIPRTC_COMPILE_OPTIONS_APPEND", "HIPRTC_LINK_OPTIONS_APPEND",
                               "AMD_COMGR_DRIVER_OPTIONS_APPEND"),
};
