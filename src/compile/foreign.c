#include "compile/foreign.h"

#include "base/os/os.h"
#include "base/token.h"
#include "compile/foreign_layout.h"
#include "compile/target.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OFFLOAD_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
#define COMPRESSED_OFFLOAD_MAGIC "CCOB"

#define bad_image(...) fail(AW_ERROR_BAD_IMAGE, __VA_ARGS__)

typedef struct offload_entry {
    uint64_t offset, size, name_size;
} offload_entry;

typedef struct compressed_header {
    uint32_t magic;
    uint16_t version, method;
    uint64_t size, rest[2];
} compressed_header;

static aw_status cut_short(const char *kind) {
    return bad_image("the %s is cut short or damaged: it refers to bytes past its end", kind);
}

static aw_status add_image(bundle *to, span code, const char *target, image **added) {
    if (to->count == BUNDLE_MAX_IMAGES)
        return bad_image("it has more than %d images", BUNDLE_MAX_IMAGES);
    *added = &to->images[to->count++];
    (*added)->is_foreign = true;
    snprintf((*added)->target, TARGET_NAME_MAX, "%s", target);
    return image_set_code(*added, code.bytes, code.size);
}

/* NVIDIA has types of its own for memory that takes no room in the file. */
static bool is_in_file(const Elf64_Shdr *section) {
    return section->sh_type != SHT_NOBITS && section->sh_type < SHT_LOPROC;
}

static bool holds_sections(span file, const Elf64_Ehdr *header) {
    for (size_t i = 0; i < header->e_shnum; i++) {
        Elf64_Shdr section;
        if (!copy_out(file, header->e_shoff + i * sizeof section, &section, sizeof section))
            return false;
        if (is_in_file(&section) && !holds(file, section.sh_offset, section.sh_size)) return false;
    }
    return true;
}

static bool holds_segments(span file, const Elf64_Ehdr *header) {
    for (size_t i = 0; i < header->e_phnum; i++) {
        Elf64_Phdr segment;
        if (!copy_out(file, header->e_phoff + i * sizeof segment, &segment, sizeof segment) ||
            (segment.p_filesz && !holds(file, segment.p_offset, segment.p_filesz)))
            return false;
    }
    return true;
}

static aw_status check_elf(span file, const Elf64_Ehdr *header, const char *kind) {
    if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_ident[EI_DATA] != ELFDATA2LSB ||
        header->e_shentsize != sizeof(Elf64_Shdr) || header->e_shstrndx >= header->e_shnum ||
        (header->e_phnum && header->e_phentsize != sizeof(Elf64_Phdr)))
        return bad_image("the %s is damaged: its ELF header is not valid", kind);
    return holds_sections(file, header) && holds_segments(file, header) ? AW_OK : cut_short(kind);
}

/* CUDA 13 moved the architecture within the flags. */
static void name_cubin(const Elf64_Ehdr *header, char target[TARGET_NAME_MAX]) {
    unsigned version = header->e_ident[EI_ABIVERSION];
    if (version == 7 || version == 8)
        snprintf(target, TARGET_NAME_MAX, "sm_%u",
                 header->e_flags >> (version == 8 ? 8 : 0) & 0xff);
}

/* Its metadata spells the target out. A generic one, such as gfx11-generic, is left to HIP. */
static void name_code_object(image *code) {
    static const char prefix[] = "amdgcn-amd-amdhsa--gfx";
    const char *found = memmem(code->code, code->code_size, prefix, strlen(prefix));
    if (!found) return;
    const char *digits = found + strlen(prefix);
    size_t length = strspn(digits, "0123456789abcdef");
    if (length >= 3 && length <= 4 && digits[length] != '-')
        snprintf(code->target, TARGET_NAME_MAX, "gfx%.*s", (int)length, digits);
}

static aw_status read_elf(span file, bundle *to) {
    Elf64_Ehdr header;
    if (!copy_out(file, 0, &header, sizeof header)) return cut_short("ELF file");
    bool is_cubin = header.e_machine == EM_CUDA;
    if (!is_cubin && header.e_machine != EM_AMDGPU)
        return bad_image("it is an ELF file for machine %u, which is no GPU. Code for the CPU "
                         "comes only in a bundle",
                         header.e_machine);
    TRY(check_elf(file, &header, is_cubin ? "cubin" : "code object"));
    image *added;
    TRY(add_image(to, file, is_cubin ? TARGET_ANY_NVIDIA : TARGET_ANY_AMD, &added));
    if (is_cubin)
        name_cubin(&header, added->target);
    else
        name_code_object(added);
    return AW_OK;
}

/* Its entries may be compressed, so the driver chooses among them. */
static aw_status read_fatbin(span file, bundle *to) {
    fatbin_header header;
    fatbin_entry entry;
    if (!copy_out(file, 0, &header, sizeof header) || !holds(file, header.header_size, header.size))
        return cut_short("fatbin");
    span entries = {file.bytes + header.header_size, header.size};
    if (header.header_size < sizeof header || entries.size == 0)
        return bad_image("the fatbin is empty, or its header is damaged");
    for (size_t at = 0; at < entries.size; at += entry.header_size + entry.size)
        if (!copy_out(entries, at, &entry, sizeof entry) || entry.header_size < sizeof entry ||
            !holds(entries, at + entry.header_size, entry.size))
            return cut_short("fatbin");
    return add_image(to, file, TARGET_ANY_NVIDIA, &(image *){0});
}

