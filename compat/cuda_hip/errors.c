/* The last error, and each library's codes and names for a failure. */
#include "cuda_hip.h"

#include <stdarg.h>
#include <string.h>

enum { MESSAGE_BYTES = 1024 };

static _Thread_local cudaError_t last_error, error_before;
static _Thread_local char message[MESSAGE_BYTES];

static cudaError_t note(cudaError_t error) {
    error_before = last_error;
    return last_error = error;
}

cudaError_t refuse(cudaError_t error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return note(error);
}

/* The message has the vendor's own code for a fault, on which CUDA and HIP agree. */
static cudaError_t fault_in(const char *reason) {
    const char *code = strrchr(reason, '(');
    long number = code ? strtol(code + 1, NULL, 10) : 0;
    bool is_vendors = strstr(reason, " gave ") != NULL;
    if (is_vendors && number >= cudaErrorIllegalAddress && number < cudaErrorLaunchFailure)
        return (cudaError_t)number;
    return strstr(reason, "ssert") ? cudaErrorAssert : cudaErrorLaunchFailure;
}

cudaError_t error_with(cudaError_t if_invalid, aw_status status) {
    static const cudaError_t errors[] = {
        [AW_ERROR_OUT_OF_MEMORY] = cudaErrorMemoryAllocation,
        [AW_ERROR_UNSUPPORTED] = cudaErrorNotSupported,
        [AW_ERROR_NO_LIBRARY] = cudaErrorInsufficientDriver,
        [AW_ERROR_VERSION] = cudaErrorInsufficientDriver,
        [AW_ERROR_MISSING_SYMBOL] = cudaErrorInsufficientDriver,
        [AW_ERROR_NO_DEVICE] = cudaErrorNoDevice,
        [AW_ERROR_COMPILE] = cudaErrorInvalidPtx,
        [AW_ERROR_NOT_FOUND] = cudaErrorSymbolNotFound,
        [AW_ERROR_BAD_IMAGE] = cudaErrorInvalidKernelImage,
        [AW_ERROR_FORKED] = cudaErrorInitializationError,
        [AW_ERROR_SYSTEM] = cudaErrorOperatingSystem,
    };
    if (status == AW_OK) return cudaSuccess;
    cudaError_t error = (size_t)status < COUNT_OF(errors) ? errors[status] : cudaErrorUnknown;
    if (status == AW_ERROR_DEVICE_LOST) error = fault_in(aw_last_error());
    return refuse(status == AW_ERROR_INVALID_ARGUMENT ? if_invalid : error, "%s", aw_last_error());
}

cudaError_t error_of(aw_status status) { return error_with(cudaErrorInvalidValue, status); }

cudaError_t no_host_memory(void) {
    return refuse(cudaErrorMemoryAllocation, "the host is out of memory");
}

cudaError_t check_flags(unsigned long long flags, unsigned long long known) {
    if (!(flags & ~known)) return cudaSuccess;
    return refuse(cudaErrorInvalidValue, "anywarp lacks the flags %#llx", flags & ~known);
}

const char *aw_compat_last_error(void) { return message; }
cudaError_t cudaPeekAtLastError(void) { return last_error; }

