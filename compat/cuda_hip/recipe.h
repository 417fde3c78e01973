/* All that a program gave to NVRTC. Written out as text, it is what stands for PTX here: the source
 * itself, which cuModuleLoadData compiles for whichever device it loads on. */
#ifndef COMPAT_CUDA_HIP_RECIPE_H
#define COMPAT_CUDA_HIP_RECIPE_H

#include "cuda_hip.h"

#include "base/strings.h"

/* Programs store recipes, so these letters cannot change. */
typedef enum ingredient {
    SOURCE = 'S',
    SOURCE_NAME = 'N',
    HEADER_NAME = 'H', /* the next item is its text */
    HEADER_TEXT = 'T',
    DEFINE = 'D',
    EXPRESSION = 'E', /* a kernel or variable that must be there, with no & or :: before it */
    VARIABLE = 'V',   /* an expression that is known to be one, whatever the source looks like */
    FAST_MATH = 'F',
    NO_FUSION = 'U',
} ingredient;

/* Each item is its ingredient's letter and then its text. */
typedef strings recipe;

void recipe_add(recipe *self, ingredient kind, const char *text);

/* The first text of that kind from `*at` on, or NULL. It moves `*at` past it. */
const char *recipe_next(const recipe *self, ingredient kind, size_t *at);

static inline const char *recipe_first(const recipe *self, ingredient kind) {
    return recipe_next(self, kind, &(size_t){0});
}

bool recipe_has(const recipe *self, ingredient kind, const char *text);

void recipe_write(const recipe *self, buffer *text);
bool is_recipe(const char *image);
cudaError_t recipe_read(const char *text, recipe *self);

/* Adds the files that the source and the headers include, from beside them or from `folders`. */
cudaError_t recipe_add_includes(recipe *self, const strings *folders);

/* Compiles it with `appendix` after its source. Kernels and variables are found by the functions
 * below; `kernel` is the name of one in the appendix, or NULL. */
aw_status recipe_build(const recipe *self, aw_device *device, const char *appendix,
                       const char *kernel, aw_module **module);
aw_kernel *built_kernel(const recipe *self, aw_module *module, const char *name);
void *built_variable(const recipe *self, aw_module *module, const char *name, size_t *bytes);

/* Whether two builds of it might each have a variable of their own. */
bool recipe_has_variables(const recipe *self);

/* The whole file, unless it is over 1 GiB. False if it cannot be read. */
bool read_file(const char *path, buffer *bytes);

#endif
