/* A run, told in gpu-burn's words. Scripts parse these lines, so even their spaces are fixed. */
#ifndef TOOLS_GPU_BURN_TRANSCRIPT_H
#define TOOLS_GPU_BURN_TRANSCRIPT_H

#include "burn/record.h"

/* All but the first two are the errno values that gpu-burn exits with on Linux. */
enum {
    GPU_BURN_EXIT_FAULTY = 1,
    GPU_BURN_EXIT_INCOMPLETE = 4,
    GPU_BURN_EXIT_NO_GPU = 19,
    GPU_BURN_EXIT_SYNTAX = 22,
    GPU_BURN_EXIT_ALL_DIED = 123,
};

/* What has been said of one GPU so far. */
typedef struct gpu_burn_column {
    bool is_introduced, is_mourned;
    double flops, seconds;      /* up to the last rate shown */
    uint64_t summarised_errors; /* up to the last summary */
} gpu_burn_column;

/* Set the first four, and leave the rest zero. */
typedef struct gpu_burn_transcript {
    FILE *out, *err;
    bool wants_tensor_cores;
    bool hides_faults_from_exit;

    gpu_burn_column *columns;
    bool is_line_open;      /* a progress record has no newline */
    double record_time;     /* of the last progress record */
    double summary_percent; /* of the last summary */
} gpu_burn_transcript;

/* A burn_observer, whose context is the transcript. */
void gpu_burn_observe(void *transcript, const burn_run *run);

/* Prints the end of a run that is over, releases the transcript, and gives the exit status. */
int gpu_burn_conclude(gpu_burn_transcript *transcript, const burn_run *run);

#endif
