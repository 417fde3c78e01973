/* anywarp cc. */
#include "cc/cc.h"

#include "base/os/file_id.h"
#include "cc/compile.h"
#include "cc/languages.h"
#include "cc/libraries.h"
#include "cc/link.h"
#include "cc/poses.h"
#include "cc/rules.h"
#include "cc/targets.h"
#include "cc/toolkit.h"
#include "cli.h"
#include "compile/bundle_text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "Usage: anywarp cc [FLAG]... FILE... [-o OUT]\n"
    "\n"
    "Compiles and links CUDA, HIP, C++ and C into one program that runs on NVIDIA GPUs, AMD GPUs\n"
    "and the CPU. It takes the flags of nvcc and of hipcc, of which these are a few.\n"
    "\n"
    "  -o OUT             the file to write\n"
    "  -c                 compile, and do not link\n"
    "  -x LANGUAGE        cu, hip, c++ or c, whatever the files' names\n"
    "  -g                 let gdb stop in kernels on the CPU; -G also leaves them unoptimised\n"
    "  -fsanitize=address report stray accesses, in kernels on the CPU too\n"
    "  --targets LIST     only these, such as cpu or compute_90,gfx942; or set ANYWARP_CC_TARGETS\n"
    "  --use_fast_math    faster and less exact maths\n"
    "  --device-c         compile for a device link, as -rdc=true -c does\n"
    "  --fatbin           write only the device code, for cuModuleLoad; --ptx writes it as text\n"
    "  --shared           make a shared library\n"
    "  --cudart KIND      link the static runtime, as programs do by default, or the shared one\n"
    "  --verbose          print each command\n"
    "  --keep             keep the intermediate files\n"
    "  --print-toolkit    print a folder with bin/nvcc and bin/hipcc, for build systems\n"
    "  --version          print the version\n"
    "\n"
    "Exits with 0, with 1 if it did not build, or with 2 for a usage error.\n";

enum { EXIT_NOT_BUILT = 1 };

static bool links(const request *asked) {
    return asked->goal <= GOAL_ARCHIVE || asked->goal == GOAL_DEVICE_LINK;
}

static const char *in_output_folder(build *self, const char *path) {
    const char *folder = self->asked->output_folder;
    return folder && !os_path_is_absolute(path) ? build_text(self, "%s/%s", folder, path) : path;
}

static const char *renamed(build *self, const char *path, const char *extension) {
    return build_text(self, "%.*s.%s", stem_length(path), path, extension);
}

static const char *object_of(build *self, const char *source) {
    return in_output_folder(self, renamed(self, os_path_name(source), "o"));
}

/* What is made of the source or, in a link, of all the inputs. */
static const char *output_of(build *self, const char *source) {
    const request *asked = self->asked;
    if (asked->goal == GOAL_DEPENDENCIES && asked->dependency_file) return asked->dependency_file;
    if (asked->output) return in_output_folder(self, asked->output);
    const char *name = os_path_name(source);
    switch (asked->goal) {
    case GOAL_PROGRAM: return in_output_folder(self, "a.out");
    case GOAL_ARCHIVE: return in_output_folder(self, "a.a");
    case GOAL_DEVICE_LINK: return in_output_folder(self, "a_dlink.o");
    case GOAL_OBJECT: return object_of(self, source);
    case GOAL_BUNDLE: return in_output_folder(self, renamed(self, name, asked->bundle_extension));
    case GOAL_PTX: return in_output_folder(self, renamed(self, name, "ptx"));
    default: return "-";
    }
}

/* NULL unless a dependency file is to be written beside the output. */
static const char *rule_file_of(build *self, const char *source) {
    const request *asked = self->asked;
    if (!asked->dependency_kind || asked->goal == GOAL_DEPENDENCIES) return NULL;
    if (asked->dependency_file) return asked->dependency_file;
    return renamed(self, asked->output ? output_of(self, source) : object_of(self, source), "d");
}

