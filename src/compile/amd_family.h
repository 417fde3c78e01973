/* AMD's generic targets, such as gfx11-generic, whose code runs on each chip of a family. */
#ifndef COMPILE_AMD_FAMILY_H
#define COMPILE_AMD_FAMILY_H

#include "compile/image.h"

/* The generic target whose code the chip runs, or NULL. */
const char *amd_family_of(const char *chip);

/* The first chip of a generic target, or NULL if `name` is none. */
const char *amd_first_of_family(const char *name);

/* If the image is for the chip's family, labels its code as the chip's own. */
void amd_specialize(image *code, const char *chip);

#endif
