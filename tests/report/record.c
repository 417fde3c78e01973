/* The record's format: its series, its versions, and what damage does. */
#include "report/node.h"

#include "report/forms.h"

#include <math.h>
#include <unistd.h>

/* Never write this file again: it stands for the records that users already have. */
static const char version_1[] = SOURCE_DIR "/tests/report/fixture/version_1.json";

static const char *replace(const char *text, const char *old, const char *new) {
    const char *place = strstr(text, old);
    if (!place) FAIL("there is no %s", old);
    return text_of("%.*s%s%s", (int)(place - text), text, new, place + strlen(old));
}

TEST(record_of_version_1_opens) {
    fleet_record record;
    fleet_record_read(&record, version_1);
    assert_false(record.is_damaged);
    assert_string_equal(record.host, "node00003");
    assert_true(record.verdict == BURN_FAULTY && record.device_count == 8);
    assert_true(record.start_time == 1.79e9 && record.step_seconds == 64 && record.is_full_load);
    const fleet_device *device = &record.devices[7];
    assert_string_equal(device->model, "Simulated GPU A, 100 multiprocessors");
    assert_true(device->errors == 1 && device->checked == 480LL << 26 && device->rate_count == 16);
    assert_string_equal(device->rates[0].test, "matrix fp64");
    assert_true(device->rates[0].is_comparable && fabs(device->rates[0].value - 55) < 2);
    assert_false(device->rates[15].is_comparable);
    CONTAINS(json_string_value(json_array_get(device->notes, 0)), "row 7, column 9");
    fleet_series series[QUANTITY_COUNT];
    fleet_read_series(device, series);
    for (quantity each = 0; each < QUANTITY_COUNT; each++)
        assert_int_equal(series[each].count, 120);
    fleet_record_free(&record);
}

TEST(record_that_another_tool_has_saved_gives_the_same_result) {
    const char *path = text_of("%s/r.json", temporary_folder());
    write_file(path, read_text(version_1));
    const char *page = text_of("%s.html", path);
    const json_t *expected = MERGE(1, path, "--html", page), *whole = parse(read_text(path));
    const char *expected_page = read_text(page);
    assert_int_equal(json_dump_file(whole, path, JSON_INDENT(2) | JSON_SORT_KEYS), 0);
    assert_true(json_equal(MERGE(1, path, "--html", page), expected));
    assert_true(!strcmp(read_text(page), expected_page));
    write_file(path, text_of("\xef\xbb\xbf%s", read_text(version_1)));
    assert_true(json_equal(MERGE(1, path, "--html", page), expected));
    assert_true(!strcmp(read_text(page), expected_page));
    write_file(path, replace(read_text(version_1), "}\n", "}\r\n\r\n"));
    assert_true(json_equal(MERGE(1, path), expected));
    write_file(path, replace(read_text(version_1), "\"host\"", "\"rack\":[7],\"host\""));
    assert_true(json_equal(MERGE(1, path), expected));
}

TEST(record_that_is_damaged_is_named_and_the_rest_count) {
    const char *folder = temporary_folder(), *good = read_text(NODE(folder, "good", 0)),
               *path = text_of("%s/bad.json", folder);
    const char *const cases[][2] = {
        {"", "empty"},
        {text_of("%.300s", good), "damaged"},
        {text_of("%.*s", (int)strlen(good) - 3, good), "damaged"},
        {text_of("%s%s", good, good), "end of file expected"},
        {replace(good, "\"report\":{", "\"report\":["), "line 4"},
        {"{\"verdict\": \"pass\", \"devices\": []}", "not a record"},
        {replace(good, "\"version\":1", "\"version\":2"), "a record of version 2"},
        {replace(good, "\"verdict\":\"pass\"", "\"verdict\":\"fine\""), "\"verdict\" is not pass"},
        {replace(good, "\"errors\":0", "\"errors\":3"), "though there were errors"},
        {replace(good, "\"errors\":0", "\"errors\":-1"), "\"errors\" is not a number"},
        {replace(good, "\"is_finished\":true", "\"is_finished\":false"), "unfinished"},
        {replace(good, "\"power_w\":\"", "\"power_w\":\"<"), "\"power_w\" is not a series"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file(path, cases[i][0]);
        const json_t *merged = MERGE(4, folder), *record = item(merged, "records", 0);
        assert_string_equal(burn_text_at(record, "file"), path);
        CONTAINS(burn_text_at(record, "reason"), cases[i][1]);
        assert_int_equal(length(merged, "devices"), 1);
    }
    assert_int_equal(truncate(path, ((off_t)RECORD_MAX_MIB << 20) + 1), 0);
    process run = REPORT(folder, "absent.json", version_1);
    EXITS(run, 1);
    CONTAINS(run.out, "bad.json: incomplete (it is larger than a record may be, 16 MiB)");
    CONTAINS(run.out, "absent.json: incomplete (it cannot be read: No such file");
}

TEST(record_with_random_changes_is_read_or_refused) {
    const char *good = read_text(NODE(temporary_folder(), "good", .gpus = 2));
    const size_t head = (size_t)(strstr(good, RECORD_SEAL) - good), size = strlen(good);
    static const char alphabet[] = "0123456789e-.\"{}[],: ";
    size_t refused = 0, trials = 600;
    for (uint64_t trial = 0, random = 1; trial < trials; trial++) {
        char *bytes = strdup(good);
        fleet alone = {.records = malloc(sizeof *alone.records), .record_count = 1};
        if (!bytes || !alone.records) abort();
        bytes[next_random(&random) % head] = alphabet[next_random(&random) % strlen(alphabet)];
        fleet_record_parse(alone.records, "changed", bytes, size);
        assert_true(fleet_judge(&alone, true));
        refused += alone.damaged_count;
        assert_true(!alone.damaged_count || alone.verdict == BURN_INCOMPLETE);
        buffer page = {0};
        if (trial % 8 == 0) fleet_as_html(&alone, &page);
        assert_false(page.failed);
        buffer_free(&page);
        fleet_free(&alone);
        free(bytes);
    }
    assert_true(refused > 0 && refused < trials);
}

TEST(record_keeps_its_series_short_and_true) {
    for (const double *seconds = (const double[]){30, 120, 1e7, 0}; *seconds > 0; seconds++) {
        fleet_record record;
        fleet_record_read(&record, NODE(temporary_folder(), "r", .seconds = *seconds));
        fleet_series series[QUANTITY_COUNT];
        fleet_read_series(&record.devices[0], series);
        const double *power = series[QUANTITY_POWER].samples,
                     *rate = series[QUANTITY_ARITHMETIC].samples;
        size_t count = series[QUANTITY_POWER].count;
        double mean = 0;
        assert_in_range(count, RECORD_MAX_SAMPLES / 2, RECORD_MAX_SAMPLES);
        assert_true(ceil(*seconds / record.step_seconds) == (double)count);
        for (size_t i = 0; i < count; i++) mean += power[i] / (double)count;
        assert_true(fabs(mean - 690 * (12 + 4 * 0.55) / 16) < 4);
        assert_true(power[0] == 690 && rate[0] == 55);
        assert_true(isnan(rate[count * 7 / 32])); /* the middle of the memory test */
        fleet_record_free(&record);
    }
}
