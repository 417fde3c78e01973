/* anywarp compile. */
#include "cli.h"

#include <anywarp/kernel.h>

#include "base/os/os.h"
#include "base/sources.h"

#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: anywarp compile FILE.cu --kernel NAME --target LIST -o OUT [OPTION]...\n"
    "\n"
    "Compiles kernels into a bundle, which aw_module_load loads with no compiler. It needs no\n"
    "GPU, but NVRTC for NVIDIA's targets, hipRTC for AMD's and a C++ compiler for the CPU.\n"
    "\n"
    "  --kernel NAME     a kernel to launch, such as scale or 'sum<float, 4>'; one for each\n"
    "  --global NAME     a __device__ or __constant__ variable that the host uses; one for each\n"
    "  --target LIST     such as sm_75,sm_90a,compute_75,gfx942,gfx1100,cpu\n"
    "  -o, --output OUT  the bundle to write\n"
    "  -D NAME[=VALUE]   define a macro\n"
    "  -I FOLDER         look here too for #include files\n"
    "  --fast-math       faster and less exact maths\n"
    "  --depfile FILE    write a Makefile rule that lists the files that were read\n"
    "\n"
    "Exits with 0, with 1 if it did not compile, or with 2 for a usage error or a file that\n"
    "cannot be read or written.\n";

enum { EXIT_NOT_COMPILED = 1, GO_ON = -1 };

typedef struct request {
    const char *source, *output, *depfile;
    strings kernels, globals, targets, defines, folders;
    uint64_t flags;
} request;

static void add_targets(strings *targets, const char *list) {
    static const char separators[] = ", ";
    for (size_t length; *(list += strspn(list, separators)); list += length) {
        length = strcspn(list, separators);
        strings_add(targets, "%.*s", (int)length, list);
    }
}

static int read_options_into(request *asked, int argc, char **argv) {
    enum { KERNEL = UINT8_MAX + 1, GLOBAL, TARGET, FAST_MATH, DEPFILE, HELP };
    static const struct option options[] = {
        {"kernel", required_argument, NULL, KERNEL}, {"global", required_argument, NULL, GLOBAL},
        {"target", required_argument, NULL, TARGET}, {"output", required_argument, NULL, 'o'},
        {"fast-math", no_argument, NULL, FAST_MATH}, {"depfile", required_argument, NULL, DEPFILE},
        {"help", no_argument, NULL, HELP},           {0}};
    for (int option; (option = next_option_of(argc, argv, ":ho:D:I:", options)) != -1;) {
        switch (option) {
        case KERNEL: strings_add(&asked->kernels, "%s", optarg); break;
        case GLOBAL: strings_add(&asked->globals, "%s", optarg); break;
        case 'D': strings_add(&asked->defines, "%s", optarg); break;
        case 'I': strings_add(&asked->folders, "%s", optarg); break;
        case TARGET: add_targets(&asked->targets, optarg); break;
        case 'o': asked->output = optarg; break;
        case DEPFILE: asked->depfile = optarg; break;
        case FAST_MATH: asked->flags |= AW_COMPILE_FAST_MATH; break;
        case 'h':
        case HELP: fputs(usage, stdout); return 0;
        default: return EXIT_USAGE;
        }
    }
    return GO_ON;
}

static const char *missing_part(const request *asked) {
    if (!asked->source) return "a .cu file";
    if (!asked->kernels.count) return "--kernel NAME";
    if (!asked->targets.count) return "--target LIST";
    return asked->output && *asked->output ? NULL : "-o OUT";
}

static int read_request(request *asked, int argc, char **argv) {
    int exit_status = read_options_into(asked, argc, argv);
    if (exit_status != GO_ON) return exit_status;
    if (asked->kernels.failed || asked->globals.failed || asked->targets.failed ||
        asked->defines.failed || asked->folders.failed)
        return complain(EXIT_NOT_COMPILED, "out of memory");
    if (argc - optind > 1)
        return complain(EXIT_USAGE,
                        "compile takes one file, but was given \"%s\" and \"%s\". Each kernel "
                        "needs its own --kernel",
                        argv[optind], argv[optind + 1]);
    asked->source = argv[optind];
    return GO_ON;
}

