/* The tables and the steps that safeguards.cuh explains. */
#ifndef CHOLESKY_SAFEGUARDS_H
#define CHOLESKY_SAFEGUARDS_H

#include "cholesky/solver.h"

/* Sets the counts in solver->guards, after the analysis. */
void safeguards_describe(aw_cholesky *solver);

/* Both point solver->guards into the arena. */
void safeguards_lay_out_tables(aw_cholesky *solver, arena *memory);
void safeguards_lay_out_members(aw_cholesky *solver, int64_t members, arena *memory);

aw_status safeguards_fill_tables(aw_cholesky *solver);

#endif
