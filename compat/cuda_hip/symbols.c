/* The program's __device__, __constant__ and __managed__ variables. */
#include "cuda_hip.h"

static cudaError_t find(const void *symbol, void **address, size_t *bytes) {
    site *home;
    DO(current_site(&home));
    return registered_variable(home, symbol, address, bytes);
}

cudaError_t cudaGetSymbolAddress(void **address, const void *symbol) {
    NEED(address);
    return find(symbol, address, &(size_t){0});
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol) {
    NEED(bytes);
    return find(symbol, &(void *){0}, bytes);
}

/* `with_host` is the kind that this copy would have if its other end were on the host. */
static cudaError_t symbol_part(const void *symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                               cudaMemcpyKind with_host, void **part) {
    size_t size;
    DO(find(symbol, part, &size));
    if (kind != with_host && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
        return refuse(cudaErrorInvalidMemcpyDirection, "a variable is on the device");
    if (offset > size || bytes > size - offset)
        return refuse(cudaErrorInvalidValue, "%zu bytes from %zu on run past a variable of %zu",
                      bytes, offset, size);
    *part = (char *)*part + offset;
    return cudaSuccess;
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
    void *to;
    DO(symbol_part(symbol, bytes, offset, kind, cudaMemcpyHostToDevice, &to));
    return cudaMemcpy(to, from, bytes, kind);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
    void *from;
    DO(symbol_part(symbol, bytes, offset, kind, cudaMemcpyDeviceToHost, &from));
    return cudaMemcpy(to, from, bytes, kind);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
    void *to;
    DO(symbol_part(symbol, bytes, offset, kind, cudaMemcpyHostToDevice, &to));
    return cudaMemcpyAsync(to, from, bytes, kind, stream);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
    void *from;
    DO(symbol_part(symbol, bytes, offset, kind, cudaMemcpyDeviceToHost, &from));
    return cudaMemcpyAsync(to, from, bytes, kind, stream);
}
