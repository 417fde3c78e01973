/* The files of a real `anywarp burn`, on good disks and bad. */
#include "report/node.h"

#include "base/os/os.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define QUICK "--device", "cpu", "--tests", "matrix", "--formats", "fp32"
#define START(...) process_start(AW_NAMES(anywarp, "burn", QUICK, __VA_ARGS__), NULL)
#define BURN(...) process_run(AW_NAMES(anywarp, "burn", QUICK, __VA_ARGS__), NULL)

static void await_words(const process *burn, const char *path, const char *words) {
    for (double end = os_seconds() + 120; os_seconds() < end; os_sleep(0.05))
        if (access(path, R_OK) == 0 && strstr(read_text(path), words)) return;
    kill(burn->id, SIGKILL);
    FAIL("%s never held %s", path, words);
}

TEST(files_agree_with_the_run_and_mark_its_injection) {
    const char *folder = temporary_folder(), *path = text_of("%s/r.json", folder),
               *metrics = text_of("%s/r.prom", folder), *junit = text_of("%s/r.xml", folder);
    double before = os_calendar_seconds();
    const json_t *printed = expect_json(BURN("0.5", "--inject", "flip", "--json", "--report", path,
                                             "--prometheus", metrics, "--junit", junit),
                                        1);
    const json_t *record = parse(read_text(path)), *device = item(record, "devices", 0);
    char host[256];
    os_host_name(host, sizeof host);
    assert_string_equal(burn_text_at(record, "host"), host);
    assert_string_equal(burn_text_at(record, "injected"), "flip");
    assert_true(number(record, "start_time") > before - 1);
    assert_true(number(json_object_get(record, "settings"), "seconds") == 0.5);
    assert_true(number(device, "checked") == number(item(printed, "devices", 0), "checked"));
    assert_non_null(strpbrk(burn_text_at(item(record, "series", 0), "tflops"), "123456789"));
    assert_string_equal(burn_text_at(item(record, "series", 0), "power_w"), "");
    CONTAINS(read_text(metrics), "injected=\"flip\",verdict=\"faulty\"} 1\n");
    assert_null(strstr(read_text(metrics), "power_watts{"));
    CONTAINS(read_text(junit), "<failure type=\"faulty\" message=\"[injected: flip] ");
    MERGE(1, path);
}

TEST(files_of_a_node_that_dies_never_pass) {
    const char *path = text_of("%s/r.json", temporary_folder());
    for (int is_injected = 0; is_injected < 2; is_injected++) {
        write_node(path, (node){0});
        process burn = START("10m", "--report", path, is_injected ? "--inject=flip" : NULL);
        await_words(&burn, path, is_injected ? "\"faulty\"" : "has not ended");
        kill(burn.id, SIGKILL);
        process_finish(&burn);
        const json_t *merged = MERGE(is_injected ? 1 : 4, path);
        assert_true(json_is_false(json_object_get(item(merged, "records", 0), "is_finished")));
        assert_int_equal(length(merged, "devices"), 1);
    }
}

TEST(files_of_a_node_with_no_gpu_make_the_fleet_incomplete) {
    const char *folder = temporary_folder();
    process burn = process_run(
        AW_NAMES(anywarp, "burn", "1", "--report", text_of("%s/empty.json", folder)),
        AW_NAMES("ANYWARP_DEVICE", "CUDA_VISIBLE_DEVICES=-1", "HIP_VISIBLE_DEVICES=-1"));
    EXITS(burn, 4);
    NODE(folder, "good", 0);
    assert_string_equal(burn_text_at(MERGE(4, folder), "reason"), "1 run is incomplete");
}

TEST(files_that_cannot_be_written_are_refused_first) {
    const char *folder = temporary_folder(), *path = NODE(folder, "r", 0),
               *before = read_text(path);
    const char *const cases[][3] = {
        {"--junit", text_of("%s/no/r.xml", folder), "No such file"},
        {"--junit", folder, "Is a directory"},
        {"--prometheus", "", "cannot write \"\""},
        {"--prometheus", text_of("%s/./r.json", folder), "given for two outputs"},
        {"--device", "cuda:x", "a number must follow"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        process burn = BURN("10m", "--report", path, cases[i][0], cases[i][1]);
        EXITS(burn, 2);
        CONTAINS(burn.err, cases[i][2]);
        assert_string_equal(burn.out, "");
        assert_string_equal(read_text(path), before);
    }
}

TEST(files_that_fail_change_the_exit_status_but_not_the_verdict) {
    process burn = BURN("0.2", "--json", "--report", failing_output());
    assert_string_equal(burn_text_at(expect_json(burn, 2), "verdict"), "pass");
    CONTAINS(burn.err, "Broken pipe");
}

static void point(const char *link, const char *target) {
    const char *next = text_of("%s.next", link);
    assert_int_equal(symlink(target, next), 0);
    assert_int_equal(rename(next, link), 0);
}

/* The disk stalls when the record's path comes to name a pipe that nobody reads. */
TEST(files_on_a_stalled_disk_hold_up_nothing) {
    const char *folder = temporary_folder(), *good = temporary_folder(),
               *link = text_of("%s/disk", folder), *path = text_of("%s/r.json", link),
               *pipe = text_of("%s/r.json", folder), *metrics = text_of("%s/r.prom", folder);
    assert_int_equal(mkfifo(pipe, 0600), 0);
    point(link, good);
    process burn = START("3", "--json", "--report", path, "--prometheus", metrics);
    await_words(&burn, path, "\"is_finished\":false");
    point(link, folder);
    await_words(&burn, metrics, "verdict=\"pass\"} 1");
    int reader = open(pipe, O_RDONLY | O_NONBLOCK);
    process_finish(&burn);
    close(reader);
    assert_string_equal(burn_text_at(expect_json(burn, 0), "verdict"), "pass");
}

TEST(files_are_finished_when_the_reader_of_the_output_has_gone) {
    const char *path = text_of("%s/r.json", temporary_folder());
    process run = process_run(AW_NAMES("sh", "-c", "\"$@\" | true", "sh", anywarp, "burn", QUICK,
                                       "0.5", "--report", path),
                              NULL);
    EXITS(run, 0);
    MERGE(0, path);
}
