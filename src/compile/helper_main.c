/* The program that runs hipRTC for hiprtc.c. Its argument is a folder, in which it reads "request"
 * and writes "reply". */
#include "compile/rtc.h"
#include "compile/temp_folder.h"
#include "compile/wire.h"

static aw_status load(uint64_t runtime_major, const char *beside, const char *hosts_copy,
                      rtc_api *api) {
    static const library_symbol symbols[] = {RTC_SYMBOLS(RTC_SYMBOL, hiprtc, Code){0}};
    library_search search = hiprtc_search((int)runtime_major, beside);
    const char *const only[] = {hosts_copy, NULL};
    if (*hosts_copy)
        search = (library_search){.title = search.title, .names = only, .remedy = search.remedy};
    library found;
    TRY(library_open(&search, &found));
    /* It loads its builtins and its code generator by name. */
    char folder[OS_PATH_MAX];
    library_folder(&found, folder);
    os_library_trust_folder(folder);
    return library_bind(&found, symbols, api);
}

static aw_status serve(const temp_folder *temp, buffer *request, rtc_job *job, rtc_result *result) {
    TRY(temp_folder_read(temp, "request", request));
    wire_reader from = {buffer_text(request), request->size, false};
    uint64_t runtime_major = wire_number(&from);
    const char *beside = wire_text(&from);
    const char *hosts_copy = wire_text(&from);
    wire_strings(&from, &job->unit.names);
    wire_strings(&from, &job->unit.texts);
    wire_strings(&from, &job->flags);
    wire_strings(&from, &job->expressions);
    if (from.failed) return out_of_host_memory();
    rtc_api api;
    TRY(load(runtime_major, beside, hosts_copy, &api));
    return job->unit.names.count ? rtc_run(&api, job, result) : AW_OK;
}

int main(int argc, char **argv) {
    os_program_begin(&argc, &argv);
    if (argc != 2) return 2;
    temp_folder temp;
    snprintf(temp.path, sizeof temp.path, "%s", argv[1]);
    os_confine_debris(temp.path);

    static buffer request, reply;
    static rtc_job job;
    static rtc_result result;
    aw_status status = serve(&temp, &request, &job, &result);
    wire_put_number(&reply, status);
    wire_put_text(&reply, aw_last_error());
    wire_put_text(&reply, buffer_text(&result.log));
    wire_put_bytes(&reply, buffer_text(&result.code), result.code.size);
    wire_put_strings(&reply, &result.link_names);
    return reply.failed || temp_folder_write(&temp, "reply", reply.bytes, reply.size) != AW_OK;
}
