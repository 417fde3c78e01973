/* anywarp: one C library for NVIDIA GPUs, AMD GPUs and the CPU. This header includes the rest.
 *
 * What holds everywhere:
 *   - A call that can fail returns an aw_status, and aw_last_error() then says why.
 *   - Any thread may call. Handles know their device; there is no current device.
 *   - Handles may be destroyed in any order, also while work that uses them is queued.
 *     Destroying NULL does nothing.
 *   - Outputs come last. A handle or pointer output is NULL after a failure.
 */
#ifndef ANYWARP_ANYWARP_H
#define ANYWARP_ANYWARP_H

#include <anywarp/base.h>
#include <anywarp/batched.h>
#include <anywarp/blas.h>
#include <anywarp/cholesky.h>
#include <anywarp/device.h>
#include <anywarp/external.h>
#include <anywarp/graph.h>
#include <anywarp/kernel.h>
#include <anywarp/lapack.h>
#include <anywarp/memory.h>
#include <anywarp/pool.h>
#include <anywarp/sensors.h>
#include <anywarp/sparse.h>
#include <anywarp/stream.h>
#include <anywarp/texture.h>
#include <anywarp/tuning.h>
#include <anywarp/virtual.h>

#endif
