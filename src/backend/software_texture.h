/* Arrays in a device's ordinary memory, and textures that kernels sample in software. */
#ifndef BACKEND_SOFTWARE_TEXTURE_H
#define BACKEND_SOFTWARE_TEXTURE_H

#include "backend/texture.h"

extern const texture_ops software_texture_ops;

#endif
