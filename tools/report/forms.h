/* The forms that only `anywarp report` writes. */
#ifndef TOOLS_REPORT_FORMS_H
#define TOOLS_REPORT_FORMS_H

#include "record/forms.h"

fleet_form fleet_as_text, fleet_as_json, fleet_as_html;

#endif
