#include "cc/libraries.h"

#include "base/os/os.h"
#include "cc/words.h"

#include <string.h>

/* The build defines the two lists of names, from toolkit.cmake. */
library_kind library_kind_of(const char *word) {
    const char *name = has_prefix(word, "-l:") ? word + 3
                       : *word == '-'          ? word
                                               : os_path_name(word);
    if (has_prefix(name, "lib") && (strstr(name, ".so") || !strcmp(extension_of(name), "a")))
        name += strlen("lib");
    else if (has_prefix(word, "-l"))
        name = word + 2;
    else
        return LIBRARY_OF_USER;
    size_t length = strcspn(name, ".");
    const char *ending = strstr(name, "_static");
    if (ending) length = MIN(length, (size_t)(ending - name));
    if (is_among(name, length, REPLACED_LIBRARIES)) return LIBRARY_REPLACED;
    return is_among(name, length, LACKED_LIBRARIES) ? LIBRARY_LACKED : LIBRARY_OF_USER;
}
