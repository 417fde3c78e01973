// CUDA's qualifiers, for Clang in its CUDA mode. There __noinline__ is a keyword.
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device, section("aw_managed")))
#define __grid_constant__ __attribute__((grid_constant))
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __inline_hint__ __inline__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __maxnreg__(registers)
#define __device_builtin__

// Clang's <new> calls these, so they come before any header of the host's.
extern "C" {
__device__ void *malloc(__SIZE_TYPE__ bytes) __attribute__((nothrow, malloc));
__device__ void free(void *memory) __attribute__((nothrow));
__device__ int printf(const char *format, ...);
__device__ void __assertfail(const char *condition, const char *file, unsigned line,
                             const char *function, __SIZE_TYPE__ character_size);
}
