/* The flags of nvcc, of hipcc and of the host's compiler. Any other with one dash goes to the
 * compilers as it is, and they refuse what they do not know. */
#include "cc/flags.h"

#include <stddef.h>

#define IN(name) .field = offsetof(request, name)
#define LIST .is_list = true
#define BOOLEAN .choices = "true false"
#define DO(action) .act = (action)

const flag_row nvcc_flags[] = {
    /* Our own. */
    {"--targets", VALUE, append_pieces, IN(exact_targets)},
    {"--print-toolkit", BARE, set_goal, .number = GOAL_PRINT_TOOLKIT},

    /* What to make. */
    {"-c --compile", BARE, set_goal, .number = GOAL_OBJECT},
    {"-dc --device-c", BARE, means, .text = "-c -rdc=true"},
    {"-dw --device-w", BARE, means, .text = "-c -rdc=false"},
    {"-dlink --device-link", BARE, set_goal, .number = GOAL_DEVICE_LINK},
    {"-lib --lib", BARE, set_goal, .number = GOAL_ARCHIVE},
    {"-link --link", BARE, set_goal, .number = GOAL_PROGRAM},
    {"-ptx --ptx", BARE, set_goal, .number = GOAL_PTX},
    {"-fatbin --fatbin", BARE, set_goal, IN(bundle_extension), "fatbin", .number = GOAL_BUNDLE},
    {"-cubin --cubin", BARE, set_goal, IN(bundle_extension), "cubin", .number = GOAL_BUNDLE},
    {"-E --preprocess", BARE, set_goal, .number = GOAL_PREPROCESS},
    {"-fsyntax-only -fdevice-syntax-only --fdevice-syntax-only", BARE, set_goal,
     .number = GOAL_CHECK},
    {"-code-ls --list-gpu-code", BARE, set_goal, .number = GOAL_LIST_REAL},
    {"-arch-ls --list-gpu-arch", BARE, set_goal, .number = GOAL_LIST_VIRTUAL},
    {"-V --version", BARE, set_goal, .number = GOAL_VERSION},
    {"-h --help", BARE, set_goal, .number = GOAL_HELP},
    {"-run --run", BARE, switch_on, IN(runs)},
    {"-run-args --run-args", VALUE, append, IN(run_arguments), LIST},
    {"-r --relocatable-link", BARE, switch_on, IN(is_partial_link)},
    {"-rdc --relocatable-device-code", VALUE, switch_when, IN(is_relocatable), "true", BOOLEAN},
    {"-nodlink --no-device-link", BARE, switch_on, IN(skips_device_link)},
    {"-cuda --cuda -optix-ir --optix-ir -ltoir --ltoir -S -emit-llvm", BARE, refuse,
     .text = "anywarp cc does not write that kind of file"},
    {"-clean --clean-targets", BARE, refuse, .text = "remove the kept files yourself"},

    /* Files and folders. */
    {"-o --output-file --output", GLUED, set_text, IN(output)},
    {"-odir --output-directory", VALUE, set_text, IN(output_folder)},
    {"-optf --options-file", VALUE, read_file, LIST},
    {"-x --x", GLUED, DO(set_language)},
    {"-include --pre-include", VALUE, append, IN(common), "-include", LIST},
    {"-D --define-macro", GLUED, append, IN(common), "-D", LIST},
    {"-U --undefine-macro", GLUED, append, IN(common), "-U", LIST},
    {"-I --include-path", GLUED, append, IN(folders), LIST},
    {"-isystem --system-include", GLUED, append, IN(system_folders), LIST},
    {"-L --library-path", GLUED, append, IN(library_folders), LIST},
    {"-l --library", GLUED, for_linker, .text = "-l", LIST},
    {"-keep --keep -save-temps --save-temps", BARE, switch_on, IN(keeps_files)},
    {"-keep-dir --keep-dir", VALUE, set_text, IN(keep_folder)},
    {"-v --verbose", BARE, switch_on, IN(is_verbose)},
    {"-dryrun --dryrun -###", BARE, switch_on, IN(is_dry_run)},

    /* Dependencies. */
    {"--generate-dependencies", BARE, means, .text = "-M"},
    {"--generate-nonsystem-dependencies", BARE, means, .text = "-MM"},
    {"--generate-dependencies-with-compile", BARE, means, .text = "-MD"},
    {"--generate-nonsystem-dependencies-with-compile", BARE, means, .text = "-MMD"},
    {"--generate-dependency-targets", BARE, means, .text = "-MP"},
    {"--dependency-output", VALUE, set_text, IN(dependency_file)},
    {"--dependency-target-name", VALUE, append, IN(rule_names)},

    /* The other tools. */
    {"-ccbin --compiler-bindir", VALUE, set_text, IN(host_compiler)},
    {"-Xcompiler --compiler-options -Xarch_host", VALUE, DO(read_host_flags)},
    {"-Xlinker --linker-options", VALUE, DO(read_linker_flags)},
    {"-Xptxas --ptxas-options -Xcuda-ptxas", VALUE, DO(read_ptxas_flags)},
    {"-cudart --cudart", VALUE, set_text, IN(runtime), .choices = "none shared static"},

    /* The code. */
    {"-arch --gpu-architecture -code --gpu-code -gencode --generate-code", VALUE,
     DO(add_nvidia_target)},
    {"-m --machine", OPTIONAL, ignore, .choices = "64"},
    {"-m32", BARE, refuse, .text = "programs have 64 bits"},
    {"--optimize", VALUE, DO(set_level)},
    {"--debug", BARE, means, .text = "-g"},
    {"--profile", BARE, means, .text = "-pg"},
    {"-G --device-debug", BARE, switch_on, IN(has_device_debug)},
    {"-use_fast_math --use_fast_math", BARE, switch_on, IN(has_fast_math)},
    {"-fmad --fmad", VALUE, switch_when, IN(has_no_fusion), "false", BOOLEAN},
    {"-ftz --ftz", VALUE, set_flushing, BOOLEAN},
    {"-prec-div --prec-div -prec-sqrt --prec-sqrt", VALUE, set_precision, BOOLEAN},
    {"-maxrregcount --maxrregcount", VALUE, DO(set_registers)},
    {"-default-stream --default-stream -fgpu-default-stream", VALUE, set_stream,
     .choices = "legacy null per-thread"},
    {"-ftemplate-depth --ftemplate-depth", VALUE, append, IN(common), "-ftemplate-depth="},
    {"-ftemplate-backtrace-limit --ftemplate-backtrace-limit", VALUE, append, IN(common),
     "-ftemplate-backtrace-limit="},
    {"-noeh --no-exceptions", BARE, means, .text = "-fno-exceptions"},
    {"-no-align-double --no-align-double", BARE, refuse, .text = "doubles are aligned to 8 bytes"},
    {"-sanitize --sanitize", VALUE, refuse, .text = "use -fsanitize=address, and run on the CPU"},

    /* Warnings. */
    {"--disable-warnings", BARE, means, .text = "-w"},
    {"--Wreorder", BARE, means, .text = "-Wreorder"},
    {"--Wno-deprecated-declarations", BARE, means, .text = "-Wno-deprecated-declarations"},
    {"-Werror --Werror", OPTIONAL, set_warnings, LIST,
     .choices = "all-warnings cross-execution-space-call reorder deprecated-declarations "
                "default-stream-launch missing-launch-bounds ext-lambda-captures-this"},

    /* Always so: Clang's dialect allows these, and device code always has lines for its errors. */
    {"-extended-lambda --extended-lambda -expt-extended-lambda --expt-extended-lambda "
     "-expt-relaxed-constexpr --expt-relaxed-constexpr -lineinfo --generate-line-info --m64 "
     "-forward-unknown-to-host-compiler --forward-unknown-to-host-compiler "
     "-forward-unknown-to-host-linker --forward-unknown-to-host-linker -forward-unknown-opts "
     "--forward-unknown-opts -allow-unsupported-compiler --allow-unsupported-compiler",
     BARE, DO(ignore)},

    /* These tune NVIDIA's tools or what they print, and change no result. */
    {"-Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets -Wdefault-stream-launch "
     "--Wdefault-stream-launch -Wmissing-launch-bounds --Wmissing-launch-bounds "
     "-Wext-lambda-captures-this --Wext-lambda-captures-this -res-usage --resource-usage "
     "-src-in-ptx --source-in-ptx -restrict --restrict -dlto --dlink-time-opt -lto --lto "
     "-gen-opt-lto --gen-opt-lto -extra-device-vectorization --extra-device-vectorization "
     "-keep-device-functions --keep-device-functions -no-compress --no-compress -ewp "
     "--extensible-whole-program -err-no --display-error-number -no-err-no "
     "--no-display-error-number -objtemp --objdir-as-tempdir -noprof --dont-use-profile "
     "-use-local-env --use-local-env -nohdinitlist --no-host-device-initializer-list "
     "-nohdmoveforward --no-host-device-move-forward -jobserver --jobserver -reloc-ptx "
     "--relocatable-ptx -aug-hls --augment-host-linker-script",
     BARE, DO(ignore)},
    {"-Xnvlink --nvlink-options -Xfatbin --fatbin-options -Xcudafe --cudafe-options -Xcicc "
     "-Xarchive --archive-options -arbin --archiver-binary -cudadevrt --cudadevrt -ldir "
     "--libdevice-directory -target-dir --target-directory -opt-info --optimization-info -Ofc "
     "--Ofast-compile -dopt --dopt --threads -split-compile --split-compile "
     "-split-compile-extended --split-compile-extended -diag-error --diag-error -diag-suppress "
     "--diag-suppress -diag-warn --diag-warn -brief-diag --brief-diagnostics -jtd "
     "--jump-table-density -compress-mode --compress-mode -frandom-seed --frandom-seed "
     "-static-global-template-stub --static-global-template-stub "
     "-device-entity-has-hidden-visibility --device-entity-has-hidden-visibility "
     "-device-stack-protector --device-stack-protector -e --entries -time --time "
     "-fdevice-time-trace --fdevice-time-trace",
     VALUE, DO(ignore)},
    {"-t", OPTIONAL, ignore, .choices = "#"},
    {0},
};

