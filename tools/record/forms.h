/* The forms in which a judged fleet is written. One run of burn is a fleet of one record. */
#ifndef TOOLS_RECORD_FORMS_H
#define TOOLS_RECORD_FORMS_H

#include "record/fleet.h"

typedef void fleet_form(const fleet *self, buffer *out);
fleet_form fleet_as_prometheus, fleet_as_junit;

/* In UTC, as in 2026-01-31T23:59:00 if the separator is T. */
typedef struct date_text {
    char text[32];
} date_text;
date_text date_from_seconds(double since_1970, char separator);

/* Appends compact JSON, and releases the value. */
void append_json(buffer *out, json_t *value);

#endif
