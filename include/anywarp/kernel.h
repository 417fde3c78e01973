/* Compiling, loading and launching kernels. docs/runtime/kernels.md describes the language. */
#ifndef ANYWARP_KERNEL_H
#define ANYWARP_KERNEL_H

#include <anywarp/stream.h>

#ifdef __cplusplus
#include <type_traits>
#endif

typedef struct aw_module aw_module;
typedef struct aw_kernel aw_kernel;

/* A file that the source may #include. Naming any other is a compile error. */
typedef struct aw_header {
    const char *name; /* "vector.h" or "util/vector.h" */
    const char *text;
} aw_header;

/* Lists end with a zeroed item, which these add. */
#ifdef __cplusplus
#define AW_NAMES(...) AW_LIST_(const char *, __VA_ARGS__)
#else
#define AW_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#endif
#define AW_HEADERS(...) AW_LIST_(aw_header, __VA_ARGS__)

enum {
    AW_COMPILE_FAST_MATH = 1, /* faster and less exact maths */
    AW_COMPILE_NO_CACHE = 2,  /* neither read nor write the disk cache */
    AW_COMPILE_NO_FUSION = 4, /* a * b + c rounds twice, unless it is written as fma() */
    /* The module also finds each extern "C" kernel, and each variable of the global namespace that
     * is neither static nor const. `kernels` may then be empty, and may name variables too. Not
     * for a bundle. */
    AW_COMPILE_LINK_NAMES = 8,
};

typedef struct aw_compile_options {
    size_t struct_size;
    const char *source;         /* required: C++17 in CUDA spelling */
    const char *const *kernels; /* required: AW_NAMES("scale", "ns::sum<float, 4>") */
    const char *name;           /* what messages call the source; "kernel.cu" by default */
    const aw_header *headers;   /* AW_HEADERS({"a.h", text}) */
    const char *const *defines; /* AW_NAMES("TILE=16", "CHECKED") */
    const char *const *globals; /* the __device__ and __constant__ variables that the host uses */
    uint64_t flags;
} aw_compile_options;
#define AW_COMPILE_OPTIONS(...) AW_OPTIONS_(aw_compile_options, __VA_ARGS__)

/* Compiles for the device, or takes the result from the disk cache without loading a compiler. */
AW_API aw_status aw_module_compile(aw_device *device, const aw_compile_options *options,
                                   aw_module **module);

/* Compiles ahead of time, with no device, into a bundle: bytes that every later release can load.
 * `targets` is AW_NAMES("sm_90", "compute_75", "gfx942", "cpu"), as docs/runtime/bundles.md
 * explains. Each needs its compiler, and all must compile. The caller frees `*bytes` with
 * aw_bundle_free. */
AW_API aw_status aw_bundle_compile(const aw_compile_options *options, const char *const *targets,
                                   void **bytes, size_t *size);
AW_API void aw_bundle_free(void *bytes);

/* Loads compiled code, with no compiler: the best image of a bundle, or a vendor's own cubin,
 * fatbin, PTX or AMD code object (bare or in an offload bundle). The bytes are copied, and need no
 * alignment or NUL. AW_ERROR_BAD_IMAGE if they are damaged or hold nothing for this device, and
 * AW_ERROR_VERSION for a bundle of a later format. Load only what you would run as a program. */
AW_API aw_status aw_module_load(aw_device *device, const void *bytes, size_t size,
                                aw_module **module);

/* The size that such code claims for itself, for callers that were given none. It trusts the bytes,
 * so they must be whole. Anything of no known kind is taken for text with a NUL at its end. */
AW_API size_t aw_image_size(const void *bytes);

/* As aw_module_load, from a file. AW_ERROR_NOT_FOUND if there is none. */
AW_API aw_status aw_module_load_file(aw_device *device, const char *path, aw_module **module);

/* Waits for the device, and then ends the module, its kernels and its variables. */
AW_API void aw_module_destroy(aw_module *module);

/* Finds a kernel by its name as listed in `kernels`. The module owns it. In a vendor's own file,
 * kernels and variables go by their link names: mangled, unless they are extern "C". */
AW_API aw_status aw_module_kernel(aw_module *module, const char *name, aw_kernel **kernel);

/* Finds a variable by its name as listed in `globals`. It is device memory that the module owns.
 * `pointer` is the address of a pointer of any type. `bytes` may be NULL. */
AW_API aw_status aw_module_global(aw_module *module, const char *name, void *pointer,
                                  size_t *bytes);

