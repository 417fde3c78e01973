/* The insides of the double of libhiprtc. */
#ifndef TESTS_HIP_DOUBLE_PROGRAM_H
#define TESTS_HIP_DOUBLE_PROGRAM_H

#include "hip_double/rtc/hiprtc.h"
#include "hip_double/target.h"

#include "base/strings.h"

struct _hiprtcProgram {
    strings names, texts; /* the main file, and then the headers */
    strings expressions, lowered_names;
    buffer log, code;
};

/* Fills in the log and, if it compiles, the code and the lowered names. */
bool program_build(hiprtcProgram program, const target *gpu);

#endif
