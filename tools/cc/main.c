/* The toolkit's nvcc, hipcc and clang++, which are `anywarp cc` under the names that builds know.
 */
#include "base/os/os.h"
#include "cc/cc.h"
#include "cli.h"

#include <string.h>

int main(int argc, char **argv) {
    os_program_begin(&argc, &argv);
    const char *name = os_path_name(argv[0]);
    persona called_as = strstr(name, "hipcc")   ? AS_HIPCC
                        : strstr(name, "clang") ? AS_AMD_CLANG
                                                : AS_NVCC;
    int exit_status = cc_run(called_as, argc - 1, argv + 1);
    if (fflush(stdout) == 0 && !ferror(stdout)) return exit_status;
    return complain(exit_status ? exit_status : EXIT_USAGE, "cannot write to standard output");
}
