/* Usage: generate FIRST_SEED COUNT
 * Prints a CUDA program of random kernels. It prints a hash of each one's results, which CUDA
 * defines to the last bit, so every compiler and device must print the same. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t state;

static unsigned below(unsigned limit) {
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    return (unsigned)(state >> 33) % limit;
}

#define ONE_OF(choices) (choices)[below(sizeof(choices) / sizeof *(choices))]

/* In these patterns, I and F stand for an integer and a float expression, i and f for a variable, N
 * for a small number, and M for the mask of the lanes that are here. Each follows a $. */

static const char *const integers[] = {"($I + $I)",
                                       "($I - $I)",
                                       "($I * $I)",
                                       "($I ^ $I)",
                                       "($I & $I)",
                                       "($I | $I)",
                                       "($I << ($I & 31))",
                                       "($I >> ($I & 31))",
                                       "unsigned(int($I) >> ($I & 31))",
                                       "($I / ($I | 1))",
                                       "($I % ($I >> 20 | 1))",
                                       "unsigned(int($I) / int($I >> 18 | 2))",
                                       "min($I, $I)",
                                       "unsigned(max(int($I), int($I)))",
                                       "unsigned(__popc($I))",
                                       "unsigned(__clz(int($I)))",
                                       "unsigned(__ffs(int($I)))",
                                       "__brev($I)",
                                       "__umulhi($I, $I)",
                                       "__byte_perm($I, $I, $I & 0x7777)",
                                       "__funnelshift_l($I, $I, $I)",
                                       "($I < $I ? $I : $I)",
                                       "unsigned($F < $F)",
                                       "input[$I % WORDS]",
                                       "unsigned(int($F))",
                                       "unsigned($F)",
                                       "unsigned(__float2int_rn($F))",
                                       "__float2uint_ru($F)",
                                       "unsigned((long long)($F) >> 20)",
                                       "unsigned(int(double($F) * 1e3))",
                                       "unsigned(__half2short_rz(__float2half($F)))",
                                       "unsigned(__half2int_rd(__float2half($F)))",
                                       "bits_of($F)"};

static const char *const floats[] = {
    "__fadd_rn($F, $F)",
    "__fmul_rn($F, $F)",
    "fmaf($F, $F, $F)",
    "__fdiv_rn($F, $F)",
    "sqrtf(fabsf($F))",
    "floorf($F)",
    "rintf($F)",
    "__fadd_rd($F, $F)",
    "__fmul_rz($F, $F)",
    "float($I)",
    "float(int($I) >> 22)",
    "__uint_as_float($I)",
    "__int2float_rz(int($I))",
    "float(double($F) * 0.1)",
    "__saturatef($F)",
    "__half2float(__float2half($F))",
    "__half2float(__hfma(__float2half($F), __float2half($F), __float2half($F)))"};

static const char *const in_any_lane[] = {"$i = $I;",
                                          "$i += $I;",
                                          "$i ^= $I;",
                                          "$f = $F;",
                                          "$f = $F;",
                                          "own[$I % 4] += $I;",
                                          "$i += own[$I % 4];",
                                          "atomicAdd(&totals[$I % 4], $I);",
                                          "atomicMax(&totals[4], $I);",
                                          "atomicXor(&totals[5], $I);",
                                          "atomicInc(&totals[6], 1000 + seed);",
                                          "add_by_swap(&totals[7], $I);",
                                          "atomicAdd(&counts[$I % 4], $I);"};

static const char *const in_a_warp[] = {"$i += __ballot_sync($M, $I & 1);",
                                        "$i += unsigned(__any_sync($M, $I % 16 == 0));",
                                        "$i += unsigned(__all_sync($M, $I % 16 != 0));",
                                        "$i ^= __match_any_sync($M, $I % 4);",
                                        "$i += __shfl_sync($M, $I, 31 - __clz(int($M)));",
                                        "$f = __shfl_sync($M, $F, __ffs(int($M)) - 1);",
                                        "$i += from_above($M, $I, $N);",
                                        "$i += from_below($M, $I, $N);",
                                        "$i ^= from_partner($M, $I, $N);",
                                        "$i += from_any($M, $I, $I);",
                                        "$i += through_memory($M, slots, $I, $I);"};

static const char *const in_a_block[] = {"$i += unsigned(__syncthreads_count($I & 1));",
                                         "$i += unsigned(__syncthreads_or($I % 64 == 0));",
                                         "$i += across_block(slots, $I, $I);",
                                         "$i += across_block(slots, $I, thread + $N);",
                                         "__syncthreads(); $i += counts[$I % 4]; __syncthreads();"};

/* Who is sure to be at a statement together. */
typedef enum company { ONE_LANE, LANES_OF_MASK, WHOLE_BLOCK } company;

