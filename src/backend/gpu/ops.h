/* The parts of the GPU backend's table. */
#ifndef BACKEND_GPU_OPS_H
#define BACKEND_GPU_OPS_H

#include "backend/gpu/gpu.h"

aw_status gpu_supports(backend_device *device, aw_feature feature);

aw_status gpu_copy_bytes(backend_device *device, void *stream, void *to, const void *from,
                         size_t bytes, bool is_foreign);
aw_status gpu_copy_box(backend_device *device, void *stream, const box *copied, bool is_foreign);
aw_status gpu_fill(backend_device *device, void *stream, void *to, uint64_t value,
                   size_t value_bytes, size_t count);
aw_status gpu_host_register(backend_device *device, void *start, size_t bytes, void **for_kernels);
aw_status gpu_connect(backend_device *device, backend_device *peer);

gpu_place gpu_place_of(gpu_device *gpu, const void *pointer);

/* False if the copy is better left to the driver. Otherwise it is done, or `status` says why not.
 */
bool gpu_try_staged_copy(gpu_device *gpu, void *stream, void *to, const void *from, size_t bytes,
                         aw_status *status);
void gpu_staging_free(gpu_device *gpu);

aw_status gpu_module_load(backend_device *device, const void *code, size_t size, void **module);
void gpu_module_unload(backend_device *device, void *module);
aw_status gpu_module_kernel(backend_device *device, void *module, const char *symbol,
                            backend_kernel *kernel);
aw_status gpu_module_global(backend_device *device, void *module, const char *symbol,
                            void **pointer, size_t *bytes);
aw_status gpu_launch(backend_device *device, void *stream, const backend_kernel *kernel,
                     const launch_shape *shape, void **args);
aw_status gpu_supports_occupancy(backend_device *device);
aw_status gpu_occupancy(backend_device *device, const backend_kernel *kernel, size_t block_threads,
                        size_t shared_bytes, int *blocks);

bool gpu_may_be_capturing(gpu_device *gpu, void *stream);

extern const pool_ops gpu_pool_ops;
extern const graph_ops gpu_graph_ops;
extern const struct texture_ops gpu_texture_ops;
extern const struct external_ops gpu_external_ops;
extern const struct virtual_ops gpu_virtual_ops;
extern const struct tuning_ops gpu_tuning_ops;

#endif
