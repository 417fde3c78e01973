/* The insides of the mock of libhiprtc. */
#ifndef TESTS_HIP_MOCK_PROGRAM_H
#define TESTS_HIP_MOCK_PROGRAM_H

#include "hip_mock/rtc/hiprtc.h"
#include "hip_mock/target.h"

#include "base/strings.h"

struct _hiprtcProgram {
    strings names, texts; /* the main file, and then the headers */
    strings expressions, lowered_names;
    buffer log, code;
};

/* Fills in the log and, if it compiles, the code and the lowered names. */
bool program_build(hiprtcProgram program, const target *gpu);

#endif
