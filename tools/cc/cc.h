#ifndef TOOLS_CC_CC_H
#define TOOLS_CC_CC_H

#include "cc/request.h"

/* Does what the words ask, and gives the exit status. */
int cc_run(persona called_as, int count, char **words);

#endif
