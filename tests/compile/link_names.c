/* Reading names from assembly. */
#include "support/process.h"

#include "compile/link_names.h"

static const char assembly[] = "\t.text\n\t.globl\tscale\n\t.type\tscale, @function\nscale:\n"
                               ".L2:\n\t.globl\t_Z3addv\n_Z3addv:\nlocal:\n"
                               "\t.globl\ttile\n\t.section\t.tbss,\"awT\",@nobits\ntile:\n"
                               "\t.global\ttable # a remark\r\n\t.data\r\ntable:\r\n"
                               "\t.globl\taw_kernel_0\naw_kernel_0:\n\t.globl\ttab\ntable2:\n";

TEST(link_names_are_the_plain_exported_ones_of_all_threads) {
    strings names = {0};
    link_names_read(assembly, &names);
    assert_int_equal(names.count, 2);
    assert_string_equal(names.items[0], "scale");
    assert_string_equal(names.items[1], "table");
    strings_free(&names);
}

TEST(link_names_from_damaged_assembly_are_identifiers_that_it_has) {
    uint64_t state = 1;
    for (int round = 0; round < 3000; round++) {
        char *text = strdup(assembly);
        for (int change = 0; change < 4; change++) {
            state = state * 6364136223846793005u + 1442695040888963407u;
            text[(state >> 33) % (sizeof assembly - 1)] = "\n\t :.a_0\xff"[(state >> 20) % 10];
        }
        strings names = {0};
        link_names_read(text, &names);
        for (size_t i = 0; i < names.count; i++) {
            assert_true(*names.items[i] && !strpbrk(names.items[i], "\n\t :.\xff"));
            assert_non_null(strstr(text, names.items[i]));
        }
        strings_free(&names);
        free(text);
    }
}
