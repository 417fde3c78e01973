# Only our own solver. docs/benchmarks.md shows how to link the harness with a peer's.
add_executable(bench_anywarp harness.c matrix.c solvers/anywarp.c)
target_link_libraries(bench_anywarp PRIVATE anywarp::anywarp_static m)
