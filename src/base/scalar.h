/* The types of number that matrices hold. Both C and kernels include it. */
#ifndef BASE_SCALAR_H
#define BASE_SCALAR_H

#include <anywarp/blocks.h>
#include <float.h>
#include <stddef.h>

typedef enum scalar { SCALAR_FLOAT, SCALAR_DOUBLE, SCALAR_COUNT } scalar;

#ifndef __cplusplus
static const struct {
    const char *name; /* as a kernel's name spells it */
    size_t bytes;
    double epsilon, least_normal;
} scalars[] = {[SCALAR_FLOAT] = {"float", sizeof(float), FLT_EPSILON, FLT_MIN},
               [SCALAR_DOUBLE] = {"double", sizeof(double), DBL_EPSILON, DBL_MIN}};
#endif

AW_ANYWHERE_ double scalar_at(const void *values, scalar type, int64_t index) {
    return type == SCALAR_DOUBLE ? ((const double *)values)[index] : ((const float *)values)[index];
}

AW_ANYWHERE_ void set_scalar(void *values, scalar type, int64_t index, double value) {
    if (type == SCALAR_DOUBLE)
        ((double *)values)[index] = value;
    else
        ((float *)values)[index] = (float)value;
}

#endif
