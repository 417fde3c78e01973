/* What a command line asks of the compiler. */
#ifndef TOOLS_CC_REQUEST_H
#define TOOLS_CC_REQUEST_H

#include "cc/words.h"

/* The name by which the compiler was called. */
typedef enum persona { AS_ANYWARP, AS_NVCC, AS_HIPCC, AS_AMD_CLANG } persona;

/* Of several, the last in this list holds. */
typedef enum goal {
    GOAL_PROGRAM,
    GOAL_ARCHIVE,
    GOAL_OBJECT,
    GOAL_DEVICE_LINK,
    GOAL_BUNDLE,
    GOAL_PTX,
    GOAL_CHECK,
    GOAL_PREPROCESS,
    GOAL_DEPENDENCIES,
    GOAL_ASK_CLANG,
    GOAL_LIST_REAL,
    GOAL_LIST_VIRTUAL,
    GOAL_PRINT_TOOLKIT,
    GOAL_VERSION,
    GOAL_HELP,
} goal;

typedef enum language {
    LANGUAGE_BY_NAME,
    LANGUAGE_LINKER_FLAG,
    LANGUAGE_BINARY, /* an object or a library */
    LANGUAGE_C,
    LANGUAGE_CXX,
    LANGUAGE_CUDA,
    LANGUAGE_HIP,
} language;

/* A zeroed request has the defaults. */
typedef struct request {
    persona persona;
    goal goal;
    language language; /* of the latest -x */

    strings inputs;   /* files and the linker's flags, in their order */
    buffer languages; /* a byte for each */
    strings kept;     /* owns the texts below */
    const char *output, *output_folder, *keep_folder, *bundle_extension;
    const char *dependency_file, *dependency_kind; /* "-MD" or "-MMD" */
    const char *host_compiler, *runtime;
    const char *level, *cxx_standard, *c_standard, *max_registers, *question;

    strings folders, system_folders, library_folders;
    strings common;     /* for the host's compiler and the device's alike */
    strings host;       /* for the host's alone */
    strings device;     /* for the device's front end alone */
    strings clang;      /* for both, but only if the host's compiler is Clang */
    strings link;       /* for the linker, in any order */
    strings rule_names; /* of -MT and -MQ */
    strings run_arguments;
    strings exact_targets, added_targets;

    bool shows_hip; /* it has a flag that only hipcc takes */
    bool is_verbose, is_dry_run, keeps_files, runs, is_shared, is_partial_link;
    bool is_relocatable, skips_device_link, has_phony_rules;
    bool has_debug, has_device_debug, has_openmp, is_instrumented, sanitizes_addresses;
    bool has_fast_math, needs_exact_math, has_no_fusion, flushes_denormals;

    buffer problem; /* why request_read returned false */
} request;

/* Adds what the words ask. It reads options files, and no others. */
bool request_read(request *self, const char *const *words, size_t count);
void request_free(request *self);

#endif
