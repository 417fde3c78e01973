/* Loading the built-in kernels. */
#include "support/process.h"

#include "runtime/runtime.h"

#include <pthread.h>

static aw_device *cpu;

TEST(catalogue_refuses_what_it_does_not_list) {
    aw_kernel *kernel;
    OK(aw_device_open("cpu", &cpu));
    for (const char *const *name =
             AW_NAMES("gemm<short>", "gemm", "small_solve", "small<float>", "");
         *name; name++)
        FAILS(AW_ERROR_NOT_FOUND, "not in the catalogue",
              builtin_kernel(cpu, &kernel, "%s", *name));
    aw_device_close(cpu);
}

static void *load_instance(void *kernel) {
    builtin_kernel(cpu, kernel, "small_solve<float, 8, 1>");
    return NULL;
}

TEST(catalogue_loads_an_instance_of_a_family_once_for_all_threads) {
    pthread_t threads[3];
    aw_kernel *kernels[3] = {0}, *other;
    OK(aw_device_open("cpu", &cpu));
    for (int i = 0; i < 3; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, load_instance, &kernels[i]), 0);
    for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
    assert_non_null(kernels[0]);
    assert_true(kernels[1] == kernels[0] && kernels[2] == kernels[0]);
    OK(builtin_kernel(cpu, &other, "small_solve<float, 8, 2>"));
    assert_ptr_not_equal(other->module, kernels[0]->module);
    aw_device_close(cpu);
}
