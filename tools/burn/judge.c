#include "burn/judge.h"

#include "burn/protocol.h"
#include "burn/rules/rules.h"
#include "cli.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

static burn_verdict verdict_of(const json_t *finding) {
    burn_verdict verdict = BURN_FAULTY;
    while (verdict && strcmp(burn_text_at(finding, "verdict"), burn_verdict_name(verdict)) != 0)
        verdict--;
    return verdict;
}

static void add_finding(json_t *findings, const char *rule, burn_verdict verdict, bool is_external,
                        const char *format, va_list arguments) {
    char reason[4096];
    vsnprintf(reason, sizeof reason, format, arguments);
    size_t place = json_array_size(findings);
    while (place && verdict_of(json_array_get(findings, place - 1)) < verdict) place--;
    json_array_insert_new(findings, place,
                          json_pack("{s:s, s:s, s:o, s:b}", "rule", rule, "verdict",
                                    burn_verdict_name(verdict), "reason", json_from_text(reason),
                                    "is_external", is_external));
}

void burn_find(json_t *findings, const char *rule, burn_verdict verdict, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_finding(findings, rule, verdict, false, format, arguments);
    va_end(arguments);
}

void burn_find_gap(json_t *findings, const char *rule, bool is_external, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_finding(findings, rule, BURN_INCOMPLETE, is_external, format, arguments);
    va_end(arguments);
}

json_t *burn_findings(const burn_record *record) {
    json_t *findings = json_array();
    burn_judge_work(record, findings);
    burn_judge_health(record, findings);
    burn_judge_rate(record, findings);
    return findings;
}

burn_verdict burn_judge_device(const burn_record *record, buffer *reason) {
    json_t *findings = burn_findings(record), *finding = json_array_get(findings, 0);
    if (!findings) {
        buffer_print(reason, "out of memory");
        return BURN_INCOMPLETE;
    }
    burn_verdict verdict = verdict_of(finding);
    if (verdict != BURN_PASS) {
        buffer_print(reason, "%s", burn_text_at(finding, "reason"));
    } else {
        buffer_print(reason, "all %" PRIu64 " values checked were right",
                     burn_record_total(record).checked);
        for (size_t i = 0; (finding = json_array_get(findings, i)); i++)
            buffer_print(reason, "; %s", burn_text_at(finding, "reason"));
    }
    json_decref(findings);
    return verdict;
}

burn_verdict burn_device_verdict(const burn_record *record) {
    buffer unused = {0};
    burn_verdict verdict = burn_judge_device(record, &unused);
    buffer_free(&unused);
    return verdict;
}

bool burn_is_external(const burn_run *run) {
    size_t external = run->is_failure_external, others = run->failure.size && !external;
    for (size_t i = 0; i < run->device_count; i++) {
        json_t *findings = burn_findings(&run->devices[i]), *finding;
        for (size_t j = 0; (finding = json_array_get(findings, j)); j++)
            if (json_is_true(json_object_get(finding, "is_external")))
                external++;
            else
                others += verdict_of(finding) != BURN_PASS;
        json_decref(findings);
    }
    return external && !others;
}

burn_verdict burn_judge_run(const burn_run *run, buffer *reason) {
    burn_verdict worst = BURN_PASS;
    const burn_record *deciding = NULL;
    for (size_t i = 0; i < run->device_count; i++) {
        burn_verdict verdict = burn_device_verdict(&run->devices[i]);
        if (verdict > worst) worst = verdict, deciding = &run->devices[i];
    }
    if (deciding) {
        buffer_print(reason, "%s: ", burn_record_id(deciding));
        burn_judge_device(deciding, reason);
        if (run->failure.size) buffer_print(reason, "; %s", run->failure.bytes);
        return worst;
    }
    if (run->failure.size || !run->device_count) {
        buffer_print(reason, "%s", run->failure.size ? run->failure.bytes : "no device was tested");
        return BURN_INCOMPLETE;
    }
    buffer_print(reason, "every answer was right on %zu device%s", run->device_count,
                 run->device_count == 1 ? "" : "s");
    return BURN_PASS;
}
