#include "cholesky/engine.h"
#include "cholesky/gpu/tasks.cuh"

/* Too many blocks do no harm, as the last ones find no task left. */
static aw_status count_blocks(aw_device *device, persistent_kernel *self) {
    size_t each = 4;
    if (aw_device_supports(device, AW_FEATURE_OCCUPANCY) == AW_OK)
        TRY(aw_kernel_occupancy(self->kernel, THREADS, 0, &each));
    self->blocks = MAX(1, each) * (size_t)aw_device_describe(device)->multiprocessors;
    return AW_OK;
}

aw_status gpu_load_kernels(numeric *factor) {
    aw_device *device = factor->analysis->device;
    kernel_set *self = &factor->kernels;
    const char *s = scalars[factor->factor_type].name, *t = scalars[factor->value_type].name;
    TRY(builtin_kernel(device, &self->factor_tiles.kernel, "factor_tiles<%s>", s));
    TRY(builtin_kernel(device, &self->factor_leaves, "factor_leaves<%s>", s));
    TRY(builtin_kernel(device, &self->assemble_blocks, "assemble_blocks<%s>", s));
    TRY(builtin_kernel(device, &self->forward_tiles.kernel, "forward_tiles<%s, %s>", s, t));
    TRY(builtin_kernel(device, &self->backward_tiles.kernel, "backward_tiles<%s, %s>", s, t));
    TRY(builtin_kernel(device, &self->forward_leaves, "forward_leaves<%s, %s>", s, t));
    TRY(builtin_kernel(device, &self->backward_leaves, "backward_leaves<%s, %s>", s, t));
    TRY(builtin_kernel(device, &self->begin_solve, "begin_solve<%s>", t));
    TRY(builtin_kernel(device, &self->assemble_rows, "assemble_rows<%s>", t));
    TRY(builtin_kernel(device, &self->load_values, "load_values<%s, %s>", s, t));
    TRY(builtin_kernel(device, &self->do_items, "do_items"));
    TRY(builtin_kernel(device, &self->inspect_items, "inspect_items"));
    TRY(builtin_kernel(device, &self->conclude_inspection, "conclude_inspection"));
    TRY(count_blocks(device, &self->factor_tiles));
    TRY(count_blocks(device, &self->forward_tiles));
    return count_blocks(device, &self->backward_tiles);
}
