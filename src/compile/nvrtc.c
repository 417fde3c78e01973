/* NVIDIA's compiler, which runs in this process. */
#include "compile/compilers.h"
#include "compile/identity.h"
#include "compile/rtc.h"

#include <stdlib.h>
#include <string.h>

#define OWN_SYMBOL(field, symbol) {#symbol, offsetof(nvrtc_own_api, field), REQUIRED},

enum { OLDEST_MAJOR = 12, OLDEST_ARCH_OF_13 = 75, MAX_ARCHS = 128 };

typedef struct nvrtc {
    rtc_api cubin, ptx;
    int (*version)(int *major, int *minor);
    int major, minor;
    int archs[MAX_ARCHS + 1]; /* rising, with a 0 after the end */
} nvrtc;

static aw_status bind(const library *found, nvrtc *loaded) {
    static const library_symbol for_cubin[] = {RTC_SYMBOLS(RTC_SYMBOL, nvrtc, CUBIN){0}};
    static const library_symbol for_ptx[] = {RTC_SYMBOLS(RTC_SYMBOL, nvrtc, PTX){0}};
    static const library_symbol own_symbols[] = {NVRTC_OWN_SYMBOLS(OWN_SYMBOL){0}};
    nvrtc_own_api own;
    TRY(library_bind(found, for_cubin, &loaded->cubin));
    TRY(library_bind(found, for_ptx, &loaded->ptx));
    TRY(library_bind(found, own_symbols, &own));
    int count = 0;
    if (own.arch_count(&count) || count > MAX_ARCHS || own.arch_list(loaded->archs))
        return fail(AW_ERROR_VENDOR, "%s does not tell its architectures", found->path);
    return AW_OK;
}

static long arch_number(const compile_target *target) {
    return strtol(target->arch + strcspn(target->arch, "0123456789"), NULL, 10);
}

/* A driver cannot load what the compiler of a later major version makes, and NVRTC 13 has dropped
 * the older cards, which the drivers of CUDA 13 still run. */
static bool needs_version_12(const compile_target *target) {
    return target->runtime_major == OLDEST_MAJOR || arch_number(target) < OLDEST_ARCH_OF_13;
}

static const library_search any_nvrtc = {.title = "NVRTC",
                                         .names = AW_NAMES(NVRTC_13, NVRTC_12),
                                         .last_resort = AW_NAMES(NVRTC_OTHERS),
                                         .roots = CUDA_ROOTS,
                                         .remedy = "Install the CUDA toolkit's package cuda-nvrtc"};

static library_search search_for(const compile_target *target) {
    library_search search = any_nvrtc;
    search.names += needs_version_12(target);
    search.beside = target->runtime_folder;
    return search;
}

static aw_status load(const compile_target *target, nvrtc *loaded) {
    library_search search = search_for(target);
    library found;
    TRY(library_open(&search, &found));
    TRY(library_bind(&found, (library_symbol[]){{"nvrtcVersion", 0, REQUIRED}, {0}},
                     &loaded->version));
    loaded->version(&loaded->major, &loaded->minor);
    if (loaded->major < OLDEST_MAJOR)
        return fail(AW_ERROR_VERSION,
                    "%s is too old: it is NVRTC %d, and anywarp needs %d or later", found.path,
                    loaded->major, OLDEST_MAJOR);
    if (target->runtime_major && loaded->major > target->runtime_major)
        return fail(AW_ERROR_VERSION, "%s is too new: it is NVRTC %d, but the driver is of CUDA %d",
                    found.path, loaded->major, target->runtime_major);

    /* NVRTC asks for this by name alone, and may not be in a folder that the system searches. */
    char folder[OS_PATH_MAX], builtins[OS_PATH_MAX + 64];
    library_folder(&found, folder);
    snprintf(builtins, sizeof builtins, "%s/" NVRTC_BUILTINS_FORMAT, folder, loaded->major,
             loaded->minor);
    os_library_open(builtins);
    return bind(&found, loaded);
}

static aw_status find_compiler(const compile_target *target, const nvrtc **compiler) {
    static os_mutex lock = OS_MUTEX_INIT;
    static struct slot {
        nvrtc compiler;
        bool is_loaded;
    } slots[2][2]; /* for this machine's driver or for any, and of any version or of 12 */
    struct slot *slot = &slots[target->runtime_major == 0][needs_version_12(target)];
    os_lock(&lock);
    aw_status status = slot->is_loaded ? AW_OK : load(target, &slot->compiler);
    slot->is_loaded = status == AW_OK;
    os_unlock(&lock);
    *compiler = &slot->compiler;
    return status;
}

/* For a GPU that is newer than the compiler, the driver finishes the job from PTX. */
static aw_status choose_arch(const nvrtc *compiler, const compile_target *target,
                             char chosen[TARGET_NAME_MAX]) {
    long wanted = arch_number(target);
    int best = 0;
    buffer known = {0};
    for (const int *arch = compiler->archs; *arch; arch++) {
        if (*arch <= wanted) best = MAX(best, *arch);
        buffer_print(&known, " sm_%d", *arch);
    }
    aw_status status = AW_OK;
    if (best == wanted)
        snprintf(chosen, TARGET_NAME_MAX, "%s", target->arch);
    else if (best && target->is_for_this_machine)
        snprintf(chosen, TARGET_NAME_MAX, "compute_%d", best);
    else
        status =
            fail(AW_ERROR_COMPILE, "NVRTC %d.%d cannot compile for %s. It knows%s%s",
                 compiler->major, compiler->minor, target->arch, buffer_text(&known),
                 !best && compiler->major > OLDEST_MAJOR ? ". NVRTC 12 goes down to sm_50" : "");
    buffer_free(&known);
    return status;
}

aw_status nvrtc_run(const compile_target *target, rtc_job *job, rtc_result *result,
                    char built_for[TARGET_NAME_MAX]) {
    const nvrtc *compiler;
    TRY(find_compiler(target, &compiler));
    TRY(choose_arch(compiler, target, built_for));
    if (!job) return AW_OK;
    strings_add(&job->flags, "--gpu-architecture=%s", built_for);
    return rtc_run(*built_for == 's' ? &compiler->cubin : &compiler->ptx, job, result);
}

static void add_flags(const compile_target *target, uint64_t flags, strings *to) {
    (void)target;
    strings_add(to, "-std=c++17");
    strings_add(to, "--device-as-default-execution-space");
    strings_add(to, "--no-source-include");
    if (flags & AW_COMPILE_FAST_MATH) strings_add(to, "--use_fast_math");
    if (flags & AW_COMPILE_NO_FUSION) strings_add(to, "--fmad=false");
}

static void identify(const compile_target *target, buffer *identity) {
    library_search search = search_for(target);
    identify_library(&search, NULL, identity);
}

const compiler_traits nvrtc_traits = {
    .compile = compile_for_gpu,
    .add_flags = add_flags,
    .identify = identify,
    .part_variables = AW_NAMES("NV_NVVM_VERSION"),
    .flag_variables = AW_NAMES("NVRTC_APPEND_FLAGS"),
};
