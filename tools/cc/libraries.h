/* The vendors' libraries, by the names that builds link them with. */
#ifndef TOOLS_CC_LIBRARIES_H
#define TOOLS_CC_LIBRARIES_H

typedef enum library_kind { LIBRARY_OF_USER, LIBRARY_REPLACED, LIBRARY_LACKED } library_kind;

/* Takes -lcublas, -l:libcublas.so.12, or a path to the file. */
library_kind library_kind_of(const char *word);

#endif