const flag_row hipcc_flags[] = {
    {"--offload-arch --amdgpu-target --cuda-gpu-arch", VALUE, DO(add_amd_target)},
    {"--genco --cuda-device-only --offload-device-only", BARE, set_goal, IN(bundle_extension), "co",
     .number = GOAL_BUNDLE},
    {"--emit-static-lib", BARE, set_goal, .number = GOAL_ARCHIVE},
    {"-fgpu-rdc -fcuda-rdc", BARE, means, .text = "-rdc=true"},
    {"-fno-gpu-rdc -fno-cuda-rdc", BARE, means, .text = "-rdc=false"},
    {"-fgpu-flush-denormals-to-zero -fcuda-flush-denormals-to-zero", BARE, means,
     .text = "-ftz=true"},
    {"-fno-gpu-flush-denormals-to-zero", BARE, means, .text = "-ftz=false"},
    {"-fgpu-approx-transcendentals", BARE, append, IN(device)},
    {"-Xarch_device", VALUE, append, IN(device)},
    {"--cuda-host-only --offload-host-only", BARE,
     DO(ignore)}, /* CMake's probes; kernels do no harm */
    {"-mwavefrontsize64", BARE, refuse, .text = "warps have 32 lanes on every device"},
    {"--hipstdpar", PREFIX, refuse, .text = "anywarp lacks rocThrust's standard algorithms"},

    /* These find, or tune, AMD's tools and libraries, and change no result. */
    {"--hip-link -munsafe-fp-atomics -mno-unsafe-fp-atomics -mno-wavefrontsize64 -mcumode "
     "-mno-cumode -fhip-new-launch-api --offload-compress --no-offload-compress "
     "--offload-new-driver --no-offload-new-driver -fgpu-sanitize -fno-gpu-sanitize "
     "-fhip-fp32-correctly-rounded-divide-sqrt -fno-hip-fp32-correctly-rounded-divide-sqrt "
     "-fhip-kernel-arg-name --gpu-bundle-output --no-gpu-bundle-output",
     BARE, DO(ignore)},
    {"--rocm-path --hip-path --rocm-device-lib-path --hip-device-lib-path --hip-version "
     "--no-offload-arch -mcode-object-version -mprintf-kind -mllvm -parallel-jobs --offload-jobs "
     "--gpu-max-threads-per-block -Xoffload-linker",
     VALUE, DO(ignore)},
    {0},
};