static bool spares_inputs(const request *asked, const char *output) {
    for (size_t i = 0; output && i < asked->inputs.count; i++)
        if (asked->languages.bytes[i] != LANGUAGE_LINKER_FLAG && !os_file_is_stream(output) &&
            os_is_same_destination(output, asked->inputs.items[i]))
            return complain(0, "\"%s\" is an input, and would be overwritten", output);
    return true;
}

static bool check_files(build *self, const unit *units) {
    const request *asked = self->asked;
    size_t source_count = 0;
    for (const unit *file = units; file < units + asked->inputs.count; file++) {
        if (file->language == LANGUAGE_LINKER_FLAG || library_kind_of(file->source)) continue;
        os_file_status status;
        int error = os_file_stat(file->source, &status);
        if (error) return complain(0, "cannot read \"%s\": %s", file->source, os_error_text(error));
        source_count += is_source(file->language);
        if (!spares_inputs(asked, output_of(self, file->source)) ||
            !spares_inputs(asked, rule_file_of(self, file->source)))
            return false;
    }
    if (links(asked)) return true;
    if (!source_count)
        return complain(0, "no input is a .cu, .hip, .cpp or .c file. -x gives the language");
    return source_count == 1 || !asked->output || asked->goal == GOAL_DEPENDENCIES ||
           complain(0, "-o names one file, but each of %zu sources has its own", source_count);
}

/* Fast maths only allows denormals to be flushed, but -ftz=true by itself demands it. */
static bool check_targets(const build *self) {
    if (!self->asked->flushes_denormals || self->asked->has_fast_math) return true;
    for (size_t i = 0; i < self->targets.count; i++)
        if (has_prefix(self->targets.items[i], "cpu"))
            return complain(0, "-ftz=true is not supported on the CPU, which keeps denormals. Drop "
                               "it, or name only GPUs with --targets");
    return true;
}

static bool deliver_as_text(const build *self, const char *path, const char *output) {
    char *bytes;
    size_t size;
    if (!build_read(path, &bytes, &size)) return false;
    buffer text = {0};
    bool is_done = bundle_text_write(bytes, size, &text) == AW_OK
                       ? build_write(self, output, &text)
                       : complain(0, "%s", aw_last_error());
    buffer_free(&text);
    free(bytes);
    return is_done;
}

static bool deliver(build *self, const unit *file) {
    const char *output = output_of(self, file->source);
    switch (self->asked->goal) {
    case GOAL_OBJECT:
    case GOAL_BUNDLE:
    case GOAL_PREPROCESS: return build_deliver(self, file->made, output);
    case GOAL_PTX: return self->asked->is_dry_run || deliver_as_text(self, file->made, output);
    default: return true;
    }
}

/* Sources that share a dependency file each add their rule to it. */
static bool write_rules(build *self, const unit *units, const unit *latest) {
    const request *asked = self->asked;
    const char *path = rule_file_of(self, latest->source);
    bool is_goal = asked->goal == GOAL_DEPENDENCIES;
    if (is_goal) path = output_of(self, latest->source);
    if (!path) return true;
    bool is_shared = strcmp(path, "-") != 0 && (asked->dependency_file || asked->output);
    buffer rules = {0};
    for (const unit *file = is_shared ? units : latest; file <= latest; file++)
        if (is_source(file->language))
            rule_write(asked, (is_goal ? object_of : output_of)(self, file->source),
                       &file->prerequisites, &rules);
    bool is_written = build_write(self, path, &rules);
    buffer_free(&rules);
    return is_written;
}

static bool make_all(build *self, unit *units) {
    strings objects = {0};
    bool is_good = true;
    for (unit *file = units; is_good && file < units + self->asked->inputs.count; file++) {
        if (is_source(file->language))
            is_good =
                compile_unit(self, file) && write_rules(self, units, file) && deliver(self, file);
        ADD(&objects, file->made ? file->made : file->source);
    }
    if (is_good && links(self->asked))
        is_good = objects.failed ? complain(0, "out of memory")
                                 : link_inputs(self, &objects, output_of(self, ""));
    strings_free(&objects);
    return is_good;
}

