#include "cuda_headers.h"

#include "compile/rtc_abi.h"

CHECK_SYMBOLS(rtc_api, RTC_SYMBOLS, nvrtc, CUBIN)
CHECK_SYMBOLS(rtc_api, RTC_SYMBOLS, nvrtc, PTX)
CHECK_SYMBOLS(nvrtc_own_api, NVRTC_OWN_SYMBOLS)
