/* The structs whose fields have the same names for both vendors. */
#ifndef TESTS_ABI_STRUCTS_H
#define TESTS_ABI_STRUCTS_H

#define CHECK_COPY_END_(ours, end, theirs, side)                 \
    CHECK_FIELD(ours, end.x_bytes, theirs, side##XInBytes)       \
    CHECK_FIELD(ours, end.y, theirs, side##Y)                    \
    CHECK_FIELD(ours, end.z, theirs, side##Z)                    \
    CHECK_FIELD(ours, end.level, theirs, side##LOD)              \
    CHECK_FIELD(ours, end.memory_type, theirs, side##MemoryType) \
    CHECK_FIELD(ours, end.host, theirs, side##Host)              \
    CHECK_FIELD(ours, end.device, theirs, side##Device)          \
    CHECK_FIELD(ours, end.array, theirs, side##Array)            \
    CHECK_FIELD(ours, end.pitch, theirs, side##Pitch)            \
    CHECK_FIELD(ours, end.rows, theirs, side##Height)

#define CHECK_COPY(ours, theirs)                         \
    CHECK_COPY_END_(ours, from, theirs, src)             \
    CHECK_COPY_END_(ours, to, theirs, dst)               \
    CHECK_FIELD(ours, width_bytes, theirs, WidthInBytes) \
    CHECK_FIELD(ours, height, theirs, Height)            \
    CHECK_FIELD(ours, depth, theirs, Depth)

#define CHECK_POOL_PROPERTIES(theirs)                                      \
    CHECK_FIELD(gpu_pool_properties, allocation_type, theirs, allocType)   \
    CHECK_FIELD(gpu_pool_properties, handle_types, theirs, handleTypes)    \
    CHECK_FIELD(gpu_pool_properties, location_type, theirs, location.type) \
    CHECK_FIELD(gpu_pool_properties, location_id, theirs, location.id)

#endif
