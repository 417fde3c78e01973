#include "cholesky/analysis/minimum_degree.h"

#include "cholesky/analysis/subgraph.h"

#include <camd.h>
#include <stdlib.h>

/* The build gives CAMD these in place of SuiteSparse's allocator and of a stray fflush(stdout). */
void *for_camd_SuiteSparse_malloc(size_t count, size_t size) {
    return malloc(MAX(count, 1) * size);
}

void *for_camd_SuiteSparse_free(void *memory) {
    free(memory);
    return NULL;
}

void *const for_camd_stdout = NULL;

int for_camd_fflush(void *stream) {
    (void)stream;
    return 0;
}

static aw_status run_camd(const subgraph *part, int32_t *vertices) {
    int32_t size = part->size + part->halo;
    int32_t *order = calloc(2 * (size_t)size, sizeof *order);
    if (!order) return out_of_host_memory();
    int32_t *stages = order + size;
    for (int32_t v = part->size; v < size; v++) stages[v] = 1;

    /* CAMD adds the transpose, which gives the halo its edges. */
    int code = camd_order(size, part->starts, part->neighbours, order, NULL, NULL,
                          part->halo ? stages : NULL);
    for (int32_t k = 0; code >= CAMD_OK && k < size; k++)
        if (order[k] < part->size) *vertices++ = part->vertices[order[k]];
    free(order);
    if (code == CAMD_OUT_OF_MEMORY) return out_of_host_memory();
    return code >= CAMD_OK ? AW_OK : fail(AW_ERROR_VENDOR, "CAMD failed with status %d", code);
}

aw_status reorder_by_minimum_degree(const graph *whole, int32_t *vertices, int32_t count,
                                    int32_t *marks) {
    if (count <= 1) return AW_OK;
    subgraph part;
    TRY(subgraph_create(whole, vertices, count, WITH_HALO, marks, &part));
    aw_status status = run_camd(&part, vertices);
    subgraph_destroy(&part);
    return status;
}

aw_status order_by_minimum_degree(const graph *self, int32_t count, int32_t *order) {
    int32_t *marks = calloc((size_t)self->size + 1, sizeof *marks);
    if (!marks) return out_of_host_memory();
    for (int32_t v = 0; v < count; v++) order[v] = v;
    aw_status status = reorder_by_minimum_degree(self, order, count, marks);
    free(marks);
    return status;
}
