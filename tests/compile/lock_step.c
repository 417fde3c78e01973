/* Which uses of volatile a plain C++ compiler must refuse. */
#include "support/process.h"

#include "compile/translation.h"

#define HEAD "__device__ void f(volatile int *s, int *out) { "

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
    {1, HEAD "s[t] += s[t + 2]; s[t] += s[t + 1]; __syncwarp(); }"},
    {1, HEAD "for (int d = 16; d; d /= 2) s[t] += s[t + d]; __syncwarp(); }"},
    {1, HEAD "do { s[t] = s[t] + s[t + d]; } while (d /= 2); __syncwarp(); }"},
    {1, HEAD "s[t] += s[t - 1]; __syncwarp(); }"},
    {1, HEAD "int x = s[t ^ 1]; s[t] = x; __syncwarp(); }"},
    {1, HEAD "__syncwarp(); s[t] = 1; out[t] = s[0]; }"},
    {1, "void f(int *s) { ((volatile int *)s)[t] += ((volatile int *)s)[t - 1]; __syncwarp(); }"},
    {1, "typedef volatile int word; void f(word *s) { s[t] += s[t - 1]; __syncwarp(); }"},
    {2, "#define ADD(a, d) a[t] += a[t + d]\n" HEAD "ADD(s, 2); ADD(s, 1); __syncwarp(); }"},
    {0, "#define ADD(a, d) a[t] += a[t + d]; __syncwarp()\n" HEAD "ADD(s, 2); ADD(s, 1); }"},
    {0, HEAD "for (int d = 16; d; d /= 2) { if (t < d) s[t] += s[t + d]; __syncwarp(); } }"},
    {0, HEAD "int x = s[t - 1]; __syncwarp(); s[t] += x; __syncwarp(); out[t] = s[0]; }"},
    {0, HEAD "s[t] = 1; s[t] += s[t]; out[0] = out[1]; __syncwarp(); }"},
    {0, "void f() { __shared__ volatile int s[64]; s[t] = 1; __syncthreads(); x = s[63 - t]; }"},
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
