/* The part of hipRTC's API that the mock has, with the names and numbers of AMD's header. */
#ifndef TESTS_HIP_MOCK_HIPRTC_H
#define TESTS_HIP_MOCK_HIPRTC_H

#include "hip_mock/mock.h"

// clang-format off
#define HIPRTC_RESULTS(X) \
    X(HIPRTC_SUCCESS, 0) \
    X(HIPRTC_ERROR_OUT_OF_MEMORY, 1) \
    X(HIPRTC_ERROR_INVALID_INPUT, 3) \
    X(HIPRTC_ERROR_COMPILATION, 6) \
    X(HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION, 8) \
    X(HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION, 9) \
    X(HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID, 10)
// clang-format on

typedef enum hiprtcResult { HIPRTC_RESULTS(RESULT_VALUE) } hiprtcResult;
typedef struct _hiprtcProgram *hiprtcProgram;

HIP_API const char *hiprtcGetErrorString(hiprtcResult result);
HIP_API hiprtcResult hiprtcCreateProgram(hiprtcProgram *program, const char *source,
                                         const char *name, int header_count, const char **headers,
                                         const char **header_names);
HIP_API hiprtcResult hiprtcDestroyProgram(hiprtcProgram *program);
HIP_API hiprtcResult hiprtcAddNameExpression(hiprtcProgram program, const char *expression);
HIP_API hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int option_count,
                                          const char **options);
HIP_API hiprtcResult hiprtcGetLoweredName(hiprtcProgram program, const char *expression,
                                          const char **name);
HIP_API hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram program, size_t *size);
HIP_API hiprtcResult hiprtcGetProgramLog(hiprtcProgram program, char *log);
HIP_API hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t *size);
HIP_API hiprtcResult hiprtcGetCode(hiprtcProgram program, char *code);

#endif
