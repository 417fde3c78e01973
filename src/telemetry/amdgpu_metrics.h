/* Throttle reasons in amdgpu's binary gpu_metrics file, whose layout differs by revision. */
#ifndef TELEMETRY_AMDGPU_METRICS_H
#define TELEMETRY_AMDGPU_METRICS_H

#include "base/common.h"

enum { MAX_RESIDENCIES = 7 };

/* MI300 and later, and newer APUs, tell only how long each throttler has been at work in all. */
typedef struct throttle_history {
    _Atomic uint64_t residencies[MAX_RESIDENCIES];
} throttle_history;

/* The sum of AW_THROTTLE_ reasons, or NaN. With residencies, it covers the time since the call
 * before. RDNA 3 always blames its hotspot, so that counts only with `is_hotspot_hot`. */
double amdgpu_throttle(const char *metrics, size_t size, bool is_hotspot_hot,
                       throttle_history *history);

#endif
