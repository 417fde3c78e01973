/* Merging records, and finding the outliers. */
#include "report/node.h"

#include <math.h>
#include <unistd.h>

static const char *healthy_fleet(size_t count) {
    const char *folder = temporary_folder();
    for (size_t i = 0; i < count; i++) {
        const char *host = text_of("good%zu", i);
        NODE(folder, host, .host = host);
    }
    return folder;
}

static void expect_rank(const json_t *merged, size_t rank, const char *host, const char *verdict,
                        const char *words) {
    const json_t *device = item(merged, "devices", rank);
    assert_string_equal(burn_text_at(device, "host"), host);
    assert_string_equal(burn_text_at(device, "verdict"), verdict);
    CONTAINS(burn_text_at(device, "reason"), words);
}

/* The first is of matrix bf16, at 700 TFLOP/s when healthy. */
static void expect_baseline(const json_t *merged, double devices, double median) {
    const json_t *baseline = item(merged, "baselines", 0);
    assert_true(number(baseline, "devices") == devices);
    assert_true(fabs(number(baseline, "median") - median) < 0.01);
}

TEST(fleet_finds_one_slow_gpu_among_a_hundred) {
    const char *folder = healthy_fleet(99);
    NODE(folder, "slow", .host = "slow", .speed = 0.905);
    assert_string_equal(burn_text_at(MERGE(0, folder), "verdict"), "pass");
    NODE(folder, "slow", .host = "slow", .speed = 0.895, .slow_test = "memory march");
    const json_t *merged = MERGE(3, folder);
    assert_int_equal(length(merged, "devices"), 100);
    assert_string_equal(burn_text_at(merged, "reason"), "1 device is degraded");
    expect_rank(merged, 0, "slow", "degraded", "memory march ran at 2506 GB/s, 10.5% below");
    process text = REPORT(folder);
    EXITS(text, 3);
    CONTAINS(text.out, "slow cuda:0: degraded (memory march ran at");
}

TEST(fleet_compares_only_like_with_like) {
    const char *folder = healthy_fleet(3);
    NODE(folder, "a", .host = "a", .speed = 0.5, .model = "Smaller GPU");
    NODE(folder, "b", .host = "b", .speed = 0.5, .multiprocessors = 50);
    NODE(folder, "c", .host = "c", .speed = 0.5, .load = 0.5);
    NODE(folder, "d", .host = "d", .speed = 0.5, .seconds = 8);
    NODE(folder, "e", .host = "e", .speed = 0.5, .slow_test = "links in");
    expect_baseline(MERGE(0, folder), 4, 700);
}

TEST(fleet_judges_injected_runs_but_takes_no_baseline_from_them) {
    const char *folder = healthy_fleet(1);
    NODE(folder, "a", .host = "a", .speed = 0.5, .fault = BURN_FAULT_SLOW);
    NODE(folder, "b", .host = "b", .speed = 0.6, .fault = BURN_FAULT_SLOW);
    const json_t *merged = MERGE(3, folder);
    expect_baseline(merged, 1, 700);
    expect_rank(merged, 0, "a", "degraded", "50.0% below");
    assert_string_equal(burn_text_at(item(merged, "devices", 0), "injected"), "slow");
    assert_true(number(merged, "injected_records") == 2);
}

TEST(fleet_gives_each_gpu_one_say) {
    const char *folder = healthy_fleet(2);
    for (int i = 0; i < 5; i++)
        NODE(folder, text_of("again%d", i), .host = text_of("moved%d", i), .uuid = "same",
             .speed = 0.8 - 0.1 * i, .start_time = 1000 - i);
    const json_t *merged = MERGE(3, folder);
    expect_baseline(merged, 3, 700);
    assert_true(fabs(number(item(merged, "baselines", 0), "lowest") - 560) < 0.01); /* the latest */
    assert_string_equal(burn_text_at(merged, "reason"), "5 devices are degraded");
}

TEST(fleet_reads_a_file_once_under_any_name) {
    const char *folder = healthy_fleet(2), *link = text_of("%s/link.json", folder);
    assert_int_equal(symlink("good0.json", link), 0);
    write_file(text_of("%s/slurm-1.out", folder), "not a record");
    const json_t *merged = MERGE(0, folder, link, text_of("%s/./good1.json", folder));
    assert_int_equal(length(merged, "devices"), 2);
    assert_true(number(merged, "ignored_files") == 1);
}

TEST(fleet_looks_into_every_subfolder_once) {
    const char *folder = healthy_fleet(2), *elsewhere = temporary_folder();
    write_file(text_of("%s/rack/old.json/logs/n.txt", folder), "not a record");
    assert_int_equal(symlink(folder, text_of("%s/rack/up", folder)), 0);
    assert_int_equal(symlink(elsewhere, text_of("%s/rack/other", folder)), 0);
    assert_true(number(MERGE(0, folder), "ignored_files") == 1);
    NODE(elsewhere, "dead", .host = "dead", .dies = true);
    MERGE(4, folder);
    NODE(folder, "rack/old.json/bad", .host = "bad", .error = "a bit flipped");
    assert_int_equal(length(MERGE(1, folder, text_of("%s/rack", folder)), "devices"), 4);
}

TEST(fleet_ranks_the_worst_first) {
    const char *folder = healthy_fleet(4);
    NODE(folder, "a", .host = "a", .dies = true);
    MERGE(4, folder);
    NODE(folder, "b", .host = "b", .speed = 0.8);
    NODE(folder, "c", .host = "c", .speed = 0.7, .error = "a bit flipped");
    NODE(folder, "d", .host = "d", .speed = 0.95);
    const json_t *merged = MERGE(1, folder);
    expect_rank(merged, 0, "c", "faulty", "a bit flipped; ");
    expect_rank(merged, 1, "b", "degraded", "20.0% below");
    expect_rank(merged, 2, "a", "incomplete", "not ended");
    expect_rank(merged, 3, "d", "pass", "right");
}

TEST(fleet_never_passes_on_nothing) {
    CONTAINS(burn_text_at(item(MERGE(4, temporary_folder()), "records", 0), "reason"), "no file");
    process run = process_run(AW_NAMES(anywarp, "report"), NULL);
    EXITS(run, 2);
    CONTAINS(run.err, "needs a record");
    run = REPORT("--help");
    EXITS(run, 0);
    CONTAINS(run.out, "--html");
}

TEST(fleet_never_writes_over_a_record) {
    const char *folder = healthy_fleet(2), *first = text_of("%s/good0.json", folder),
               *second = text_of("%s/good1.json", folder), *before = read_text(first),
               *link = text_of("%s/page.html", folder), *torn = text_of("%s/torn.json", folder);
    assert_int_equal(symlink(first, link), 0);
    write_file(torn, "{");
    process runs[] = {REPORT(first, "--html", first), REPORT(folder, "--junit", link),
                      REPORT("--html", first, second), REPORT(folder, "--prometheus", torn)};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        EXITS(runs[i], 2);
        CONTAINS(runs[i].err, "would overwrite a record");
    }
    assert_string_equal(read_text(first), before);
    assert_string_equal(read_text(torn), "{");
}

TEST(fleet_keeps_a_bad_verdict_when_an_output_fails) {
    const char *folder = healthy_fleet(1);
    process run = REPORT(folder, "--html", failing_output());
    EXITS(run, 2);
    CONTAINS(run.err, "Broken pipe");
    NODE(folder, "bad", .error = "wrong");
    MERGE(1, folder, "--html", failing_output());
}
