#include "cc/poses.h"

#include "cc/targets.h"

void pose_version(const build *self) {
    printf("anywarp cc %s, which compiles CUDA and HIP for NVIDIA GPUs, AMD GPUs and the CPU.\n"
           "It is built on Clang, and is neither NVIDIA's compiler nor AMD's.\n",
           aw_version());
    if (self->asked->persona == AS_NVCC)
        puts("Build systems look for these two lines:\n"
             "nvcc: NVIDIA (R) Cuda compiler driver\n"
             "Cuda compilation tools, release 12.0, V12.0.0");
    if (self->asked->persona >= AS_HIPCC)
        puts("Build systems look for these two lines:\n"
             "HIP version: " HIP_VERSION_POSED "\n"
             "clang version 22");
}

/* CMake takes the folders, the default architecture and the host's linker from these lines. */
void pose_settings(const build *self) {
    const request *asked = self->asked;
    const char *top = self->toolkit;
    if (asked->persona == AS_AMD_CLANG)
        fprintf(stderr, "Found HIP installation: %s, version %s\nfront-end -target-cpu gfx90a \n",
                top, HIP_VERSION_POSED);
    if (asked->persona != AS_NVCC) return;
    fprintf(stderr,
            "#$ _HERE_=%s/bin\n#$ TOP=%s\n#$ NVVMIR_LIBRARY_DIR=%s/nvvm/libdevice\n"
            "#$ PATH=%s\n#$ INCLUDES=\"-I%s/include\"\n#$ LIBRARIES=\"-L%s/lib64\"\n"
            "#$ front-end -arch " BASE_TARGET "\n"
            "#$ %s \"-L%s/lib64\" -lcudadevrt -lcudart_static -lrt -lpthread -ldl\n",
            top, top, top, os_environment("PATH") ? os_environment("PATH") : "", top, top,
            asked->host_compiler ? asked->host_compiler : "g++", top);
}

/* To any other source, __HIP__ would promise AMD's builtins. */
void pose_for_source(const char *source, strings *command) {
    if (has_prefix(os_path_name(source), "CMakeHIPCompiler")) ADD(command, "-D__HIP__");
}
