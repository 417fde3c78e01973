/* Vertex separators, by METIS. */
#ifndef CHOLESKY_ANALYSIS_METIS_H
#define CHOLESKY_ANALYSIS_METIS_H

#include "cholesky/analysis/subgraph.h"

enum { LEFT_PART, RIGHT_PART, SEPARATOR, PART_COUNT };

aw_status load_metis(void);

/* Gives each vertex of a connected graph one of the three, so that no edge joins left to right.
 * A part may be empty. Once METIS is loaded any thread may call, and the result depends on the
 * graph alone. */
aw_status find_separator(const subgraph *part, int32_t *parts);

#endif