const flag_row host_flags[] = {
    {"-D", GLUED, append, IN(common), "-D"},
    {"-U", GLUED, append, IN(common), "-U"},
    {"-I", GLUED, append, IN(folders)},
    {"-isystem", GLUED, append, IN(system_folders)},
    {"-include", VALUE, append, IN(common), "-include"},
    {"-imacros", VALUE, append, IN(common), "-imacros"},
    {"-iquote", GLUED, append, IN(common), "-iquote"},
    {"-idirafter", GLUED, append, IN(common), "-idirafter"},
    {"-Xpreprocessor", VALUE, append, IN(common), "-Xpreprocessor"},
    {"-Xclang", VALUE, append, IN(clang), "-Xclang"},
    {"-Xassembler", VALUE, append, IN(host), "-Xassembler"},
    {"--sysroot", VALUE, append, IN(common), "--sysroot="},
    {"-isysroot", VALUE, append, IN(common), "-isysroot"},
    {"--param", VALUE, append, IN(host), "--param="},
    {"--gcc-toolchain= --gcc-install-dir= --stdlib= --pedantic", PREFIX, append, IN(common)},
    {"-std --std", VALUE, DO(set_standard)},

    {"-print- --print- -dumpmachine -dumpversion", PREFIX, set_goal, IN(question),
     .number = GOAL_ASK_CLANG},
    {"-M", BARE, set_goal, IN(dependency_kind), "-MD", .number = GOAL_DEPENDENCIES},
    {"-MM", BARE, set_goal, IN(dependency_kind), "-MMD", .number = GOAL_DEPENDENCIES},
    {"-MD -MMD", BARE, set_text, IN(dependency_kind)},
    {"-MF", GLUED, set_text, IN(dependency_file)},
    {"-MT", GLUED, append, IN(rule_names)},
    {"-MQ", GLUED, DO(add_rule_name)},
    {"-MP", BARE, switch_on, IN(has_phony_rules)},

    {"-O", OPTIONAL, set_level, .choices = "# s z g fast"},
    {"-O", BARE, means, .text = "-O1"},
    {"-g0 -g -g1 -g2 -g3 -ggdb -ggdb1 -ggdb2 -ggdb3 -gdwarf -gdwarf-2 -gdwarf-3 -gdwarf-4 "
     "-gdwarf-5 "
     "-gline-tables-only",
     BARE, DO(set_debug)},
    {"-fsanitize", VALUE, DO(set_sanitizers)},
    {"-fopenmp -fopenmp=libomp -fopenmp=libgomp -fopenmp=libiomp5", BARE, switch_on,
     IN(has_openmp)},
    {"-ffast-math", BARE, DO(set_fast_math)},
    {"-ffp-contract", VALUE, set_fusion, .choices = "off on fast fast-honor-pragmas"},
    {"--coverage -coverage -ftest-coverage -fprofile-arcs -fprofile-generate", PREFIX,
     DO(set_coverage)},
    {"-funsafe-math -ffinite-math -fassociative-math -freciprocal-math -fno-signed-zeros "
     "-frounding-math -ftrapv -fstack- -fcf-protection -fvisibility -fprofile- "
     "-pg -finstrument- -fsanitize- -fno-sanitize -Wa,",
     PREFIX, append, IN(host)},
    /* Objects are machine code, which every linker takes. */
    {"-flto -fno-fat-lto-objects -ffat-lto-objects -fuse-linker-plugin -gsplit-dwarf", PREFIX,
     DO(ignore)},

    {"-L", GLUED, append, IN(library_folders)},
    {"-l", GLUED, for_linker, .text = "-l"},
    {"-Wl,", PREFIX, DO(for_linker)},
    {"-z", VALUE, for_linker, .text = "-Wl,-z,"},
    {"-u", VALUE, for_linker, .text = "-Wl,-u,"},
    {"-shared --shared", BARE, switch_on, IN(is_shared)},
    {"-static --static", BARE, refuse, .text = "a program must be able to load the GPU's driver"},
    {"-s -pie -no-pie -rdynamic -nostdlib -nostdlib++ -nostartfiles -nodefaultlibs", BARE, append,
     IN(link)},
    {"-static-lib -shared-lib -fuse-ld= --ld-path= --rtlib= -rtlib= --unwindlib= -unwindlib=",
     PREFIX, append, IN(link)},
    {0},
};
