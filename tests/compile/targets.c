#include "support/process.h"

#include "base/os/os.h"
#include "compile/target.h"
#include "targets.h"

compile_target target_for(const char *arch) {
    compile_target parsed[2];
    OK(target_parse(arch, parsed, &(size_t){0}));
    const char *root = os_environment("ANYWARP_TEST_HIP_ROOT");
    if (parsed->backend == AW_BACKEND_HIP && root) parsed->runtime_folder = text_of("%s/lib", root);
    if (compiler_probe(parsed) == AW_ERROR_NO_LIBRARY) skip_for_lack_of("%s", aw_last_error());
    return *parsed;
}
