extern "C" __global__ void square_it(int *number) { *number *= *number; }

void square(int *on_device) { square_it<<<1, 1>>>(on_device); }
