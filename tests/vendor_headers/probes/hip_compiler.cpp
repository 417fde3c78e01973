#include "hip_headers.h"

#include "compile/rtc_abi.h"

/* The package that has HIP 7's headers leaves this one out. */
#if HIP_VERSION_MAJOR < 7
#include <hip/hiprtc.h>
CHECK_SYMBOLS(rtc_api, RTC_SYMBOLS, hiprtc, Code)
#endif
