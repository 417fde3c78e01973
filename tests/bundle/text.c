/* A bundle as text, which `anywarp cc -ptx` writes. */
#include "support/process.h"

#include "compile/bundle_text.h"

static buffer sample_text(void) {
    image images[] = {{.target = "gfx942", .code = "\0\n\xff", .code_size = 3},
                      {.target = "compute_75", .code = ".version 8.0\n", .code_size = 13}};
    buffer bytes = {0}, text = {0};
    OK(bundle_write(images, COUNT_OF(images), &bytes));
    OK(bundle_text_write(bytes.bytes, bytes.size, &text));
    buffer_free(&bytes);
    return text;
}

TEST(text_is_ptx_with_every_image_in_its_comments) {
    buffer text = sample_text(), with_returns = {0};
    CONTAINS(text.bytes, "device.\n.version 8.0\n\n//=415742554e444c45");
    for (const char *at = text.bytes; *at; at++)
        buffer_print(&with_returns, "%s%c", *at == '\n' ? "\r" : "", *at);
    bundle opened;
    assert_true(is_bundle_text(with_returns.bytes, with_returns.size));
    OK(bundle_text_read(with_returns.bytes, with_returns.size + 1, &opened));
    assert_int_equal(opened.count, 2);
    assert_memory_equal(opened.images[0].code, "\0\n\xff", 3);
    bundle_free(&opened);
    buffer_free(&text);
    buffer_free(&with_returns);
}

TEST(text_that_is_cut_or_damaged_is_refused) {
    buffer text = sample_text();
    size_t first = (size_t)(strstr(text.bytes, "//=") - text.bytes);
    uint64_t seed = 1;
    for (size_t size = 1; size < text.size - 1; size++) {
        bundle opened;
        char *copy = memcpy(malloc(size), text.bytes, size);
        assert_int_not_equal(bundle_text_read(copy, size, &opened), AW_OK);
        free(copy);
        if (size < first || text.bytes[size] == '\n') continue;
        char before = text.bytes[size];
        text.bytes[size] = (char)((uint64_t)before + 1 + next_random(&seed) % 255);
        assert_int_not_equal(bundle_text_read(text.bytes, text.size, &opened), AW_OK);
        text.bytes[size] = before;
    }
    buffer_free(&text);
}
