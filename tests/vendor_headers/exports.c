/* The real HIP runtime has every symbol that we look for, even the optional ones. The lists are
 * read as text, so that none can be left out. */
#include "support/process.h"

#include "base/os/os.h"

#include <glob.h>

/* Gives the number of symbols in the file's lists. */
static size_t check_lists(const char *path, void *hip) {
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    size_t count = 0;
    for (char line[256], symbol[64], need[9]; fgets(line, sizeof line, file);) {
        const char *entry = strstr(line, "X(");
        if (!entry || sscanf(entry, "X(%*[^,], %63[^,], %8[A-Z]", symbol, need) != 2) continue;
        if (strncmp(symbol, "hip", 3) != 0) continue;
        if (!os_library_symbol(hip, symbol)) FAIL("HIP lacks %s, which %s lists", symbol, path);
        count++;
    }
    fclose(file);
    return count;
}

TEST(the_real_hip_has_every_listed_symbol) {
    const char *root = os_environment("ANYWARP_TEST_HIP_ROOT");
    if (!root) skip_for_lack_of("ANYWARP_TEST_HIP_ROOT does not name an install of HIP");
    void *hip = os_library_open(text_of("%s/lib/libamdhip64.so.6", root));
    if (!hip) FAIL("%s", os_library_error());
    glob_t files;
    assert_int_equal(glob(SOURCE_DIR "/src/backend/gpu/*_abi.h", 0, NULL, &files), 0);
    size_t count = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) count += check_lists(files.gl_pathv[i], hip);
    globfree(&files);
    assert_true(count >= 60);
}
