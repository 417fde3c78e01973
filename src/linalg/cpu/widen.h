/* Turning operands of any format into what a BLAS takes. No value changes. */
#ifndef LINALG_CPU_WIDEN_H
#define LINALG_CPU_WIDEN_H

#include <anywarp/blas.h>

/* Writes doubles for FP64, and floats for every other format. */
void widen_operands(aw_format format, const void *from, size_t count, void *to);

#endif
