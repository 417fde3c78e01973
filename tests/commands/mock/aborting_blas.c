/* A BLAS that ends the process at its first GEMM, as rocBLAS does on a GPU it does not know. */
#include <stdlib.h>

void sgemm_(void) { abort(); }
void dgemm_(void) { abort(); }
