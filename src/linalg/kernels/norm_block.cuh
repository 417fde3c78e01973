/* What norm.cu and its launcher agree on. */
enum { NORM_THREADS = 256 };