/* The program takes this process's place, and so gives the exit status. */
static int become(const char *program, const strings *arguments) {
    strings command = {0};
    ADD(&command, program);
    add_all(&command, arguments);
    if (!command.failed) execv(program, command.items);
    int error = errno;
    strings_free(&command);
    return complain(EXIT_NOT_BUILT, "cannot run %s: %s", program, os_error_text(error));
}

static int make(build *self) {
    const request *asked = self->asked;
    size_t count = asked->inputs.count;
    if (!count) return complain(EXIT_USAGE, "cc needs a file. `anywarp cc --help` tells more");
    unit *units = calloc(count, sizeof *units);
    if (!units) return complain(EXIT_NOT_BUILT, "out of memory");
    targets_choose(asked, &self->targets);
    toolkit_order_headers(self);
    for (size_t i = 0; i < count; i++)
        units[i] = (unit){.source = asked->inputs.items[i], .language = language_of_input(self, i)};

    int exit_status = check_files(self, units) && check_targets(self) ? EXIT_NOT_BUILT : EXIT_USAGE;
    if (exit_status != EXIT_USAGE && toolkit_find_tools(self)) {
        if (build_begin(self) && make_all(self, units)) exit_status = 0;
        build_end(self);
    }
    for (size_t i = 0; i < count; i++) strings_free(&units[i].prerequisites);
    free(units);
    bool runs = asked->runs && asked->goal == GOAL_PROGRAM && !asked->is_dry_run;
    return !exit_status && runs ? become(output_of(self, ""), &asked->run_arguments) : exit_status;
}

static int ask_clang(build *self) {
    strings question = {0};
    ADD(&question, self->asked->question);
    int exit_status = toolkit_find_tools(self) ? become(self->clang, &question) : EXIT_NOT_BUILT;
    strings_free(&question);
    return exit_status;
}

static int answer(build *self) {
    const request *asked = self->asked;
    if (asked->goal == GOAL_HELP) {
        fputs(usage, stdout);
    } else if (asked->goal == GOAL_VERSION) {
        pose_version(self);
    } else if (asked->goal == GOAL_LIST_REAL || asked->goal == GOAL_LIST_VIRTUAL) {
        for (const nvidia_arch *arch = nvidia_archs; arch->number; arch++)
            printf("%s_%d\n", asked->goal == GOAL_LIST_REAL ? "sm" : "compute", arch->number);
    } else if (!toolkit_find(self)) {
        return EXIT_NOT_BUILT;
    } else if (asked->goal == GOAL_PRINT_TOOLKIT) {
        puts(self->toolkit);
    } else {
        if (asked->is_verbose || asked->is_dry_run) pose_settings(self);
        if (asked->goal == GOAL_ASK_CLANG) return ask_clang(self);
        return asked->is_verbose && !asked->inputs.count ? 0 : make(self);
    }
    return 0;
}

/* The variables by which nvcc's and hipcc's users add flags. */
static bool read_variable(request *asked, const char *name) {
    const char *value = os_environment(name);
    strings words = {0};
    if (value && !split_quoted(value, " \t\n", &words))
        buffer_print(&asked->problem, "a quote is left open in %s", name);
    bool is_good = !asked->problem.size && request_read(asked, strings_list(&words), words.count);
    strings_free(&words);
    return is_good;
}

int cc_run(persona called_as, int count, char **words) {
    request asked = {.persona = called_as};
    build self = {.asked = &asked};
    bool is_read = (called_as != AS_NVCC || read_variable(&asked, "NVCC_PREPEND_FLAGS")) &&
                   request_read(&asked, (const char *const *)words, (size_t)count) &&
                   (called_as != AS_NVCC || read_variable(&asked, "NVCC_APPEND_FLAGS")) &&
                   (called_as != AS_HIPCC || read_variable(&asked, "HIPCC_COMPILE_FLAGS_APPEND"));
    int exit_status =
        is_read ? answer(&self) : complain(EXIT_USAGE, "%s", buffer_text(&asked.problem));
    strings_free(&self.targets);
    strings_free(&self.header_flags);
    strings_free(&self.users_folders);
    strings_free(&self.texts);
    request_free(&asked);
    return exit_status;
}

int cc_command(int argc, char **argv) { return cc_run(AS_ANYWARP, argc - 1, argv + 1); }
