# Burn's kernels: see cmake/catalogue.cmake.
builtin_module(matrix/burn_matrix.cu NAME burn_matrix_module KERNELS
    expand<uint8_t> expand<uint16_t> expand<uint32_t> expand<uint64_t>
    scatter<uint8_t> scatter<uint16_t> scatter<uint32_t> scatter<uint64_t>
    "sum_rows<float, true>" "sum_rows<double, true>" "sum_rows<int32_t, true>"
    "sum_rows<float, false>" "sum_rows<double, false>"
    read_row<float> read_row<double> read_row<int32_t> flip)
builtin_module(memory/burn_sweep.cu NAME burn_sweep_module KERNELS
    write_pattern replace_pattern damage)
builtin_module(units/burn_units.cu NAME burn_units_module GLOBALS hardware KERNELS
    run_chains<BURN_INTEGER> run_chains<BURN_FP32> run_chains<BURN_FP64> run_chains<BURN_SPECIAL>
    run_chains<BURN_SHUFFLE> run_chains<BURN_SHARED> run_chains<BURN_ATOMIC> run_chains<BURN_MMA>)
