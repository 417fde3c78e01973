/* The driver's modules and their functions. */
#ifndef COMPAT_CUDA_HIP_MODULES_H
#define COMPAT_CUDA_HIP_MODULES_H

#include "stored_program.h"

enum { MAX_PARAMETERS = 256 };

struct CUmod_st {
    resource resource;
    os_mutex lock;
    stored_program program; /* empty if it was loaded as compiled code */
    aw_module *module;
    buffer earlier; /* of pointers to the builds that `module` replaced */
    bool is_in_use; /* the program has been given a kernel or a variable */
    CUfunction functions;
};

struct CUfunc_st {
    CUfunction next;
    CUmodule module;
    aw_kernel *kernel;
    char name[];
};

void module_end(resource *ended);
cudaError_t module_function(CUmodule self, const char *name, CUfunction *function);

/* The stream has been found. */
cudaError_t function_launch(CUfunction self, const aw_shape *shape, cudaStream_t stream,
                            void **arguments);

#endif
