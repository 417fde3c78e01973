#include "cc/compile.h"

#include "cc/languages.h"
#include "cc/mending.h"
#include "cc/poses.h"
#include "cc/rules.h"
#include "cc/targets.h"
#include "cli.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_FRONT_ENDS = 64 };

/* The commands that read one source, and the dependency file of each. */
typedef struct front_ends {
    strings commands[MAX_FRONT_ENDS];
    const char *rules[MAX_FRONT_ENDS];
    size_t count;
} front_ends;

const char *chosen_host_compiler(build *self) {
    const char *named = self->asked->host_compiler;
    /* The library of a sanitizer or of --coverage must be that of the Clang which compiled the
     * kernels. */
    if (!named || self->asked->is_instrumented) return NULL;
    os_file_status status;
    bool is_folder = !os_file_stat(named, &status) && status.is_directory;
    return is_folder ? build_text(self, "%s/g++", named) : named;
}

/* nvcc leaves the host's code unoptimised, and hipcc does not. */
static void add_host_flags(const build *self, const unit *file, strings *command) {
    const request *asked = self->asked;
    bool is_hipcc = asked->persona == AS_HIPCC ||
                    (asked->persona == AS_ANYWARP && file->language == LANGUAGE_HIP);
    strings_add(command, "-O%s", asked->level ? asked->level : is_hipcc ? "3" : "0");
    /* Programs that check a kernel's wrapped integers get away with it under nvcc and g++. */
    if (file->language == LANGUAGE_CUDA) ADD(command, "-fwrapv");
    add_all(command, &asked->host);
    if (!asked->is_instrumented) return;
    /* The files of --coverage belong beside the output, and not in the scratch folder. */
    const char *output = asked->output ? asked->output : "";
    ADD(command, "-dumpdir");
    strings_add(command, "%s%.*s", os_path_is_absolute(output) ? "" : "./",
                (int)(os_path_name(output) - output), output);
}

static void add_source_flags(const build *self, const unit *file, bool is_clang, strings *command) {
    const request *asked = self->asked;
    const char *standard = asked->cxx_standard ? asked->cxx_standard : "gnu++17";
    if (file->language == LANGUAGE_C) standard = asked->c_standard;
    if (standard) strings_add(command, "-std=%s", standard);
    if (asked->is_shared) ADD(command, "-fPIC");
    if (asked->has_openmp) ADD(command, "-fopenmp");
    if (is_clang) { /* what g++ and nvcc let pass */
        ADD(command, "-Qunused-arguments", "-Wno-unknown-warning-option",
            "-Wno-ignored-optimization-argument", "-Wno-c++11-narrowing", "-Wno-register",
            "-Wno-vla-cxx-extension", "-Wno-reserved-user-defined-literal",
            "-Wno-missing-template-arg-list-after-template-kw", "-fno-strict-return");
        if (os_is_terminal(stderr)) ADD(command, "-fcolor-diagnostics");
        if (self->openmp_headers) ADD(command, "-idirafter", self->openmp_headers);
        add_all(command, &asked->clang);
    }
    add_all(command, &self->header_flags);
    add_all(command, &asked->common);
}

/* Ends the latest command with its source and what it is to write. */
static void finish(build *self, const unit *file, front_ends *all, const char *output) {
    const request *asked = self->asked;
    strings *command = &all->commands[all->count];
    if (asked->dependency_kind) {
        all->rules[all->count] = build_text(self, "%s/%zu.d", self->scratch, all->count);
        ADD(command, asked->dependency_kind, "-MT", "made", "-MF", all->rules[all->count]);
    }
    if (asked->goal == GOAL_CHECK)
        ADD(command, "-fsyntax-only", file->source);
    else
        ADD(command, asked->goal >= GOAL_PREPROCESS ? "-E" : "-c", file->source, "-o", output);
    all->count++;
}

