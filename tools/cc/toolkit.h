/* The toolkit's folder, the tools, and the order in which headers are found. */
#ifndef TOOLS_CC_TOOLKIT_H
#define TOOLS_CC_TOOLKIT_H

#include "cc/build.h"

/* Each sets its fields of the build, or says why it cannot. */
bool toolkit_find(build *self);
bool toolkit_find_tools(build *self);
void toolkit_order_headers(build *self);

/* The path of one of LLVM's programs, which lie beside Clang. */
const char *toolkit_llvm_program(build *self, const char *name);

#endif
