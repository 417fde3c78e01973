/* Copies of arrays, and three-dimensional memory. */
#include "arrays.h"

static bool is_on_a_device(const copy_end *end) {
    aw_memory_info memory;
    return end->array || (memory_find(end->memory, &memory) && memory.kind == AW_MEMORY_DEVICE);
}

/* As for CUDA's other copies: pageable memory must be filled on return, even by an Async call. */
static bool must_wait(const box_copy *copied, bool is_async) {
    if (!is_async) return !is_on_a_device(&copied->to) || !is_on_a_device(&copied->from);
    return !copied->to.array && copied->kind != cudaMemcpyDeviceToDevice &&
           copied->kind != cudaMemcpyHostToDevice &&
           !memory_find(copied->to.memory, &(aw_memory_info){0});
}

static cudaError_t find_place(const box_copy *copied, const copy_end *end, aw_array_place *place) {
    if (end->array) {
        DO(resource_check(end->array, "array"));
        *place = (aw_array_place){end->array->array, .x_bytes = end->x_bytes, end->y, end->z};
        return cudaSuccess;
    }
    NEED(end->memory);
    bool has_slices = copied->depth > 1 || end->z;
    bool has_rows = has_slices || copied->height > 1 || end->y;
    if (has_rows && (end->pitch < copied->width || end->x_bytes > end->pitch - copied->width))
        return refuse(cudaErrorInvalidPitchValue, "a pitch of %zu does not hold %zu bytes from %zu",
                      end->pitch, copied->width, end->x_bytes);
    /* Programs give a height of 0 for the rows of a one-dimensional array's layers. */
    size_t rows = MAX(end->rows, 1);
    if (has_slices && (rows < copied->height || end->y > rows - copied->height))
        return refuse(cudaErrorInvalidValue, "a slice of %zu rows does not hold %zu from %zu",
                      end->rows, copied->height, end->y);
    *place = (aw_array_place){.memory = (char *)end->memory +
                                        (end->z * rows + end->y) * end->pitch + end->x_bytes,
                              .pitch = has_rows ? end->pitch : copied->width,
                              .rows = has_slices ? rows : copied->height};
    return cudaSuccess;
}

cudaError_t copy_box(box_copy copied, cudaStream_t stream, bool is_async) {
    if (copied.kind > cudaMemcpyDefault)
        return refuse(cudaErrorInvalidMemcpyDirection, "there is no kind of copy %d",
                      (int)copied.kind);
    if (!copied.width || !copied.height || !copied.depth) return cudaSuccess;
    aw_array_place to = {0}, from = {0};
    aw_stream *entered;
    DO(find_place(&copied, &copied.to, &to));
    DO(find_place(&copied, &copied.from, &from));
    cudaArray_const_t array = copied.to.array ? copied.to.array : copied.from.array;
    DO(stream_enter(array ? array->resource.site : NULL, stream, &entered));
    if (array) DO(refuse_if_captured(entered, "a copy of an array"));
    DO(error_of(
        array ? aw_array_copy_async(entered, &to, &from, copied.width, copied.height, copied.depth)
              : aw_copy_3d_async(entered, to.memory, to.pitch, to.rows, from.memory, from.pitch,
                                 from.rows, copied.width, copied.height, copied.depth)));
    if (aw_stream_is_captured(entered) || !must_wait(&copied, is_async)) return cudaSuccess;
    return error_of(aw_stream_wait(entered));
}

static size_t in_bytes(size_t count, size_t unit) {
    size_t bytes;
    return __builtin_mul_overflow(count, unit, &bytes) ? SIZE_MAX : bytes;
}

static copy_end end_of(cudaArray_const_t array, cudaPitchedPtr memory, cudaPos at, size_t unit) {
    return (copy_end){array, memory.ptr,   in_bytes(at.x, unit), at.y,
                      at.z,  memory.pitch, memory.ysize};
}

/* If there is an array, the width and both positions are in texels. CUDA's manual has bytes for the
 * position in memory, but its runtime takes texels there too. */
static cudaError_t copy_3d(const cudaMemcpy3DParms *copy, cudaStream_t stream, bool is_async) {
    NEED(copy);
    if ((copy->dstArray && copy->dstPtr.ptr) || (copy->srcArray && copy->srcPtr.ptr))
        return refuse(cudaErrorInvalidValue, "an end of the copy is both an array and memory");
    cudaArray_const_t array = copy->dstArray ? copy->dstArray : copy->srcArray;
    size_t unit = array ? bytes_per_texel(&array->format) : 1;
    if (copy->srcArray && bytes_per_texel(&copy->srcArray->format) != unit)
        return refuse(cudaErrorInvalidValue, "the two arrays' texels differ in size");
    return copy_box((box_copy){end_of(copy->dstArray, copy->dstPtr, copy->dstPos, unit),
                               end_of(copy->srcArray, copy->srcPtr, copy->srcPos, unit),
                               in_bytes(copy->extent.width, unit), copy->extent.height,
                               copy->extent.depth, copy->kind},
                    stream, is_async);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy) { return copy_3d(copy, NULL, false); }

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream) {
    return copy_3d(copy, stream, true);
}

#define IN_ARRAY(it, x, row) \
    { .array = (it), .x_bytes = (x), .y = (row) }
