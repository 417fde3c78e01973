#include "cc/targets.h"

#include "base/os/os.h"

#include <stdlib.h>
#include <string.h>

static const char default_targets[] =
    BASE_TARGET " gfx90a gfx9-4-generic gfx10-3-generic gfx11-generic gfx12-generic cpu";

const nvidia_arch nvidia_archs[] = {{75, 80},  {80, 80},  {86, 80},  {87, 80},  {88, 90},
                                    {89, 80},  {90, 80},  {100, 86}, {101, 86}, {103, 88},
                                    {110, 90}, {120, 87}, {121, 88}, {0}};

/* The number in sm_90, compute_90a or lto_100f, with `suffix` after it. 0 for any other name. */
static long number_in(const char *name, char **suffix) {
    size_t length = strcspn(name, "_");
    if (!name[length] || !is_among(name, length, "sm compute lto")) return 0;
    long number = strtol(name + length + 1, suffix, 10);
    return number > 0 && (!**suffix || is_among(*suffix, strlen(*suffix), "a f")) ? number : 0;
}

const nvidia_arch *nvidia_arch_of(const char *target) {
    char *suffix;
    long number = number_in(target, &suffix);
    for (const nvidia_arch *arch = nvidia_archs; arch->number; arch++)
        if (arch->number == number) return arch;
    return NULL;
}

static bool add_nvidia(strings *targets, const char *name, buffer *problem) {
    if (!strcmp(name, "native")) return true;
    if (is_among(name, strlen(name), "all all-major")) {
        static const char *const majors[] = {"compute_80", "compute_90", "compute_100",
                                             "compute_120"};
        for (size_t i = 0; i < COUNT_OF(majors); i++) add_once(targets, majors[i]);
        return true;
    }
    char *suffix = "", target[32];
    long number = number_in(name, &suffix);
    if (number && number <= nvidia_archs[0].number) return true;
    if (!nvidia_arch_of(name)) {
        buffer_print(problem, "\"%s\" is no GPU architecture that anywarp knows", name);
        return false;
    }
    /* Clang knows no families, and the code of 100 runs on all of 100f. */
    snprintf(target, sizeof target, "compute_%ld%s", number, *suffix == 'a' ? "a" : "");
    add_once(targets, target);
    return true;
}

/* As in sm_90, or arch=compute_80,code=[sm_86,compute_80], where `arch` alone sets __CUDA_ARCH__.
 */
bool targets_add_nvidia(strings *targets, const char *value, buffer *problem) {
    const char *arch = strstr(value, "arch=");
    strings names = {0};
    split_plain(arch ? arch + strlen("arch=") : value, ",[]\"'\\ ", &names);
    bool is_good = true;
    for (size_t i = 0; is_good && i < (arch ? MIN(names.count, 1) : names.count); i++)
        is_good = add_nvidia(targets, names.items[i], problem);
    targets->failed |= names.failed;
    strings_free(&names);
    return is_good;
}

/* Our code runs with a feature such as :xnack+ on or off. */
bool targets_add_amd(strings *targets, const char *value, buffer *problem) {
    strings names = {0};
    split_plain(value, ",; ", &names);
    bool is_good = true;
    for (size_t i = 0; is_good && i < names.count; i++) {
        char *name = names.items[i];
        name[strcspn(name, ":")] = '\0';
        if (has_prefix(name, "gfx"))
            add_once(targets, name);
        else
            is_good = add_nvidia(targets, name, problem);
    }
    targets->failed |= names.failed;
    strings_free(&names);
    return is_good;
}

void targets_choose(const request *asked, strings *targets) {
    strings named = {0};
    const char *variable = os_environment("ANYWARP_CC_TARGETS");
    add_all(&named, &asked->exact_targets);
    if (!named.count && variable) split_plain(variable, ", ", &named);
    if (!named.count) {
        split_plain(default_targets, " ", &named);
        add_all(&named, &asked->added_targets);
    }
    for (size_t i = 0; i < named.count; i++) add_once(targets, named.items[i]);
    targets->failed |= named.failed;
    strings_free(&named);
}
