/* NVRTC and hipRTC, which differ in little but their prefix. */
#ifndef COMPILE_RTC_H
#define COMPILE_RTC_H

#include "base/library.h"
#include "compile/rtc_abi.h"
#include "compile/translation.h"

#define RTC_SYMBOL(field, symbol) {#symbol, offsetof(rtc_api, field), REQUIRED},

typedef struct rtc_job {
    translation unit;
    strings flags;
    strings expressions; /* whose link names are wanted */
} rtc_job;

typedef struct rtc_result {
    buffer code, log;
    strings link_names;
} rtc_result;

/* The caller zeroes `result` before, and frees it whatever the outcome. */
aw_status rtc_run(const rtc_api *api, const rtc_job *job, rtc_result *result);

void rtc_job_free(rtc_job *job);
void rtc_result_free(rtc_result *result);

/* A runtime cannot load the code objects of a later major version. `beside` may be NULL. */
library_search hiprtc_search(int runtime_major, const char *beside);

/* Each runs the job, or with none only finds the compiler. NVRTC may settle for PTX, so it adds the
 * flag for the target itself, and `built_for` gets the target's name. */
aw_status nvrtc_run(const compile_target *target, rtc_job *job, rtc_result *result,
                    char built_for[TARGET_NAME_MAX]);
aw_status hiprtc_run(const compile_target *target, const rtc_job *job, rtc_result *result);

#endif