cudaError_t cudaGetLastError(void) {
    cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

/* Work that is not done yet is no failure. */
static bool is_failure(cudaError_t error) { return error && error != cudaErrorNotReady; }

void take_back(cudaError_t error) {
    if (is_failure(error)) last_error = error_before;
}

cudaError_t hipNoteResult(CUresult result) {
    cudaError_t error = (cudaError_t)result;
    return is_failure(error) ? note(error) : error;
}

static _Thread_local int driver_calls;

void driver_call_begin(void) { driver_calls++; }
bool is_in_a_driver_call(void) { return driver_calls > 0; }

CUresult driver_call_end(cudaError_t error) {
    driver_calls--;
    take_back(error);
    switch (error) {
    case cudaErrorInvalidConfiguration:
    case cudaErrorInvalidPitchValue:
    case cudaErrorInvalidChannelDescriptor:
    case cudaErrorInvalidMemcpyDirection: return CUDA_ERROR_INVALID_VALUE;
    case cudaErrorInsufficientDriver: return CUDA_ERROR_NOT_INITIALIZED;
    default: return (CUresult)error;
    }
}

typedef struct library_codes {
    cublasStatus_t blas;
    cusolverStatus_t solver;
    cusparseStatus_t sparse;
} library_codes;

static library_codes codes_of(cudaError_t error) {
#define CODES(name) \
    (library_codes){CUBLAS_STATUS_##name, CUSOLVER_STATUS_##name, CUSPARSE_STATUS_##name}
    take_back(error);
    switch (error) {
    case cudaSuccess: return CODES(SUCCESS);
    case cudaErrorInvalidValue:
    case cudaErrorInvalidPitchValue:
    case cudaErrorInvalidResourceHandle: return CODES(INVALID_VALUE);
    case cudaErrorMemoryAllocation: return CODES(ALLOC_FAILED);
    case cudaErrorInitializationError:
    case cudaErrorInsufficientDriver:
    case cudaErrorNoDevice: return CODES(NOT_INITIALIZED);
    case cudaErrorNotSupported:
    case cudaErrorStreamCaptureUnsupported: return CODES(NOT_SUPPORTED);
    default: return CODES(EXECUTION_FAILED);
    }
}

cublasStatus_t blas_result(cudaError_t error) { return codes_of(error).blas; }
cusolverStatus_t solver_result(cudaError_t error) { return codes_of(error).solver; }
cusparseStatus_t sparse_result(cudaError_t error) { return codes_of(error).sparse; }

nvrtcResult compiler_result(cudaError_t error, nvrtcResult if_failed) {
    take_back(error);
    if (error == cudaErrorMemoryAllocation) return NVRTC_ERROR_OUT_OF_MEMORY;
    return error ? if_failed : NVRTC_SUCCESS;
}

typedef struct status_texts {
    int number;
    const char *cuda, *hip, *description;
} status_texts;

static const status_texts statuses[] = {
#include "statuses.inc"
};
static const status_texts unknown = {-1, "unrecognized error code", "unrecognized error code",
                                     "unrecognized error code"};

/* `family` is how the library's names for its statuses start. */
static const status_texts *texts(const char *family, int number) {
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        if (statuses[i].number == number && !strncmp(statuses[i].cuda, family, strlen(family)))
            return &statuses[i];
    return &unknown;
}

const char *cudaGetErrorName(cudaError_t error) { return texts("cuda", (int)error)->cuda; }
const char *hipGetErrorName(cudaError_t error) {
    const status_texts *found = texts("cuda", (int)error);
    return *found->hip ? found->hip : found->cuda;
}
const char *cudaGetErrorString(cudaError_t error) { return texts("cuda", (int)error)->description; }
const char *nvrtcGetErrorString(nvrtcResult result) { return texts("NVRTC", (int)result)->cuda; }
const char *nvmlErrorString(nvmlReturn_t result) { return texts("NVML", (int)result)->description; }
const char *hiprtcGetErrorString(nvrtcResult result) { return texts("NVRTC", (int)result)->hip; }

const char *cublasGetStatusName(cublasStatus_t status) {
    return texts("CUBLAS", (int)status)->cuda;
}
const char *hipblasStatusToString(cublasStatus_t status) {
    return texts("CUBLAS", (int)status)->hip;
}
const char *cublasGetStatusString(cublasStatus_t status) {
    return texts("CUBLAS", (int)status)->description;
}

const char *cusparseGetErrorName(cusparseStatus_t status) {
    return texts("CUSPARSE", (int)status)->cuda;
}
const char *hipsparseGetErrorName(cusparseStatus_t status) {
    return texts("CUSPARSE", (int)status)->hip;
}
const char *cusparseGetErrorString(cusparseStatus_t status) {
    return texts("CUSPARSE", (int)status)->description;
}

static cudaError_t give_text(const char *text, const char **to) {
    NEED(to);
    *to = strcmp(text, unknown.cuda) != 0 ? text : NULL;
    return *to ? cudaSuccess : refuse(cudaErrorInvalidValue, "there is no such result");
}

CUresult cuGetErrorName(CUresult error, const char **name) {
    return driver_result(give_text(texts("CUDA_", (int)error)->cuda, name));
}

CUresult cuGetErrorString(CUresult error, const char **description) {
    return driver_result(give_text(texts("cuda", (int)error)->description, description));
}

cudaError_t hipDrvGetErrorName(cudaError_t error, const char **name) {
    return give_text(hipGetErrorName(error), name);
}

cudaError_t hipDrvGetErrorString(cudaError_t error, const char **description) {
    return give_text(cudaGetErrorString(error), description);
}