static aw_status read_offload_bundle(span file, bundle *to) {
    offload_entry entry;
    uint64_t count, at = strlen(OFFLOAD_MAGIC), total = 0;
    if (!copy_out(file, at, &count, sizeof count)) return cut_short("offload bundle");
    for (at += sizeof count; count > 0; count--, at += sizeof entry + entry.name_size) {
        if (!copy_out(file, at, &entry, sizeof entry) ||
            !holds(file, at + sizeof entry, entry.name_size) ||
            !holds(file, entry.offset, entry.size) || (total += entry.size) > file.size)
            return cut_short("offload bundle");
        /* There is an entry for the host too, and there may be bitcode. */
        span code = {file.bytes + entry.offset, entry.size};
        Elf64_Ehdr header;
        if (starts_with(code, ELFMAG) && copy_out(code, 0, &header, sizeof header) &&
            header.e_machine == EM_AMDGPU)
            TRY(read_elf(code, to));
    }
    return to->count ? AW_OK : bad_image("the offload bundle holds no AMD code object");
}

/* It takes 4 bytes in version 2, and 8 in version 3. */
static uint64_t compressed_size(const compressed_header *header) {
    return header->version == 2 ? (uint32_t)header->size : header->size;
}

/* HIP unpacks it. */
static aw_status read_compressed_offload_bundle(span file, bundle *to) {
    compressed_header header;
    if (!copy_out(file, 0, &header, sizeof header)) return cut_short("offload bundle");
    if (header.version != 2 && header.version != 3)
        return bad_image("the offload bundle is compressed in version %u, but only 2 and 3 can be "
                         "checked. Build it with --no-offload-compress",
                         header.version);
    uint64_t size = compressed_size(&header);
    if (size < sizeof header || size > file.size) return cut_short("offload bundle");
    return add_image(to, file, TARGET_ANY_AMD, &(image *){0});
}

/* After its comments, PTX starts like this: .version 9.0 .target sm_90 */
static aw_status read_ptx(span file, bundle *to) {
    size_t mark = byte_order_mark_size(file.bytes, file.size);
    image *added;
    TRY(add_image(to, (span){file.bytes + mark, file.size - mark}, TARGET_ANY_NVIDIA, &added));
    token words[8] = {token_from(added->code)};
    for (size_t i = 1; i < COUNT_OF(words); i++) words[i] = token_from(words[i - 1].end);
    if (!token_is(words[0], ".") || !token_is(words[1], "version"))
        return bad_image("it is not a bundle, a cubin, a fatbin, PTX or an AMD code object");
    token arch = words[7];
    if (token_is(words[6], "target") && !strncmp(arch.start, "sm_", 3))
        snprintf(added->target, TARGET_NAME_MAX, "compute_%.*s", (int)(arch.end - arch.start - 3),
                 arch.start + 3);
    return AW_OK;
}

static aw_status read_any(span file, bundle *to) {
    if (file.size == 0) return bad_image("it is empty");
    if (file.size > BUNDLE_MAX_BYTES) return bad_image("it is over the limit of 1 GiB");
    if (starts_with(file, ELFMAG)) return read_elf(file, to);
    if (starts_with(file, FATBIN_MAGIC)) return read_fatbin(file, to);
    if (starts_with(file, OFFLOAD_MAGIC)) return read_offload_bundle(file, to);
    if (starts_with(file, COMPRESSED_OFFLOAD_MAGIC))
        return read_compressed_offload_bundle(file, to);
    return read_ptx(file, to);
}

aw_status foreign_read(const void *bytes, size_t size, bundle *opened) {
    *opened = (bundle){.images = calloc(BUNDLE_MAX_IMAGES, sizeof *opened->images)};
    if (!opened->images) return out_of_host_memory();
    aw_status status = read_any((span){bytes, size}, opened);
    if (status != AW_OK) bundle_free(opened);
    return status;
}

static size_t elf_size(const char *bytes) {
    Elf64_Ehdr header;
    memcpy(&header, bytes, sizeof header);
    if (header.e_ident[EI_CLASS] != ELFCLASS64) return sizeof header;
    size_t size = MAX(header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr),
                      header.e_phoff + header.e_phnum * sizeof(Elf64_Phdr));
    for (size_t i = 0; i < header.e_shnum; i++) {
        Elf64_Shdr section;
        memcpy(&section, bytes + header.e_shoff + i * sizeof section, sizeof section);
        if (is_in_file(&section)) size = MAX(size, section.sh_offset + section.sh_size);
    }
    return size;
}

static size_t offload_bundle_size(const char *bytes) {
    offload_entry entry;
    uint64_t count, at = strlen(OFFLOAD_MAGIC), size = 0;
    memcpy(&count, bytes + at, sizeof count);
    for (at += sizeof count; count > 0; count--, at += sizeof entry + entry.name_size) {
        memcpy(&entry, bytes + at, sizeof entry);
        size = MAX(size, entry.offset + entry.size);
    }
    return MAX(size, at);
}

size_t foreign_size(const char *bytes) {
    span start = {bytes, strnlen(bytes, strlen(OFFLOAD_MAGIC))};
    if (starts_with(start, ELFMAG)) return elf_size(bytes);
    if (starts_with(start, OFFLOAD_MAGIC)) return offload_bundle_size(bytes);
    if (starts_with(start, FATBIN_MAGIC)) {
        fatbin_header header;
        memcpy(&header, bytes, sizeof header);
        return header.header_size + header.size;
    }
    if (!starts_with(start, COMPRESSED_OFFLOAD_MAGIC)) return strlen(bytes);
    compressed_header header;
    memcpy(&header, bytes, sizeof header);
    return header.version == 2 || header.version == 3 ? compressed_size(&header) : sizeof header;
}
