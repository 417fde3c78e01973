/* TRSM of any size, as small solves on the diagonal and products beside it. It needs no workspace,
 * and never waits. */
#include "linalg/gpu/dense.h"

#include "linalg/kernels/kernels.h"

/* rocBLAS may read a list of members on the host, which is a wait. */
static bool has_own_products(const dense_problem *p) { return p->c.members || !fits_32_bits(p); }

/* The solve with `size` rows and columns of the triangle, from `first` on. */
static dense_problem part_of(const dense_problem *p, int64_t first, int64_t size) {
    dense_problem part = *p;
    *(p->is_right ? &part.n : &part.m) = size;
    part.a.offset += first * (p->a.leading + 1);
    part.c.offset += p->is_right ? first * p->c.leading : first;
    return part;
}

/* Scales the right-hand sides of `rest` by alpha, and takes the unknowns of `solved` out. */
static aw_status eliminate(aw_stream *stream, const dense_problem *solved,
                           const dense_problem *rest, batch coupling) {
    dense_problem product = {.routine = DENSE_GEMM,
                             .is_double = rest->is_double,
                             .trans_a = rest->trans_a && !rest->is_right,
                             .trans_b = rest->trans_a && rest->is_right,
                             .m = rest->m,
                             .n = rest->n,
                             .k = triangle_size(solved),
                             .count = rest->count,
                             .alpha = -1,
                             .beta = rest->alpha,
                             .a = rest->is_right ? solved->c : coupling,
                             .b = rest->is_right ? coupling : solved->c,
                             .c = rest->c};
    return has_own_products(&product) ? kernel_product(stream, &product)
                                      : vendor_batch(stream, &product);
}

/* Halving leaves most of the work to a few large products. Only the last block can be short. */
// NOLINTNEXTLINE(misc-no-recursion): each level halves the triangle
aw_status blocked_solve(aw_stream *stream, const dense_problem *p, int64_t block) {
    int64_t size = triangle_size(p);
    if (size <= block) return small_solve(stream, p);
    int64_t half = (int64_t)round_up((size_t)size / 2, (size_t)block);
    dense_problem head = part_of(p, 0, half), tail = part_of(p, half, size - half);
    batch coupling = p->a;
    coupling.offset += p->is_upper ? half * p->a.leading : half;

    bool is_forward = (p->is_upper == p->trans_a) != p->is_right;
    dense_problem *first = is_forward ? &head : &tail, *second = is_forward ? &tail : &head;
    TRY(blocked_solve(stream, first, block));
    TRY(eliminate(stream, first, second, coupling));
    second->alpha = 1;
    return blocked_solve(stream, second, block);
}

aw_status blocked_solve_prepare(aw_stream *stream, const dense_problem *p, int64_t block) {
    int64_t size = triangle_size(p);
    dense_problem last = part_of(p, 0, (size - 1) % block + 1), whole = part_of(p, 0, block);
    TRY(small_prepare(stream, &last));
    if (size <= block) return AW_OK;
    TRY(small_prepare(stream, &whole));
    const blas_vendor *vendor;
    return has_own_products(p) ? kernel_product_prepare(stream)
                               : blas_vendor_of(stream->device->backend, &vendor);
}
