/* Guessing which kernels and variables a source declares. anywarp must be told their names before
 * it compiles, but CUDA's programs ask for them afterwards. Macros can fool this either way. */
#ifndef COMPAT_CUDA_HIP_DECLARATIONS_H
#define COMPAT_CUDA_HIP_DECLARATIONS_H

#include "base/strings.h"

/* No list has a name twice. */
typedef struct declarations {
    strings kernels;         /* extern "C", since no others have a plain name to ask for */
    strings plain_variables; /* no templates */
    strings variables;       /* all */
} declarations;

void declarations_add(declarations *self, const char *source);
void declarations_free(declarations *self);

/* Whether an expression such as ns::table<4> names one of the variables. */
bool names_a_variable(const declarations *self, const char *expression);

#endif
