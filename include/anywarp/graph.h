/* Work that is captured once and replayed with one call. Needs AW_FEATURE_GRAPHS. */
#ifndef ANYWARP_GRAPH_H
#define ANYWARP_GRAPH_H

#include <anywarp/stream.h>

typedef struct aw_graph aw_graph;

/* Until aw_capture_end, the stream's kernels, copies, fills, BLAS and host functions are captured
 * and do not run. Arguments are kept as they are now; memory is read when the graph runs.
 *
 * Another stream of the device joins the capture by waiting for an event that was recorded in it.
 * Such an event orders the graph's work and no more: afterwards it counts as never recorded.
 *
 * These are errors meanwhile, and leave the capture as it was: waiting for or querying a captured
 * stream or event, making it wait for an event from outside, using a pool or launching a graph on
 * it, and aw_device_wait on any thread. aw_free and the calls that destroy are put off until the
 * device's last capture ends.
 *
 * On HIP, a capture on any device does that to all of them, and a stream is waited for before it is
 * captured. */
AW_API aw_status aw_capture_begin(aw_stream *stream);

/* Takes the stream that began the capture. The graph ends when all of its streams' work has, and
 * they are ordinary streams again, unless on HIP a call from outside anywarp ruined the capture. */
AW_API aw_status aw_capture_end(aw_stream *stream, aw_graph **graph);

/* Queues the graph on any stream of its device. Two runs of one graph never overlap. The graph
 * keeps its modules, its textures and its BLAS scratch memory alive. Once memory from anywarp that
 * it uses has been freed, or a matrix or a solver that it uses destroyed, launching it is an error.
 * A kernel uses each allocation that its arguments point into. Memory from elsewhere, and memory
 * that a kernel finds through other memory, is yours to keep. */
AW_API aw_status aw_graph_launch(aw_stream *stream, aw_graph *graph);

/* Waits for the device, and then ends the graph. */
AW_API void aw_graph_destroy(aw_graph *graph);

#endif
