/* Describes a texture to the sampler in software. */
#ifndef BACKEND_SAMPLER_H
#define BACKEND_SAMPLER_H

#include "backend/texture.h"
#include "compile/prelude/aw_texture_abi.cuh"

/* `levels` has the first byte of each. */
aw_sampler software_sampler(const aw_array_options *layout, void *const *levels,
                            const aw_texture_options *options);

#endif