/* Both sides' IR stays unoptimised, since anywarp-lower has yet to change it. */
static strings *begin_front_end(build *self, const unit *file, front_ends *all,
                                const char *target) {
    const request *asked = self->asked;
    strings *command = &all->commands[all->count];
    ADD(command, self->clang, "-x", "cuda", "--cuda-path=/nonexistent", "-nogpuinc", "-nogpulib",
        "-Xclang", "-target-sdk-version=12.0", "-DAW_CC=1");
    if (asked->goal < GOAL_CHECK) ADD(command, "-emit-llvm", "-Xclang", "-disable-llvm-passes");
    strings_add(command, "--offload-arch=sm%s", strchr(target, '_'));
    strings_add(command, "--cuda-feature=+ptx%d", nvidia_arch_of(target)->ptx_version);
    if (file->language == LANGUAGE_HIP) ADD(command, "-DAW_CC_HIP=1");
    if (asked->is_relocatable) {
        /* This tells the file's static names from all others', and must be one for both sides. */
        char whole[OS_PATH_MAX];
        ADD(command, "-fgpu-rdc");
        strings_add(command, "-cuid=%s>%s", realpath(file->source, whole) ? whole : file->source,
                    asked->output ? asked->output : "");
    }
    pose_for_source(file->source, command);
    ADD(command, "-include", "aw_language.h");
    add_source_flags(self, file, true, command);
    /* A build for nvcc means g++'s warnings by -Werror, and Clang has others. */
    if (asked->persona == AS_NVCC) ADD(command, "-Wno-error");
    return command;
}

static const char *add_host_front_end(build *self, const unit *file, front_ends *all) {
    strings *command = begin_front_end(self, file, all, BASE_TARGET);
    /* Clang lists the file's kernels and variables only if it has something to embed. Any small
     * file will do, since anywarp-lower drops it. */
    if (!self->asked->is_relocatable)
        ADD(command, "-Xclang", "-fcuda-include-gpubinary", "-Xclang",
            build_text(self, "%s/lib64/libcudart.a", self->toolkit));
    ADD(command, "--cuda-host-only");
    add_host_flags(self, file, command);
    const char *output = build_file(self, file->source, "host.bc");
    finish(self, file, all, output);
    return output;
}

/* Without -g, the lines are there for anywarp-lower's errors. */
static const char *add_device_front_end(build *self, const unit *file, front_ends *all,
                                        const char *target) {
    const request *asked = self->asked;
    strings *command = begin_front_end(self, file, all, target);
    ADD(command, "--cuda-device-only", "-O3", "-fno-strict-aliasing",
        "-fno-strict-float-cast-overflow", "-Xclang", "-disable-lifetime-markers",
        "--cuda-noopt-device-debug",
        asked->has_debug || asked->has_device_debug ? "-g" : "-gline-tables-only",
        asked->has_no_fusion ? "-ffp-contract=off" : "-ffp-contract=fast");
    /* Lanes pass a variable to a shuffle that only the lane which is read has set. */
    ADD(command, "-Xclang", "-no-enable-noundef-analysis");
    if (asked->has_fast_math) ADD(command, "-fgpu-approx-transcendentals");
    if (asked->flushes_denormals) ADD(command, "-fgpu-flush-denormals-to-zero");
    add_all(command, &asked->device);
    const char *output = build_file(self, file->source, build_text(self, "%s.bc", target));
    finish(self, file, all, output);
    return output;
}

static bool run_front_ends(build *self, unit *file, front_ends *all) {
    if (!(has_device_code(file->language) ? run_with_mending(self, all->commands, all->count)
                                          : build_run(self, all->commands, all->count)))
        return false;
    for (size_t i = 0; i < all->count && all->rules[i] && !self->asked->is_dry_run; i++) {
        char *rule;
        size_t size;
        if (!build_read(all->rules[i], &rule, &size)) return false;
        rule_read(rule, &file->prerequisites);
        free(rule);
    }
    return true;
}

void begin_lowering(const build *self, const char *mode, strings *command) {
    const request *asked = self->asked;
    bool is_unoptimised =
        asked->has_device_debug || (asked->persona != AS_NVCC && asked->has_debug && asked->level &&
                                    !strcmp(asked->level, "0"));
    ADD(command, self->lower, mode, is_unoptimised ? "-O0" : "-O3");
    if (asked->has_debug || asked->has_device_debug || asked->sanitizes_addresses)
        ADD(command, "-g");
    if (asked->has_fast_math && !asked->needs_exact_math) ADD(command, "--fast-math");
    if (asked->has_no_fusion) ADD(command, "--no-fusion");
    if (asked->sanitizes_addresses) ADD(command, "--sanitize-address");
    if (asked->max_registers) strings_add(command, "--max-registers=%s", asked->max_registers);
}