/* Owned by the kernel. On the CPU, registers and local_bytes are 0, and so is static_shared_bytes
 * unless Clang compiled the kernel. */
typedef struct aw_kernel_info {
    size_t registers;                /* for one thread; on AMD, its vector registers */
    size_t local_bytes;              /* for one thread: its stack, and what registers spill */
    size_t static_shared_bytes;      /* for one block */
    size_t max_dynamic_shared_bytes; /* the most that a launch's shared_bytes can be */
    size_t max_block_threads;
    size_t parameter_count;
    const size_t *parameter_sizes; /* NULL if the parameters are not known: see aw_launch */
    /* Where each lies when the arguments are packed into one buffer. NULL if that is not known, as
     * on the CPU for a bundle that anywarp 0.1.0 made. */
    const size_t *parameter_offsets;
} aw_kernel_info;

AW_API const aw_kernel_info *aw_kernel_describe(const aw_kernel *kernel);

/* How many blocks of this size, with this much dynamic shared memory, one multiprocessor runs at
 * once: on the CPU, 1. A block that aw_launch would refuse is an error here too.
 * This call and the next need AW_FEATURE_OCCUPANCY. */
AW_API aw_status aw_kernel_occupancy(aw_kernel *kernel, size_t block_threads, size_t shared_bytes,
                                     size_t *blocks);

/* The largest of the block sizes that keep the most threads running, where a block takes
 * shared_bytes + block_threads x shared_bytes_per_thread of dynamic shared memory. */
AW_API aw_status aw_kernel_suggest_block(aw_kernel *kernel, size_t shared_bytes,
                                         size_t shared_bytes_per_thread, size_t *block_threads);

/* Blocks in the grid and threads in a block, along x, y and z. A y or z of 0 means 1. */
typedef struct aw_shape {
    size_t grid[3];
    size_t block[3];
    size_t shared_bytes; /* for `extern __shared__` */
} aw_shape;

typedef struct aw_arg {
    const void *value;
    size_t size; /* in bytes; AW_ARGS adds a note of the value's type, in the top 8 bits */
} aw_arg;

/* Queues the kernel. `args` ends with a zeroed item, or is NULL for none; the values are copied
 * before the call returns. The wrong number or sizes of arguments, or a shape past the limits of
 * the device or the kernel, is an error. With AW_ARGS, so is an integer or a pointer for a
 * floating-point parameter, or the reverse, and an integer from 1 to 4095 for a pointer:
 *
 *     aw_launch(stream, scale, AW_SHAPE(.grid = {512}, .block = {256}), AW_ARGS(x, 2.0f, n));
 *
 * A vendor's own file may not tell all that, as docs/runtime/bundles.md explains. A kernel has at
 * most 256 parameters. */
AW_API aw_status aw_launch(aw_stream *stream, aw_kernel *kernel, const aw_shape *shape,
                           const aw_arg *args);

/* The same with a pointer to each argument, as the vendors take them. Their number and sizes cannot
 * be checked. */
AW_API aw_status aw_launch_pointers(aw_stream *stream, aw_kernel *kernel, const aw_shape *shape,
                                    void *const *values);

/* Types go by the numbers of GNU C's __builtin_classify_type. Any other number is not checked. */
enum { AW_INTEGER_ = 1, AW_BOOLEAN_ = 4, AW_POINTER_ = 5, AW_FLOAT_ = 8, AW_TYPE_SHIFT_ = 56 };

/* AW_ARGS takes expressions, each evaluated once: in C, up to 24 of them. */
#ifdef __cplusplus
template <class T> constexpr size_t aw_size_and_type_() {
    return sizeof(T) | size_t{(std::is_integral<T>::value || std::is_enum<T>::value) * AW_INTEGER_ +
                              std::is_pointer<T>::value * AW_POINTER_ +
                              std::is_floating_point<T>::value * AW_FLOAT_}
                           << AW_TYPE_SHIFT_;
}
template <class... T> struct aw_args_ {
    aw_arg items[sizeof...(T) + 1];
    const aw_arg *list() const { return items; }
};
template <class... T> aw_args_<T...> aw_make_args_(const T &...values) {
    return {{{&values, aw_size_and_type_<T>()}..., {}}};
}
#define AW_SHAPE(...) aw_address_(aw_shape{__VA_ARGS__})
#define AW_ARGS(...) aw_make_args_(__VA_ARGS__).list()
#else
#define AW_SHAPE(...) (&(const aw_shape){__VA_ARGS__})
#define AW_ARGS(...)                                                                           \
    AW_LIST_(aw_arg,                                                                           \
             AW_PICK_(__VA_ARGS__, AW_EACH_24_, AW_EACH_23_, AW_EACH_22_, AW_EACH_21_,         \
                      AW_EACH_20_, AW_EACH_19_, AW_EACH_18_, AW_EACH_17_, AW_EACH_16_,         \
                      AW_EACH_15_, AW_EACH_14_, AW_EACH_13_, AW_EACH_12_, AW_EACH_11_,         \
                      AW_EACH_10_, AW_EACH_9_, AW_EACH_8_, AW_EACH_7_, AW_EACH_6_, AW_EACH_5_, \
                      AW_EACH_4_, AW_EACH_3_, AW_EACH_2_, AW_EACH_1_, )(__VA_ARGS__))
