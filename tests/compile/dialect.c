/* Rewriting what Clang refuses. tests/cc/programs/nvcc_dialect.cu runs the results. */
#include "support/process.h"

#include "compile/dialect.h"

static const char errors[] = "x.cu:1:1: error: invalid % escape in inline assembly string\n"
                             "x.cu:2:1: error: initialization is not supported for __shared__\n"
                             "x.cu:3:1: error: are not allowed on non-static local variables\n";

static void check_mended(const char *text, const char *wanted) {
    buffer mended = {0};
    assert_int_equal(dialect_mend(errors, "x.cu", text, &mended), strcmp(text, wanted) != 0);
    assert_string_equal(buffer_text(&mended), wanted);
    buffer_free(&mended);
}

TEST(dialect_changes_only_what_is_refused) {
    check_mended("asm(\"%0 %n1 %[a] %%tid.x %laneid %p;\" : \"=r\"(a)); puts(\"%s\");",
                 "asm(\"%0 %n1 %[a] %%tid.x %%laneid %%p;\" : \"=r\"(a)); puts(\"%s\");");
    check_mended("\n\n__device__ __shared__ int a;", "\n\n __shared__ int a;");
    const char *kept[] = {"asm(\"mov.u32 a, %laneid;\");", "__shared__ T a;",
                          "\n__shared__ int a = 1;"};
    for (size_t i = 0; i < COUNT_OF(kept); i++) check_mended(kept[i], kept[i]);
}

TEST(dialect_stays_within_any_part_of_a_source) {
    const char *text = "asm(\"%a %\" : \"=r\"(a));\n{ static __shared__ T<1, 2> a[2], b; }\n"
                       "__device__ __shared__ int c;";
    for (size_t first = 0; first < 30; first++)
        for (size_t length = 0; first + length <= strlen(text); length++) {
            char *part = strndup(text + first, length);
            buffer mended = {0};
            bool is_changed = dialect_mend(errors, "x.cu", part, &mended);
            assert_int_equal(is_changed, strcmp(part, buffer_text(&mended)) != 0);
            buffer_free(&mended);
            free(part);
        }
}