static bool needs_own_front_end(const char *target) {
    return nvidia_arch_of(target) && nvidia_arch_of(target) != nvidia_arch_of(BASE_TARGET);
}

/* Adds the device's front ends, and writes the command that makes a bundle of their IR. */
static void plan_bundle(build *self, const unit *file, front_ends *all, strings *lowering) {
    const strings *targets = &self->targets;
    begin_lowering(self, "device", lowering);
    for (size_t i = 0; i < targets->count; i++)
        if (!needs_own_front_end(targets->items[i]))
            strings_add(lowering, "--target=%s", targets->items[i]);
    ADD(lowering, add_device_front_end(self, file, all, BASE_TARGET));
    for (size_t i = 0; i < targets->count; i++) {
        const char *target = targets->items[i];
        if (!needs_own_front_end(target)) continue;
        strings_add(lowering, "--input=%s", add_device_front_end(self, file, all, target));
        strings_add(lowering, "--target=%s", target);
    }
}

static bool make_object(build *self, unit *file, const char *host_ir, const char *device_part) {
    const char *registered = build_file(self, file->source, "registered.bc");
    strings command = {0};
    ADD(&command, self->lower, "host", host_ir, device_part, "-o", registered);
    if (!build_run(self, &command, 1)) return false;

    file->made = build_file(self, file->source, "o");
    ADD(&command, self->clang, "-w");
    add_source_flags(self, file, true, &command);
    add_host_flags(self, file, &command);
    ADD(&command, "-c", registered, "-o", file->made);
    return build_run(self, &command, 1);
}

static bool compile_with_kernels(build *self, unit *file) {
    const request *asked = self->asked;
    front_ends all = {0};
    if (asked->goal == GOAL_PREPROCESS) { /* the device's view, as with nvcc */
        file->made = add_device_front_end(self, file, &all, BASE_TARGET);
        return run_front_ends(self, file, &all);
    }
    bool is_device_only = asked->goal == GOAL_BUNDLE || asked->goal == GOAL_PTX;
    const char *host_ir = is_device_only ? NULL : add_host_front_end(self, file, &all);
    if (asked->is_relocatable && asked->goal < GOAL_BUNDLE) {
        const char *device_ir = add_device_front_end(self, file, &all, BASE_TARGET);
        return run_front_ends(self, file, &all) &&
               make_object(self, file, host_ir, build_text(self, "--relocatable=%s", device_ir));
    }

    strings lowering = {0};
    plan_bundle(self, file, &all, &lowering);
    bool is_read = run_front_ends(self, file, &all);
    if (!is_read || asked->goal >= GOAL_CHECK) {
        strings_free(&lowering);
        return is_read;
    }
    file->made = build_file(self, file->source, "awb");
    ADD(&lowering, "-o", file->made);
    return build_run(self, &lowering, 1) &&
           (is_device_only ||
            make_object(self, file, host_ir, build_text(self, "--bundle=%s", file->made)));
}

static bool compile_plain(build *self, unit *file) {
    const request *asked = self->asked;
    if (asked->goal == GOAL_BUNDLE || asked->goal == GOAL_PTX)
        return complain(0, "%s has no device code. If it has kernels, pass -x cu or -x hip",
                        file->source);
    const char *compiler = chosen_host_compiler(self);
    front_ends all = {0};
    strings *command = &all.commands[0];
    ADD(command, compiler ? compiler : self->clang, "-x",
        file->language == LANGUAGE_C ? "c" : "c++");
    if (!compiler && file->language == LANGUAGE_C) /* what gcc lets pass */
        ADD(command, "-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int",
            "-Wno-error=int-conversion", "-Wno-error=incompatible-pointer-types");
    add_source_flags(self, file, !compiler, command);
    add_host_flags(self, file, command);
    file->made = build_file(self, file->source, "o");
    finish(self, file, &all, file->made);
    if (run_front_ends(self, file, &all)) return true;
    if (file->language == LANGUAGE_CXX && asked->persona == AS_ANYWARP)
        complain(0, "%s was taken as plain C++. If it has device code, pass -x cu or -x hip",
                 file->source);
    return false;
}

bool compile_unit(build *self, unit *file) {
    self->file_count++;
    if (self->targets.count + 2 > MAX_FRONT_ENDS) return complain(0, "there are too many targets");
    return has_device_code(file->language) ? compile_with_kernels(self, file)
                                           : compile_plain(self, file);
}
