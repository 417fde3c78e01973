#include "compile/bundle.h"

#include "compile/wire.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static const char magic[8] = "AWBUNDLE";
static const char parameters_title[] = "parameters";
enum { FORMAT_VERSION = 1, HEADER_BYTES = 32 };

static void write_image(buffer *to, const image *written) {
    wire_put_text(to, written->target);
    wire_put_bytes(to, written->code, written->code_size);
    wire_put_number(to, written->symbol_count);
    for (size_t i = 0; i < written->symbol_count; i++) {
        const image_symbol *symbol = &written->symbols[i];
        wire_put_number(to, symbol->kind);
        wire_put_text(to, symbol->name);
        wire_put_text(to, symbol->link_name);
        wire_put_number(to, symbol->arg_count);
        for (size_t j = 0; j < symbol->arg_count; j++) wire_put_number(to, symbol->arg_sizes[j]);
    }
}

/* Types and alignments follow the last image, where a reader that does not know of them passes over
 * them. */
static void write_parameters(buffer *to, const image *images, size_t count) {
    wire_put_text(to, parameters_title);
    for (const image *each = images; each < images + count; each++)
        for (size_t i = 0; i < each->symbol_count; i++) {
            const image_symbol *symbol = &each->symbols[i];
            wire_put_text(to, symbol->arg_types);
            for (size_t j = 0; j < symbol->arg_count; j++)
                wire_put_number(to, symbol->arg_alignments[j]);
        }
}

aw_status bundle_write(const image *images, size_t count, buffer *bytes) {
    buffer body = {0};
    wire_put_number(&body, count);
    for (size_t i = 0; i < count; i++) write_image(&body, &images[i]);
    write_parameters(&body, images, count);
    buffer_append(bytes, magic, sizeof magic);
    wire_put_number(bytes, FORMAT_VERSION);
    wire_put_number(bytes, body.size);
    wire_put_number(bytes, XXH3_64bits(buffer_text(&body), body.size));
    buffer_append(bytes, buffer_text(&body), body.size);
    bool failed = body.failed || bytes->failed;
    buffer_free(&body);
    if (failed) return out_of_host_memory();
    if (bytes->size > BUNDLE_MAX_BYTES || count > BUNDLE_MAX_IMAGES)
        return invalid("a bundle holds at most 1 GiB and %d images", BUNDLE_MAX_IMAGES);
    return AW_OK;
}

static aw_status damaged(const char *how) {
    return fail(AW_ERROR_BAD_IMAGE, "the bundle is damaged: %s", how);
}

static aw_status read_symbol(wire_reader *from, image *into) {
    uint64_t kind = wire_number(from);
    const char *name = wire_text(from), *link_name = wire_text(from);
    uint64_t arg_count = wire_number(from);
    if (kind > SYMBOL_GLOBAL || arg_count > MAX_KERNEL_ARGS)
        return damaged("a symbol is not valid");
    uint32_t sizes[MAX_KERNEL_ARGS];
    for (size_t i = 0; i < arg_count; i++) {
        uint64_t size = wire_number(from);
        if (size > UINT32_MAX) return damaged("a parameter's size is not valid");
        sizes[i] = (uint32_t)size;
    }
    return image_add_symbol(into, (symbol_kind)kind, name, link_name, sizes, arg_count);
}

static aw_status read_image(wire_reader *from, image *into) {
    if (snprintf(into->target, TARGET_NAME_MAX, "%s", wire_text(from)) >= TARGET_NAME_MAX)
        return damaged("a target's name is too long");
    size_t size;
    const char *code = wire_bytes(from, &size);
    TRY(image_set_code(into, code, size));
    for (uint64_t left = wire_number(from); left && !from->failed; left--)
        TRY(read_symbol(from, into));
    return from->failed ? damaged("an image runs past its end") : AW_OK;
}

static aw_status read_parameters(wire_reader *from, bundle *into) {
    if (strcmp(wire_text(from), parameters_title) != 0) return AW_OK;
    for (image *each = into->images; each < into->images + into->count; each++)
        for (size_t i = 0; i < each->symbol_count; i++) {
            size_t count;
            const char *types = wire_bytes(from, &count);
            if (from->failed || count != each->symbols[i].arg_count)
                return damaged("its parameters' types are not valid");
            memcpy(each->symbols[i].arg_types, types, count);
            for (size_t j = 0; j < count; j++) {
                uint64_t alignment = wire_number(from);
                if (from->failed || alignment > UINT32_MAX)
                    return damaged("its parameters' alignments are not valid");
                each->symbols[i].arg_alignments[j] = (uint32_t)alignment;
            }
        }
    return AW_OK;
}

bool is_bundle(const void *bytes, size_t size) {
    return size >= sizeof magic && memcmp(bytes, magic, sizeof magic) == 0;
}

size_t bundle_size(const char *bytes) {
    wire_reader from = {bytes + sizeof magic, HEADER_BYTES - sizeof magic, false};
    wire_number(&from); /* the version */
    return HEADER_BYTES + wire_number(&from);
}

static aw_status read_header(wire_reader *from) {
    if (!is_bundle(from->at, from->left))
        return fail(AW_ERROR_BAD_IMAGE, "it is not an anywarp bundle");
    if (from->left < HEADER_BYTES) return damaged("it is cut short");
    from->at += sizeof magic;
    from->left -= sizeof magic;
    uint64_t version = wire_number(from), size = wire_number(from), checksum = wire_number(from);
    if (version != FORMAT_VERSION)
        return fail(AW_ERROR_VERSION, "the bundle has format %llu, but anywarp %s reads only %d",
                    (unsigned long long)version, aw_version(), FORMAT_VERSION);
    if (size > BUNDLE_MAX_BYTES) return damaged("its size is not valid");
    if (size > from->left) return damaged("it is cut short");
    /* Tools that embed a file often pad it. */
    from->left = size;
    return XXH3_64bits(from->at, size) == checksum ? AW_OK : damaged("its checksum is wrong");
}

aw_status bundle_read(const void *bytes, size_t size, bundle *opened) {
    *opened = (bundle){0};
    wire_reader from = {bytes, size, false};
    TRY(read_header(&from));
    uint64_t count = wire_number(&from);
    if (count == 0 || count > BUNDLE_MAX_IMAGES) return damaged("its count of images is not valid");
    opened->images = calloc(count, sizeof *opened->images);
    if (!opened->images) return out_of_host_memory();
    aw_status status = AW_OK;
    while (status == AW_OK && opened->count < count)
        status = read_image(&from, &opened->images[opened->count++]);
    if (status == AW_OK) status = read_parameters(&from, opened);
    if (status != AW_OK) bundle_free(opened);
    return status;
}

void bundle_free(bundle *opened) {
    for (size_t i = 0; i < opened->count; i++) image_free(&opened->images[i]);
    free(opened->images);
    *opened = (bundle){0};
}
