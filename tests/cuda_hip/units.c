/* What `anywarp cc` registers, with units made by hand, so that no Clang is needed. */
#include "checks.h"

#include <pthread.h>

static const char source[] = "__device__ int total = 5;\n"
                             "__global__ void add(int n) { atomicAdd(&total, n); }\n"
                             "__global__ void twice() { total *= 2; }\n";

/* Any address will do for a stub. */
static char add, twice, absent;
static int total;

static const void *bundle(void) {
    static void *bytes;
    if (!bytes)
        OK(aw_bundle_compile(AW_COMPILE_OPTIONS(.source = source, .globals = AW_NAMES("total"),
                                                .kernels = AW_NAMES("add", "twice")),
                             AW_NAMES("cpu"), &bytes, &(size_t){0}));
    return bytes;
}

static aw_compat_symbol symbols[] = {
    {.host = &add, .name = "add"},
    {.host = &twice, .name = "twice"},
    {.host = &total, .name = "total", .kind = AW_COMPAT_VARIABLE, .bytes = sizeof total},
    {.host = &absent, .name = "absent"},
};
static aw_compat_unit unit = {.symbols = symbols, .count = 4};

static void register_unit(void) {
    unit.bundle = bundle();
    aw_compat_register(&unit);
}

static const dim3 one = {1, 1, 1};

static cudaError_t launch_add(int n, unsigned threads, cudaStream_t stream) {
    return cudaLaunchKernel(&add, one, (dim3){threads, 1, 1}, (void *[]){&n}, 0, stream);
}

static int read_total(void) {
    int value = 0;
    WORKS(cudaMemcpyFromSymbol(&value, &total, sizeof value, 0, cudaMemcpyDeviceToHost));
    return value;
}

TEST(a_unit_comes_and_goes_and_a_reset_restores_its_variables) {
    WORKS(cudaFree(NULL));
    REFUSES(cudaErrorInvalidDeviceFunction, "no kernel", launch_add(1, 1, 0));
    for (int round = 0; round < 3; round++) {
        register_unit();
        WORKS(launch_add(2, 3, 0));
        assert_int_equal(read_total(), 11);
        if (round == 1) WORKS(cudaDeviceReset());
        assert_int_equal(read_total(), round == 1 ? 5 : 11);
        aw_compat_unregister(&unit);
        REFUSES(cudaErrorInvalidSymbol, "is no __device__",
                cudaGetSymbolSize(&(size_t){0}, &total));
    }
}

TEST(units_share_a_bundles_module_and_a_kernel_outlasts_one_of_its_units) {
    aw_compat_symbol again = {.host = &add, .name = "add"};
    aw_compat_unit first = {.bundle = bundle(), .symbols = &again, .count = 1};
    aw_compat_register(&first);
    register_unit();
    WORKS(launch_add(1, 1, 0));
    aw_compat_unregister(&first);
    WORKS(launch_add(1, 1, 0));
    assert_int_equal(read_total(), 7);
    aw_compat_unregister(&unit);
}

TEST(a_bundle_that_cannot_load_fails_only_its_own_launches) {
    static char stub;
    aw_compat_symbol symbol = {.host = &stub, .name = "k"};
    aw_compat_unit broken = {.bundle = "no code of any kind", .symbols = &symbol, .count = 1};
    aw_compat_register(&broken);
    register_unit();
    cudaGetLastError();
    WORKS(launch_add(1, 1, 0));
    WORKS(cudaGetLastError());
    REFUSES(cudaErrorNoKernelImageForDevice, "cannot load",
            cudaLaunchKernel(&stub, one, one, NULL, 0, 0));
    REFUSES(cudaErrorInvalidDeviceFunction, "absent",
            cudaLaunchKernel(&absent, one, one, NULL, 0, 0));
    REFUSES(cudaErrorInvalidConfiguration, "2000", launch_add(1, 2000, 0));
    aw_compat_unregister(&broken);
    aw_compat_unregister(&unit);
}

static void *launch_many(void *stream) {
    for (int i = 0; i < 200; i++)
        if (launch_add(1, 1, stream)) return stream;
    return NULL;
}

