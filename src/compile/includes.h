/* Keeping a source's #includes among the files that were passed with it. */
#ifndef COMPILE_INCLUDES_H
#define COMPILE_INCLUDES_H

#include "base/strings.h"

/* Appends the text of the file `includer`, rewritten so that no compiler looks on the disk: an
 * #include of anything but one of `files` becomes an #error, and __has_include of it is 0. Lines
 * keep their numbers. False if the text may still name a file, as through a macro. */
bool append_with_includes_confined(buffer *to, const char *text, const char *includer,
                                   const strings *files);

#endif
