/* Which uses of volatile a plain C++ compiler must refuse. */
#include "support/process.h"

#include "compile/translation.h"

static const struct {
    unsigned line;
    const char *text;
} cases[] = {
    {2, "void f() {\n__shared__ volatile int s[64]; }"},
    {1, "volatile __shared__ float s[64];"},
    {2, "__global__ void k(volatile int *flag) {\nvolatile float *v = tile; }"},
    {2, "__global__ void k();\n__device__ void sum(volatile float *s, int t) {}"},
    {2, "__shared__ int s[64];\nvoid f(int t) { *(volatile int *)&s[t] += s[t + 1]; }"},
    {1, "void f(int *s, int t) { ((volatile int *)s)[t] += 1; }"},
    {1, "typedef volatile int word;"},
    {1, "using word = volatile int;"},
    {1, "__device__ void f(volatile int *s) {}\n__global__ void k() { __syncwarp(); }"},
    {0, "__device__ void f(volatile int *s) { s[0] = 1; __syncwarp(); }"},
    {0, "__shared__ int s[64]; __global__ void k(volatile int *flag, volatile int *other) {}"},
    {0, "__shared__ int s[64]; void f(int *p) { while (!*(const volatile int *)p) {} }"},
    {0, "__shared__ int s[64]; void f(int *p) { *(volatile int *)(p + 1) = 1; }"},
    {0, "__shared__ int s[64]; void f() { volatile int own = 1; asm volatile(\"\"); }"},
};

TEST(lock_step_is_suspected_only_where_memory_may_be_shared) {
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (line_of_volatile_sharing(cases[i].text) != cases[i].line) FAIL("%s", cases[i].text);
}

TEST(lock_step_search_stays_within_any_part_of_a_source) {
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (size_t length = 0; length < strlen(cases[i].text); length++) {
            char *start = strndup(cases[i].text, length);
            assert_in_range(line_of_volatile_sharing(start), 0, 2);
            assert_in_range(line_of_volatile_sharing(cases[i].text + length), 0, 2);
            free(start);
        }
}
