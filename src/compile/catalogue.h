/* The library's built-in kernels, as the build gathers them: see cmake/catalogue.cmake. */
#ifndef COMPILE_CATALOGUE_H
#define COMPILE_CATALOGUE_H

#include <anywarp/kernel.h>

extern const aw_compile_options *const library_modules[], *const library_families[];

#endif
