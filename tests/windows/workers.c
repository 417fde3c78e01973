#include "windows/tests.h"

#include "base/buffer.h"

static const double PATIENCE_SECONDS = 60;

static os_worker start(const char *role) {
    os_worker worker;
    assert_int_equal(os_worker_start(AW_NAMES("tests", "worker", role), &worker), 0);
    return worker;
}

/* Up to a line's end, or else the channel's. */
static const char *hear(os_worker *worker, bool wants_all) {
    buffer heard = {0};
    char byte = 0;
    double end = os_seconds() + PATIENCE_SECONDS;
    for (size_t size; (wants_all || byte != '\n') && os_worker_read(worker, &byte, 1, &size);) {
        buffer_append(&heard, &byte, size);
        if (!size) os_worker_poll(worker, 1, 1);
        assert_true(os_seconds() < end);
    }
    const char *text = text_of("%s", buffer_text(&heard));
    buffer_free(&heard);
    return text;
}

static const char *ending_of(os_worker *worker) {
    os_exit exit;
    for (double end = os_seconds() + PATIENCE_SECONDS; !os_worker_has_ended(worker, &exit);) {
        assert_true(os_seconds() < end);
        os_sleep(0.005);
    }
    char text[96];
    os_describe_exit(exit, text, sizeof text);
    return text_of("%s", text);
}

int play_worker(const char *role, char **arguments) {
    FILE *channel = os_worker_begin();
    if (!strcmp(role, "echo")) {
        puts("what a vendor's library prints stays out of the channel");
        for (; *arguments; arguments++) fprintf(channel, "%s|", *arguments);
        return 7;
    }
    if (!strcmp(role, "crash")) RaiseException(STATUS_ACCESS_VIOLATION, 0, 0, NULL);
    if (strcmp(role, "deaf") != 0) os_catch_stop_requests();
    if (!strcmp(role, "parent")) {
        os_worker child = start("deaf");
        fputs(hear(&child, false), channel);
    }
    /* The key goes to all on the console, so that has to be this worker's alone. */
    if (!strcmp(role, "keyboard")) {
        if (GetConsoleProcessList((DWORD[2]){0}, 2) != 1) return 9;
        GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
    }
    fprintf(channel, "%lu\n", GetCurrentProcessId());
    fflush(channel);
    while (!os_stop_requested()) os_sleep(0.005);
    return 5;
}

TEST(worker_gets_its_arguments_and_sends_bytes_as_they_are) {
    const char *const *arguments =
        AW_NAMES("tests", "worker", "echo", "", "two words", "{\"a\":\"b\\\"c\"}", "C:\\end\\",
                 "\\\\\"", "*", "%PATH% ^&", FOREIGN, "tab\t\r\n\n\x1a.");
    const char *wanted = "";
    for (const char *const *at = arguments + 3; *at; at++) wanted = text_of("%s%s|", wanted, *at);
    os_worker worker;
    assert_int_equal(os_worker_start(arguments, &worker), 0);
    assert_string_equal(hear(&worker, true), wanted);
    assert_string_equal(ending_of(&worker), "exit status 7");
}

static void run_two_programs(void) {
    os_worker worker = start("echo");
    hear(&worker, true);
    assert_string_equal(ending_of(&worker), "exit status 7");
    os_exit exit;
    const char *log = text_of("%s/" FOREIGN, temporary_folder());
    assert_int_equal(os_run(NULL, 0, AW_NAMES(ANYWARP, "--help"), log, &exit), 0);
    CONTAINS(contents_of(log), "burn");
    assert_int_equal(os_run(NULL, 0, AW_NAMES("C:/absent.exe"), log, &exit), ENOENT);
}

TEST(worker_and_other_programs_leave_no_handle_open) {
    run_two_programs(); /* the first makes the job, which stays */
    int handles = open_handles();
    run_two_programs();
    assert_int_equal(open_handles(), handles);
}

TEST(worker_that_crashes_is_told_apart) {
    os_worker worker = start("crash");
    assert_string_equal(ending_of(&worker), "exception 0xC0000005 (access violation)");
}

TEST(worker_stops_in_its_own_way_if_it_catches_the_request) {
    os_worker polite = start("polite"), deaf = start("deaf");
    hear(&polite, false);
    hear(&deaf, false);
    os_worker_ask_to_stop(&polite);
    os_worker_ask_to_stop(&deaf);
    assert_string_equal(ending_of(&polite), "exit status 5");
    CONTAINS(ending_of(&deaf), "interrupted");
}

TEST(worker_takes_ctrl_c_as_a_request_to_stop) {
    FreeConsole(); /* the worker then gets one of its own */
    os_worker worker = start("keyboard");
    assert_string_equal(ending_of(&worker), "exit status 5");
}

TEST(worker_ends_when_its_parent_is_killed) {
    os_worker parent = start("parent");
    HANDLE child = OpenProcess(SYNCHRONIZE, FALSE, strtoul(hear(&parent, false), NULL, 10));
    assert_int_equal(WaitForSingleObject(child, 0), WAIT_TIMEOUT);
    os_worker_kill(&parent);
    assert_int_equal(WaitForSingleObject(child, (DWORD)PATIENCE_SECONDS * 1000), WAIT_OBJECT_0);
}