// NOLINTBEGIN(misc-no-recursion): `depth` and `level` bound it

static void print_pattern(const char *pattern, unsigned depth, unsigned level) {
    static const char *const integer_leaves[] = {"$i", "$i", "$i", "$N", "thread", "blockIdx.x"};
    for (; *pattern; pattern++) {
        if (*pattern != '$') {
            putchar(*pattern);
            continue;
        }
        bool is_leaf = depth == 0 || below(3) == 0;
        unsigned inner = is_leaf ? 0 : depth - 1;
        switch (*++pattern) {
        case 'I':
            print_pattern(is_leaf ? ONE_OF(integer_leaves) : ONE_OF(integers), inner, level);
            break;
        case 'F': print_pattern(is_leaf ? "$f" : ONE_OF(floats), inner, level); break;
        case 'i': printf("i%u", below(4)); break;
        case 'f': printf("f%u", below(2)); break;
        case 'N': printf("%uu", 1 + below(20)); break;
        case 'M': printf("mask%u", level); break;
        case 'L': printf("%u", level); break;
        default: printf("%u", level + 1); /* $K, the level inside this one */
        }
    }
}

static void print_line(const char *pattern, unsigned level) {
    printf("%*s", 4 * (int)(level + 1), "");
    print_pattern(pattern, 2, level);
    putchar('\n');
}

static void print_statements(unsigned count, company here, unsigned level);

static void print_body(const char *opening, company inside, unsigned level) {
    print_line(opening, level);
    print_statements(1 + below(3), inside, level + 1);
    print_line("}", level);
}

static void print_compound(company here, unsigned level) {
    static const char *const alone[] = {
        "if ($I & 1) {",
        "if (thread < $N * 3) {",
        "if ($F > $F) {",
        "for (unsigned n$L = $I % 4; n$L; n$L--) {",
        "for (int n$L = 0; n$L < 5; n$L++) { if ($I % 4 == 0) break;",
        "for (unsigned n$L = thread; n$L < 150; n$L += threads) {"};
    static const char *const as_a_block[] = {
        "if ((blockIdx.x + seed + $N) & 1) { unsigned mask$K = $M;",
        "for (unsigned n$L = (blockIdx.x + $N) % 3; n$L; n$L--) { unsigned mask$K = $M;",
        ("for (int n$L = 0; n$L < 3 && __syncthreads_or($I % 64 == 0); n$L++) { unsigned mask$K = "
         "$M;")};
    switch (below(here == WHOLE_BLOCK ? 5 : here == LANES_OF_MASK ? 3 : 1)) {
    case 0: print_body(ONE_OF(alone), ONE_LANE, level); break;
    case 1:
        print_body("if (unsigned mask$K = those_who_agree($M, $I & 1); mask$K & 1u << "
                   "__ffs(int($M)) - 1) {",
                   LANES_OF_MASK, level);
        print_body("else {", LANES_OF_MASK, level);
        break;
    case 2:
        print_body("for (unsigned n$L = $I % 4, mask$K = $M; mask$K = __ballot_sync(mask$K, n$L), "
                   "n$L; n$L--) {",
                   LANES_OF_MASK, level);
        break;
    default: print_body(ONE_OF(as_a_block), WHOLE_BLOCK, level);
    }
}

static void print_statements(unsigned count, company here, unsigned level) {
    while (count--) {
        unsigned kind = below(10);
        if (kind < 3 && level < 3)
            print_compound(here, level);
        else if (kind < 5 && here == WHOLE_BLOCK)
            print_line(ONE_OF(in_a_block), level);
        else if (kind < 7 && here != ONE_LANE)
            print_line(ONE_OF(in_a_warp), level);
        else
            print_line(ONE_OF(in_any_lane), level);
    }
}

// NOLINTEND(misc-no-recursion)

static void print_kernel(unsigned seed) {
    state = seed * 0x9e3779b97f4a7c15ull;
    printf("BEGIN_KERNEL(%u)\n", seed);
    print_statements(8, WHOLE_BLOCK, 0);
    if (below(2)) {
        print_line("if ($I % 4 == 0) LEAVE_EARLY", 0);
        print_statements(2, ONE_LANE, 0);
    }
    puts("END_KERNEL\n");
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: generate FIRST_SEED COUNT\n", stderr);
        return 2;
    }
    unsigned first = (unsigned)strtoul(argv[1], NULL, 10);
    unsigned end = first + (unsigned)strtoul(argv[2], NULL, 10);
    puts("#include \"frame.cuh\"\n");
    for (unsigned seed = first; seed < end; seed++) print_kernel(seed);
    puts("int main() {");
    for (unsigned seed = first; seed < end; seed++) printf("    run(kernel_%u, %u);\n", seed, seed);
    puts("}");
    return 0;
}