#define IN_MEMORY(start, step) \
    { .memory = (start), .pitch = (step) }

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x_bytes, size_t y, const void *from,
                                size_t pitch, size_t width, size_t height, cudaMemcpyKind kind) {
    box_copy copied = {IN_ARRAY(to, x_bytes, y), IN_MEMORY(from, pitch), width, height, 1, kind};
    return copy_box(copied, NULL, false);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x_bytes, size_t y, const void *from,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
    box_copy copied = {IN_ARRAY(to, x_bytes, y), IN_MEMORY(from, pitch), width, height, 1, kind};
    return copy_box(copied, stream, true);
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t x_bytes,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
    box_copy copied = {IN_MEMORY(to, pitch), IN_ARRAY(from, x_bytes, y), width, height, 1, kind};
    return copy_box(copied, NULL, false);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, cudaArray_const_t from,
                                       size_t x_bytes, size_t y, size_t width, size_t height,
                                       cudaMemcpyKind kind, cudaStream_t stream) {
    box_copy copied = {IN_MEMORY(to, pitch), IN_ARRAY(from, x_bytes, y), width, height, 1, kind};
    return copy_box(copied, stream, true);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x_bytes, size_t to_y,
                                     cudaArray_const_t from, size_t from_x_bytes, size_t from_y,
                                     size_t width, size_t height, cudaMemcpyKind kind) {
    box_copy copied = {IN_ARRAY(to, to_x_bytes, to_y),
                       IN_ARRAY(from, from_x_bytes, from_y),
                       width,
                       height,
                       1,
                       kind};
    return copy_box(copied, NULL, false);
}

/* A run of bytes goes on from row to row: the end of one, whole ones, and the start of another. */
static cudaError_t copy_run(box_copy run, cudaStream_t stream, bool is_async) {
    copy_end *array = run.to.array ? &run.to : &run.from;
    copy_end *memory = run.to.array ? &run.from : &run.to;
    DO(resource_check(array->array, "array"));
    size_t row = array->array->extent.width * bytes_per_texel(&array->array->format);
    size_t rows = MAX(1, array->array->extent.height), left = run.width;
    if (array->x_bytes >= row || array->y >= rows ||
        left > (rows - array->y) * row - array->x_bytes)
        return refuse(cudaErrorInvalidValue, "a copy of %zu bytes runs past its array", left);
    DO(check_region("the copy's memory", (region){memory->memory, .width = left}));
    for (memory->pitch = row; left; array->x_bytes = 0) {
        run.width = MIN(left, row - array->x_bytes);
        run.height = run.width == row ? left / row : 1;
        DO(copy_box(run, stream, is_async));
        left -= run.width * run.height;
        memory->memory = (const char *)memory->memory + run.width * run.height;
        array->y += run.height;
    }
    return cudaSuccess;
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x_bytes, size_t y, const void *from,
                              size_t bytes, cudaMemcpyKind kind) {
    box_copy run = {IN_ARRAY(to, x_bytes, y), IN_MEMORY(from, 0), bytes, 1, 1, kind};
    return copy_run(run, NULL, false);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x_bytes, size_t y, const void *from,
                                   size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
    box_copy run = {IN_ARRAY(to, x_bytes, y), IN_MEMORY(from, 0), bytes, 1, 1, kind};
    return copy_run(run, stream, true);
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t x_bytes, size_t y,
                                size_t bytes, cudaMemcpyKind kind) {
    box_copy run = {IN_MEMORY(to, 0), IN_ARRAY(from, x_bytes, y), bytes, 1, 1, kind};
    return copy_run(run, NULL, false);
}

cudaError_t cudaMemcpyFromArrayAsync(void *to, cudaArray_const_t from, size_t x_bytes, size_t y,
                                     size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
    box_copy run = {IN_MEMORY(to, 0), IN_ARRAY(from, x_bytes, y), bytes, 1, 1, kind};
    return copy_run(run, stream, true);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *memory, cudaExtent extent) {
    NEED(memory);
    *memory = make_cudaPitchedPtr(NULL, 0, extent.width, extent.height);
    return cudaMallocPitch(&memory->ptr, &memory->pitch, extent.width,
                           in_bytes(extent.height, extent.depth));
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
    if (extent.depth > 1 && extent.height > to.ysize)
        return refuse(cudaErrorInvalidValue, "a slice of %zu rows does not hold %zu", to.ysize,
                      extent.height);
    if (!extent.width || !extent.height || extent.height == to.ysize)
        return cudaMemset2DAsync(to.ptr, to.pitch, value, extent.width,
                                 in_bytes(extent.height, extent.depth), stream);
    size_t slice = in_bytes(to.ysize, to.pitch);
    DO(check_region("the fill's destination", (region){to.ptr,
                                                       extent.depth ? extent.width : 0,
                                                       {extent.height, to.pitch},
                                                       {extent.depth, slice}}));
    for (size_t z = 0; z < extent.depth; z++)
        DO(cudaMemset2DAsync((char *)to.ptr + z * slice, to.pitch, value, extent.width,
                             extent.height, stream));
    return cudaSuccess;
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
    DO(cudaMemset3DAsync(to, value, extent, NULL));
    return finish_fill(to.ptr);
}