static int write_output(const char *path, const void *bytes, size_t size) {
    int error = os_file_replace(path, bytes, size, false);
    return error ? complain(EXIT_USAGE, "cannot write \"%s\": %s", path, os_error_text(error)) : 0;
}

static void append_for_make(buffer *to, const char *path) {
    for (; *path; path++)
        buffer_print(to, "%s%c", *path == '$' ? "$" : strchr(" #", *path) ? "\\" : "", *path);
}

static int write_depfile(const request *asked, const strings *paths) {
    buffer rule = {0};
    append_for_make(&rule, asked->output);
    buffer_print(&rule, ":");
    for (size_t i = 0; i < paths->count; i++) {
        buffer_print(&rule, " \\\n  ");
        append_for_make(&rule, paths->items[i]);
    }
    buffer_print(&rule, "\n");
    int exit_status = rule.failed ? complain(EXIT_NOT_COMPILED, "out of memory")
                                  : write_output(asked->depfile, rule.bytes, rule.size);
    buffer_free(&rule);
    return exit_status;
}

static void print_warning(void *context, aw_log_level level, const char *message) {
    (void)context;
    if (level == AW_LOG_WARNING) fprintf(stderr, "%s\n", message);
}

static int build(const request *asked, sources *files) {
    const char *missing = missing_part(asked);
    if (missing)
        return complain(EXIT_USAGE, "compile needs %s. `anywarp compile --help` tells more",
                        missing);
    if (!sources_add_main(files, asked->source) || !sources_read(files))
        return complain(EXIT_USAGE, "%s", buffer_text(&files->problem));
    aw_header headers[SOURCES_MAX_FILES] = {0};
    for (size_t i = 1; i < files->texts.count; i++)
        headers[i - 1] = (aw_header){files->names.items[i], files->texts.items[i]};
    aw_compile_options options = {.struct_size = sizeof options,
                                  .name = asked->source,
                                  .source = files->texts.items[0],
                                  .headers = headers,
                                  .kernels = strings_list(&asked->kernels),
                                  .globals = strings_list(&asked->globals),
                                  .defines = strings_list(&asked->defines),
                                  .flags = asked->flags};
    for (const char *const *path = AW_NAMES(asked->output, asked->depfile); *path; path++)
        if (sources_have(files, *path))
            return complain(EXIT_USAGE, "%s is an input, so it cannot be an output", *path);
    if (check_outputs((const char *[]){asked->output, asked->depfile}, 2)) return EXIT_USAGE;

    if (!os_environment("ANYWARP_LOG")) aw_set_log(AW_LOG_WARNING, print_warning, NULL);
    void *bytes;
    size_t size;
    aw_status status = aw_bundle_compile(&options, strings_list(&asked->targets), &bytes, &size);
    if (status != AW_OK)
        return complain(status == AW_ERROR_INVALID_ARGUMENT ? EXIT_USAGE : EXIT_NOT_COMPILED, "%s",
                        aw_last_error());
    /* The bundle comes last, so that a build tool never finds it without its rule. */
    int exit_status = asked->depfile ? write_depfile(asked, &files->paths) : 0;
    if (exit_status == 0) exit_status = write_output(asked->output, bytes, size);
    aw_bundle_free(bytes);
    return exit_status;
}

int compile_command(int argc, char **argv) {
    request asked = {0};
    int exit_status = read_request(&asked, argc, argv);
    sources files = {.folders = asked.folders}; /* which it frees */
    if (exit_status == GO_ON) exit_status = build(&asked, &files);
    sources_free(&files);
    strings *lists[] = {&asked.kernels, &asked.globals, &asked.targets, &asked.defines};
    for (size_t i = 0; i < COUNT_OF(lists); i++) strings_free(lists[i]);
    return exit_status;
}