TEST(launches_go_on_while_the_table_of_symbols_grows) {
    enum { MANY = 300 };
    static aw_compat_symbol more[MANY];
    static aw_compat_unit units[MANY];
    pthread_t threads[2];
    register_unit();
    pthread_create(&threads[0], NULL, launch_many, cudaStreamLegacy);
    pthread_create(&threads[1], NULL, launch_many, cudaStreamPerThread);
    for (int i = 0; i < MANY; i++) {
        more[i] = (aw_compat_symbol){.host = &more[i], .name = "twice"};
        units[i] = (aw_compat_unit){.bundle = bundle(), .symbols = &more[i], .count = 1};
        aw_compat_register(&units[i]);
    }
    for (int i = 0; i < 2; i++) {
        void *failed;
        pthread_join(threads[i], &failed);
        assert_null(failed);
    }
    for (int i = 0; i < MANY; i += 100) WORKS(cudaLaunchKernel(&more[i], one, one, NULL, 0, 0));
    assert_int_equal(read_total(), 405 * 8);
    for (int i = 0; i < MANY; i++) aw_compat_unregister(&units[i]);
    aw_compat_unregister(&unit);
}

TEST(configurations_nest) {
    dim3 grid, block;
    size_t bytes;
    cudaStream_t stream;
    WORKS(aw_compat_push_launch((dim3){7, 1, 1}, one, 8, NULL));
    WORKS(aw_compat_push_launch_ptsz(one, one, 0, NULL));
    WORKS(aw_compat_pop_launch(&grid, &block, &bytes, &stream));
    assert_ptr_equal(stream, cudaStreamPerThread);
    WORKS(aw_compat_pop_launch(&grid, &block, &bytes, &stream));
    assert_true(grid.x == 7 && bytes == 8 && !stream);
    REFUSES(cudaErrorMissingConfiguration, "<<<",
            aw_compat_pop_launch(&grid, &block, &bytes, &stream));
}

TEST(a_managed_variable_that_its_bundle_lacks_has_no_memory) {
    static char shadow;
    aw_compat_symbol symbol = {&shadow, "lacked", AW_COMPAT_MANAGED, 4, 4, NULL};
    aw_compat_unit lacking = {.bundle = bundle(), .symbols = &symbol, .count = 1};
    aw_compat_register(&lacking);
    assert_null(aw_compat_managed(&symbol));
    CONTAINS(aw_compat_last_error(), "lacked");
    aw_compat_unregister(&lacking);
}

TEST(a_copy_stays_inside_its_variable) {
    void *address;
    int value = 0;
    register_unit();
    WORKS(cudaMemcpyToSymbol(&total, &(int){0x0101}, 4, 0, cudaMemcpyHostToDevice));
    WORKS(cudaMemcpyToSymbolAsync(&total, "\2", 1, 1, cudaMemcpyDefault, 0));
    WORKS(cudaMemcpyFromSymbolAsync(&value, &total, 4, 0, cudaMemcpyDefault, 0));
    assert_int_equal(value, 0x0201);
    REFUSES(cudaErrorInvalidValue, "run past",
            cudaMemcpyToSymbol(&total, &value, 4, 1, cudaMemcpyDefault));
    REFUSES(cudaErrorInvalidMemcpyDirection, "on the device",
            cudaMemcpyToSymbol(&total, &value, 4, 0, cudaMemcpyDeviceToHost));
    REFUSES(cudaErrorInvalidSymbol, "is no", cudaGetSymbolAddress(&address, &add));
    aw_compat_unregister(&unit);
}

static size_t a_word_each(void *context, int threads) {
    return (size_t)threads * *(size_t *)context;
}

