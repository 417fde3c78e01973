#include "compile/target.h"

#include "base/os/os.h"
#include "compile/amd_family.h"

#include <stdlib.h>
#include <string.h>

typedef struct nvidia_target {
    bool is_ptx;
    int number;   /* ten times the major version, plus the minor */
    char variant; /* 'a' for one chip, 'f' for one family, or 0 */
} nvidia_target;

static const char *after_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

static bool parse_nvidia(const char *name, nvidia_target *parsed) {
    const char *ptx = after_prefix(name, "compute_");
    const char *digits = ptx ? ptx : after_prefix(name, "sm_");
    if (!digits) return false;
    size_t length = strspn(digits, "0123456789");
    const char *variant = digits + length;
    if (length < 2 || length > 3 || *digits == '0') return false;
    if (*variant && (!strchr("af", *variant) || variant[1])) return false;
    *parsed = (nvidia_target){ptx != NULL, (int)strtol(digits, NULL, 10), *variant};
    return true;
}

/* 0 if it is no AMD target. From gfx1010 on, a wave has 32 lanes. */
static int amd_warp_size(const char *name) {
    const char *member = amd_first_of_family(name);
    const char *digits = after_prefix(member ? member : name, "gfx");
    if (!digits || digits[strspn(digits, "0123456789abcdef")]) return 0;
    return strlen(digits) == 3 ? 64 : strlen(digits) == 4 ? 32 : 0;
}

aw_status target_parse(const char *name, compile_target parsed[2], size_t *count) {
    *count = 1;
    if (parse_nvidia(name, &(nvidia_target){0})) {
        *parsed = (compile_target){.backend = AW_BACKEND_CUDA, .arch = name, .warp_size = 32};
    } else if (amd_warp_size(name)) {
        *parsed = (compile_target){
            .backend = AW_BACKEND_HIP, .arch = name, .warp_size = amd_warp_size(name)};
    } else if (!strcmp(name, "cpu")) {
        *count = 2;
        for (int i = 0; i < 2; i++)
            parsed[i] = (compile_target){
                .backend = AW_BACKEND_CPU, .arch = os_cpu_arch(), .warp_size = 32 << i};
    } else if (after_prefix(name, "gfx") && strchr(name, ':')) {
        return invalid("\"%s\" is no target: write %.*s, which runs with every such setting", name,
                       (int)strcspn(name, ":"), name);
    } else {
        return invalid("\"%s\" is no target: write one like sm_90, sm_90a, compute_75, gfx942, "
                       "gfx11-generic or cpu",
                       name);
    }
    return AW_OK;
}

void target_name(const compile_target *target, char name[TARGET_NAME_MAX]) {
    if (target->backend == AW_BACKEND_CPU)
        snprintf(name, TARGET_NAME_MAX, "cpu-" OS_CHOOSE("", "windows-") "%s-%d", target->arch,
                 target->warp_size);
    else
        snprintf(name, TARGET_NAME_MAX, "%s", target->arch);
}

/* The greater a rank the better, and 0 does not run. */

static int nvidia_rank(const char *arch, const char *offered) {
    nvidia_target device, code;
    if (!strcmp(offered, TARGET_ANY_NVIDIA)) return 1;
    if (!parse_nvidia(arch, &device) || !parse_nvidia(offered, &code)) return 0;
    bool is_tied_to_major = !code.is_ptx || code.variant;
    if (code.number > device.number) return 0;
    if (is_tied_to_major && code.number / 10 != device.number / 10) return 0;
    if (code.variant == 'a' && code.number != device.number) return 0;
    /* Machine code before PTX, then the newer, then the more specific. */
    int specificity = code.variant == 'a' ? 2 : code.variant == 'f';
    return (code.is_ptx ? 0 : 10000) + 10 * code.number + specificity;
}

int target_cpu_level(void) {
    int level = 1;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi2"))
        level = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512vl")
                    ? 4
                    : 3;
#endif
    const char *most = os_environment("ANYWARP_CPU_LEVEL");
    if (most && !strcmp(most, "1")) return 1;
    return most && !strcmp(most, "3") ? MIN(level, 3) : level;
}

/* `kind` is what follows the device's own name: nothing, a level or "-debug". */
static int cpu_rank(const char *kind) {
    if (!kind) return 0;
    if (!strcmp(kind, "-debug")) return os_is_being_debugged() ? 5 : 0;
    if (!*kind || !strcmp(kind, "-v1")) return 1;
    int level = !strcmp(kind, "-v3") ? 3 : !strcmp(kind, "-v4") ? 4 : 0;
    return level <= target_cpu_level() ? level : 0;
}

static int rank(const compile_target *device, const char *offered) {
    if (device->backend == AW_BACKEND_CUDA) return nvidia_rank(device->arch, offered);
    char exact[TARGET_NAME_MAX];
    target_name(device, exact);
    if (device->backend == AW_BACKEND_CPU) return cpu_rank(after_prefix(offered, exact));
    if (!strcmp(offered, exact)) return 3;
    const char *family = amd_family_of(exact);
    if (family && !strcmp(offered, family)) return 2;
    return !strcmp(offered, TARGET_ANY_AMD);
}

size_t target_candidates(const compile_target *device, const bundle *offered,
                         size_t order[BUNDLE_MAX_IMAGES]) {
    int ranks[BUNDLE_MAX_IMAGES];
    size_t count = 0;
    for (size_t i = 0; i < offered->count; i++) {
        ranks[i] = rank(device, offered->images[i].target);
        if (!ranks[i]) continue;
        size_t place = count++;
        for (; place > 0 && ranks[order[place - 1]] < ranks[i]; place--)
            order[place] = order[place - 1];
        order[place] = i;
    }
    return count;
}

void target_describe_mismatch(const compile_target *device, const bundle *offered, buffer *text) {
    buffer_print(text, "it has code for");
    for (size_t i = 0; i < offered->count; i++)
        buffer_print(text, " %s,", offered->images[i].target);
    char exact[TARGET_NAME_MAX];
    target_name(device, exact);
    buffer_print(text, " but the device needs %s", exact);
    if (amd_family_of(exact)) buffer_print(text, " or %s", amd_family_of(exact));
    nvidia_target nvidia;
    if (!parse_nvidia(exact, &nvidia)) return;
    if (nvidia.number % 10) buffer_print(text, " (or down to sm_%d0)", nvidia.number / 10);
    buffer_print(text, ", or compute_%d or older", nvidia.number);
}
