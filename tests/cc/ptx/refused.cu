__global__ void load_matrix(unsigned *out, const void *from) {
    asm("ldmatrix.sync.aligned.m8n8.x1.b16 {%0}, [%1];" : "=r"(*out) : "l"(from));
}