TEST(a_kernel_tells_its_attributes_and_its_best_shape) {
    cudaFuncAttributes attributes;
    cudaFunction_t function;
    int blocks, threads;
    register_unit();
    WORKS(cudaFuncSetCacheConfig(&add, cudaFuncCachePreferShared));
    WORKS(cudaFuncSetSharedMemConfig(&add, cudaSharedMemBankSizeEightByte));
    WORKS(cudaFuncGetAttributes(&attributes, &add));
    assert_true(attributes.ptxVersion == 75 && attributes.preferredShmemCarveout == 100);
    REFUSES(cudaErrorInvalidValue, "bytes of shared",
            cudaFuncSetAttribute(&add, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 30));
    WORKS(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, &add, 2048, 0));
    assert_int_equal(blocks, 0);
    WORKS(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, &add, 64, 0, 0));
    assert_int_equal(blocks, 1);
    WORKS(aw_compat_suggest_block(&blocks, &threads, &add, a_word_each, &(size_t){1024}, 0));
    assert_int_equal(threads, attributes.maxDynamicSharedSizeBytes / 1024 / 32 * 32);

    void *arguments[] = {&(int){1}};
    WORKS(cudaLaunchCooperativeKernel(&add, (dim3){(unsigned)blocks, 1, 1}, one, arguments, 0, 0));
    WORKS(cudaGetFuncBySymbol(&function, &add));
    REFUSES(
        CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, "at once",
        cuLaunchCooperativeKernel(function, (unsigned)blocks + 1, 1, 1, 1, 1, 1, 0, 0, arguments));
    cudaLaunchAttribute cluster = {.id = cudaLaunchAttributeClusterDimension,
                                   .val.clusterDim = {2, 1, 1}};
    cudaLaunchConfig_t launch = {one, one, 0, 0, &cluster, 1};
    REFUSES(cudaErrorNotSupported, "attribute 4", cudaLaunchKernelExC(&launch, &add, arguments));
    cluster.val.clusterDim.x = 1;
    WORKS(cudaLaunchKernelExC(&launch, &add, arguments));
    assert_int_equal(read_total(), 5 + blocks + 1);
    aw_compat_unregister(&unit);
}

TEST(a_function_holds_its_arguments_for_the_old_launches) {
    CUfunction function;
    register_unit();
    WORKS(cudaGetFuncBySymbol(&function, &add));
    WORKS(cuFuncSetCacheConfig(function, CU_FUNC_CACHE_PREFER_L1));
    WORKS(cuFuncSetBlockShape(function, 2, 2, 1));
    WORKS(cuFuncSetSharedSize(function, 16));
    REFUSES(CUDA_ERROR_INVALID_VALUE, "was given 0", cuLaunch(function));
    WORKS(cuParamSetSize(function, 4));
    WORKS(cuParamSeti(function, 0, 10));
    WORKS(cuLaunchGrid(function, 3, 2));
    WORKS(cuParamSetf(function, 0, 0x1p-149f));
    WORKS(cuLaunchGridAsync(function, 1, 1, 0));
    assert_int_equal(read_total(), 5 + 240 + 4);
    REFUSES(CUDA_ERROR_INVALID_VALUE, "can take", cuParamSetv(function, -1, &total, 4));
    aw_compat_unregister(&unit);
}

static void count_call(void *calls) { ++*(int *)calls; }

static int after_launch(cudaGraphExec_t runnable) {
    WORKS(cudaGraphLaunch(runnable, 0));
    return read_total();
}

