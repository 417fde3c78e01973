/* The parts of the CPU backend's table. */
#ifndef BACKEND_CPU_CPU_H
#define BACKEND_CPU_CPU_H

#include "backend/cpu/queue.h"

/* For an entry of a table that asks for what the CPU always has. */
aw_status cpu_succeed(backend_device *device);

aw_status cpu_alloc(backend_device *device, aw_memory_kind kind, size_t bytes, void **pointer);
aw_status cpu_free(backend_device *device, aw_memory_kind kind, void *pointer);
aw_status cpu_copy(backend_device *device, void *stream, void *to, const void *from, size_t bytes,
                   bool is_foreign);
aw_status cpu_copy_box(backend_device *device, void *stream, const box *copied, bool is_foreign);
aw_status cpu_host_register(backend_device *device, void *start, size_t bytes, void **for_kernels);
aw_status cpu_host_unregister(backend_device *device, void *start);
aw_status cpu_fill(backend_device *device, void *stream, void *to, uint64_t value,
                   size_t value_bytes, size_t count);

aw_status cpu_module_load(backend_device *device, const void *code, size_t size, void **module);
void cpu_module_unload(backend_device *device, void *module);
aw_status cpu_module_kernel(backend_device *device, void *module, const char *symbol,
                            backend_kernel *kernel);
aw_status cpu_module_global(backend_device *device, void *module, const char *symbol,
                            void **pointer, size_t *bytes);
aw_status cpu_launch(backend_device *device, void *stream, const backend_kernel *kernel,
                     const launch_shape *shape, void **args);

extern const pool_ops cpu_pool_ops;
extern const graph_ops cpu_graph_ops;
extern const struct external_ops cpu_external_ops;
extern const struct virtual_ops cpu_virtual_ops;

#endif