#define AW_PICK_(_1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, _17, _18, \
                 _19, _20, _21, _22, _23, _24, chosen, ...)                                       \
    chosen
/* The comma turns an array into a pointer. */
#define AW_TYPE_OF_(a) __typeof__((void)0, (a))
#ifdef __GNUC__
#define AW_TYPE_NOTE_(type) ((size_t)__builtin_classify_type(*(type *)0) << AW_TYPE_SHIFT_)
#else
#define AW_TYPE_NOTE_(type) (0 * sizeof(type))
#endif
#define AW_ARG_(a) \
    { (AW_TYPE_OF_(a)[1]){(a)}, sizeof(AW_TYPE_OF_(a)) | AW_TYPE_NOTE_(AW_TYPE_OF_(a)) }
#define AW_EACH_1_(a) AW_ARG_(a)
#define AW_EACH_2_(a, ...) AW_ARG_(a), AW_EACH_1_(__VA_ARGS__)
#define AW_EACH_3_(a, ...) AW_ARG_(a), AW_EACH_2_(__VA_ARGS__)
#define AW_EACH_4_(a, ...) AW_ARG_(a), AW_EACH_3_(__VA_ARGS__)
#define AW_EACH_5_(a, ...) AW_ARG_(a), AW_EACH_4_(__VA_ARGS__)
#define AW_EACH_6_(a, ...) AW_ARG_(a), AW_EACH_5_(__VA_ARGS__)
#define AW_EACH_7_(a, ...) AW_ARG_(a), AW_EACH_6_(__VA_ARGS__)
#define AW_EACH_8_(a, ...) AW_ARG_(a), AW_EACH_7_(__VA_ARGS__)
#define AW_EACH_9_(a, ...) AW_ARG_(a), AW_EACH_8_(__VA_ARGS__)
#define AW_EACH_10_(a, ...) AW_ARG_(a), AW_EACH_9_(__VA_ARGS__)
#define AW_EACH_11_(a, ...) AW_ARG_(a), AW_EACH_10_(__VA_ARGS__)
#define AW_EACH_12_(a, ...) AW_ARG_(a), AW_EACH_11_(__VA_ARGS__)
#define AW_EACH_13_(a, ...) AW_ARG_(a), AW_EACH_12_(__VA_ARGS__)
#define AW_EACH_14_(a, ...) AW_ARG_(a), AW_EACH_13_(__VA_ARGS__)
#define AW_EACH_15_(a, ...) AW_ARG_(a), AW_EACH_14_(__VA_ARGS__)
#define AW_EACH_16_(a, ...) AW_ARG_(a), AW_EACH_15_(__VA_ARGS__)
#define AW_EACH_17_(a, ...) AW_ARG_(a), AW_EACH_16_(__VA_ARGS__)
#define AW_EACH_18_(a, ...) AW_ARG_(a), AW_EACH_17_(__VA_ARGS__)
#define AW_EACH_19_(a, ...) AW_ARG_(a), AW_EACH_18_(__VA_ARGS__)
#define AW_EACH_20_(a, ...) AW_ARG_(a), AW_EACH_19_(__VA_ARGS__)
#define AW_EACH_21_(a, ...) AW_ARG_(a), AW_EACH_20_(__VA_ARGS__)
#define AW_EACH_22_(a, ...) AW_ARG_(a), AW_EACH_21_(__VA_ARGS__)
#define AW_EACH_23_(a, ...) AW_ARG_(a), AW_EACH_22_(__VA_ARGS__)
#define AW_EACH_24_(a, ...) AW_ARG_(a), AW_EACH_23_(__VA_ARGS__)
#endif

#endif
