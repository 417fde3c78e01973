/* Dependency files, which are rules for make. */
#ifndef TOOLS_CC_RULES_H
#define TOOLS_CC_RULES_H

#include "cc/request.h"

void append_for_make(buffer *to, const char *path);

/* Adds the prerequisites of a compiler's rule that are new. They stay in make's spelling. */
void rule_read(const char *text, strings *prerequisites);

/* The first prerequisite is the source. `made` is the rule's target unless -MT gave others. */
void rule_write(const request *asked, const char *made, const strings *prerequisites, buffer *to);

#endif
