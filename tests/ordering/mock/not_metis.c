/* It loads, but its random numbers are out of reach, as in a METIS with a generator of its own. */
int METIS_ComputeVertexSeparator(void) { return 1; }
