/* What the writer and the reader of a record agree on. docs/internals/formats.md describes it.
 * Every later release must read what this one writes. */
#ifndef TOOLS_RECORD_FORMAT_H
#define TOOLS_RECORD_FORMAT_H

#include "base/buffer.h"

#include <jansson.h>

#define RECORD_FORMAT "anywarp-burn-record"
enum { RECORD_VERSION = 1, RECORD_MAX_MIB = 16, RECORD_MAX_TESTS = 1000, RECORD_MAX_SAMPLES = 120 };
enum { BURN_TITLE_SIZE = 64 };

/* A record is one JSON object. Its last two members, the series and the run's whole report, are
 * nine tenths of its bytes, and merging needs neither. So a checksum of the rest of the file comes
 * before them, and a reader that finds the sum right may stop parsing there. */
#define RECORD_SEAL ",\n\"rest_xxh3\":\""
#define RECORD_SERIES "\",\n\"series\":" /* all on one line */
enum { RECORD_SEAL_DIGITS = 16 };
void record_checksum(const char *bytes, size_t size, char digits[RECORD_SEAL_DIGITS + 1]);

/* From best to worst. A run's verdict is the worst of its devices'. */
typedef enum burn_verdict {
    BURN_PASS,
    BURN_INCOMPLETE,
    BURN_DEGRADED,
    BURN_FAULTY,
} burn_verdict;

/* A GPU is degraded if a test's rate is more than this part below that of identical GPUs. */
#define BURN_PEER_TOLERANCE 0.1

const char *burn_verdict_name(burn_verdict verdict);
int burn_verdict_exit_status(burn_verdict verdict);

/* False if there is no such verdict. */
bool verdict_from_name(const char *name, burn_verdict *verdict);

/* Empty if the object has no such text. */
const char *burn_text_at(const json_t *object, const char *key);

typedef enum quantity {
    QUANTITY_POWER,
    QUANTITY_TEMPERATURE,
    QUANTITY_CLOCK,
    QUANTITY_ARITHMETIC, /* the rates come last */
    QUANTITY_BANDWIDTH,
    QUANTITY_COUNT,
    FIRST_RATE = QUANTITY_ARITHMETIC,
} quantity;

extern const struct quantity_info {
    const char *series_key, *summary_key;
    const char *title, *unit;
} quantities[QUANTITY_COUNT];

#endif