TEST(nodes_run_in_the_order_of_their_edges_and_can_be_changed) {
    cudaGraph_t graph, clone;
    cudaGraphExec_t runnable;
    cudaGraphNode_t doubling, adding, filling, copying, calling, roots[2];
    cudaGraphNodeType type;
    int n = 3, calls = 0, copied = 0;
    void *address;
    register_unit();
    WORKS(cudaGetSymbolAddress(&address, &total));
    cudaKernelNodeParams launch = {&add, one, one, 0, (void *[]){&n}, NULL}, read;
    WORKS(cudaGraphCreate(&graph, 0));
    WORKS(cudaGraphAddKernelNode(&doubling, graph, NULL, 0,
                                 &(cudaKernelNodeParams){&twice, one, one, 0, NULL, NULL}));
    WORKS(cudaGraphAddMemsetNode(&filling, graph, NULL, 0,
                                 &(cudaMemsetParams){address, 0, 10, 4, 1, 1}));
    WORKS(cudaGraphAddKernelNode(&adding, graph, &filling, 1, &launch));
    WORKS(cudaGraphAddDependencies(graph, &adding, &doubling, 1));
    WORKS(cudaGraphAddMemcpyNode1D(&copying, graph, &doubling, 1, &copied, address, 4,
                                   cudaMemcpyDefault));
    WORKS(cudaGraphAddHostNode(&calling, graph, &copying, 1,
                               &(cudaHostNodeParams){count_call, &calls}));
    size_t count = 2;
    WORKS(cudaGraphGetRootNodes(graph, roots, &count));
    assert_true(count == 1 && roots[0] == filling && !roots[1]);
    WORKS(cudaGraphNodeGetType(calling, &type));
    assert_int_equal(type, cudaGraphNodeTypeHost);

    n = 4; /* the node has its own copy */
    WORKS(cudaGraphKernelNodeGetParams(adding, &read));
    assert_int_equal(*(int *)read.kernelParams[0], 3);
    WORKS(cudaGraphInstantiate(&runnable, graph, 0));
    WORKS(cudaGraphUpload(runnable, 0));
    assert_int_equal(after_launch(runnable), 26);
    assert_true(copied == 26 && calls == 1);
    WORKS(cudaGraphExecKernelNodeSetParams(runnable, adding, &launch));
    assert_int_equal(after_launch(runnable), 28);

    n = 5;
    cudaGraphExecUpdateResult result;
    WORKS(cudaGraphKernelNodeSetParams(adding, &launch));
    WORKS(cudaGraphClone(&clone, graph));
    WORKS(cudaGraphExecUpdate(runnable, clone, NULL, &result));
    WORKS(cudaGraphDestroy(clone));
    assert_int_equal(after_launch(runnable), 30);
    WORKS(cudaGraphExecDestroy(runnable));

    WORKS(cudaGraphAddDependencies(graph, &calling, &filling, 1));
    REFUSES(cudaErrorInvalidValue, "cycle", cudaGraphInstantiate(&runnable, graph, 0));
    WORKS(cudaGraphDestroy(graph));
    aw_compat_unregister(&unit);
}

TEST(a_capture_is_one_node_among_others) {
    cudaStream_t stream;
    cudaEvent_t event;
    cudaGraph_t captured, graph;
    cudaGraphExec_t runnable;
    cudaGraphNode_t node;
    size_t count;
    int copied = 0;
    void *address;
    register_unit();
    WORKS(cudaGetSymbolAddress(&address, &total));
    WORKS(cudaStreamCreate(&stream));
    WORKS(cudaEventCreate(&event));
    WORKS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    WORKS(launch_add(1, 1, stream));
    WORKS(launch_add(1, 1, stream));
    WORKS(cudaStreamEndCapture(stream, &captured));
    WORKS(cudaGraphGetNodes(captured, NULL, &count));
    assert_int_equal(count, 1);

    WORKS(cudaGraphCreate(&graph, 0));
    WORKS(cudaGraphAddEventWaitNode(&node, graph, NULL, 0, event));
    REFUSES(cudaErrorInvalidValue, "not in this graph",
            cudaGraphAddEmptyNode(&(cudaGraphNode_t){0}, captured, &node, 1));
    for (int i = 0; i < 2; i++) WORKS(cudaGraphAddChildGraphNode(&node, graph, &node, 1, captured));
    cudaMemcpy3DParms copy = {.srcPtr = {address, 4, 4, 1},
                              .dstPtr = {&copied, 4, 4, 1},
                              .extent = {4, 1, 1},
                              .kind = cudaMemcpyDeviceToHost};
    WORKS(cudaGraphAddMemcpyNode(&node, graph, &node, 1, &copy));
    WORKS(cudaGraphAddEventRecordNode(&node, graph, &node, 1, event));
    WORKS(cudaGraphDestroy(captured));
    WORKS(cudaGraphInstantiate(&runnable, graph, 0));
    WORKS(cudaGraphDestroy(graph));
    WORKS(cudaGraphLaunch(runnable, stream));
    WORKS(cudaEventSynchronize(event));
    assert_int_equal(copied, 9);
    WORKS(cudaGraphExecDestroy(runnable));
    WORKS(cudaEventDestroy(event));
    WORKS(cudaStreamDestroy(stream));
    aw_compat_unregister(&unit);
}
