#include "cholesky/analysis/graph.h"

#include "cholesky/arrays.h"

void graph_free(graph *self) { FREE_ALL(self->starts, self->neighbours, self->weights); }
