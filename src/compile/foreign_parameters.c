/* Reading a kernel's parameters out of a vendor's file, since HIP does not tell them, nor CUDA
 * before 12.4, and neither tells their types. */
#include "compile/foreign.h"

#include "base/token.h"
#include "compile/msgpack.h"
#include "compile/target.h"

#include <ctype.h>
#include <elf.h>
#include <stdlib.h>

static bool add_parameter(parameter_list *to, uint64_t offset, uint64_t size, parameter_type type) {
    if (to->count == MAX_KERNEL_ARGS || size == 0 || size > UINT32_MAX) return false;
    to->offsets[to->count] = offset;
    to->sizes[to->count] = (uint32_t)size;
    to->types[to->count++] = (char)type;
    return true;
}

/* PTX */

/* From the start of `.param .f32 x` or `.param .align 4 .b8 x[12]`, to the token after it. */
static bool read_ptx_parameter(token *at, parameter_list *to) {
    uint64_t size = 0, alignment = 1;
    bool is_pointer = false; /* then .align is of what it points to */
    parameter_type type = TYPE_OTHER;
    for (; *at->start && !strchr(",)", *at->start); *at = token_from(at->end)) {
        const char *next = token_from(at->end).start;
        if (*at->start == '[') {
            size *= strtoul(next, NULL, 0);
            type = TYPE_OTHER;
        } else if (token_is(*at, "ptr")) {
            is_pointer = true;
        } else if (token_is(*at, "align") && !is_pointer) {
            alignment = MAX(alignment, strtoul(next, NULL, 0));
        } else if (*at->start == '.' && *next && strchr("bfsu", *next) &&
                   isdigit((unsigned char)next[1])) {
            char *end;
            size = strtoul(next + 1, &end, 10) / 8;
            alignment = MAX(alignment, size);
            if (*end == 'x') return false; /* .f16x2 */
            /* Pointers are .u64, and an integer parameter takes one. Sixteen bits may be a half. */
            type = *next == 'b' || size == 2 ? TYPE_OTHER
                   : *next == 'f'            ? TYPE_FLOAT
                                             : TYPE_INTEGER;
        }
    }
    size_t end = to->count ? to->offsets[to->count - 1] + to->sizes[to->count - 1] : 0;
    return add_parameter(to, round_up(end, alignment), size, type);
}

static bool read_ptx(const char *text, const char *kernel, parameter_list *to) {
    size_t length = strlen(kernel);
    for (token at = token_from(text); at.start != at.end; at = token_from(at.end)) {
        if (!token_is(at, "entry")) continue;
        const char *name = token_from(at.end).start;
        if (strncmp(name, kernel, length) != 0 || !token_is(token_from(name + length), "("))
            continue;
        at = token_from(token_from(name + length).end);
        while (!token_is(at, ")")) {
            if (!read_ptx_parameter(&at, to)) return false;
            if (token_is(at, ",")) at = token_from(at.end);
        }
        return true;
    }
    return false;
}

/* ELF */

/* Empty if it is not all in the file. */
static span section_at(span file, const Elf64_Ehdr *header, size_t index, Elf64_Shdr *section) {
    *section = (Elf64_Shdr){0};
    bool is_whole =
        copy_out(file, header->e_shoff + index * sizeof *section, section, sizeof *section) &&
        holds(file, section->sh_offset, section->sh_size);
    return is_whole ? (span){file.bytes + section->sh_offset, section->sh_size}
                    : (span){file.bytes, 0};
}

/* The section is a list of attributes. Each parameter has one, and they come in any order. */
static bool read_cubin_attributes(span list, parameter_list *to) {
    enum { WITH_BODY = 4, PARAMETER = 0x17, LARGE_PARAMETER = 0x45 };
    struct {
        uint8_t format, kind;
        uint16_t body_size;
    } head;
    struct {
        uint32_t unused;
        uint16_t ordinal, offset;
        uint32_t bits;
    } body;
    for (size_t at = 0; copy_out(list, at, &head, sizeof head);) {
        at += sizeof head;
        if (head.format != WITH_BODY) continue;
        if (head.kind == PARAMETER || head.kind == LARGE_PARAMETER) {
            if (!copy_out(list, at, &body, sizeof body) || body.ordinal >= MAX_KERNEL_ARGS)
                return false;
            to->count = MAX(to->count, body.ordinal + 1u);
            to->sizes[body.ordinal] = head.kind == PARAMETER ? body.bits >> 18 : body.bits & 0xffff;
            to->offsets[body.ordinal] = body.offset;
            to->types[body.ordinal] = TYPE_OTHER;
        }
        at += head.body_size;
    }
    for (size_t i = 0; i < to->count; i++)
        if (to->sizes[i] == 0) return false;
    return true;
}

static bool read_cubin(span file, const Elf64_Ehdr *header, const char *kernel,
                       parameter_list *to) {
    static const char prefix[] = ".nv.info.";
    Elf64_Shdr section;
    span names = section_at(file, header, header->e_shstrndx, &section);
    size_t prefix_size = strlen(prefix), kernel_size = strlen(kernel) + 1;
    for (size_t i = 0; i < header->e_shnum; i++) {
        span contents = section_at(file, header, i, &section);
        if (holds(names, section.sh_name, prefix_size + kernel_size) &&
            !memcmp(names.bytes + section.sh_name, prefix, prefix_size) &&
            !memcmp(names.bytes + section.sh_name + prefix_size, kernel, kernel_size))
            return contents.size && read_cubin_attributes(contents, to);
    }
    return false;
}

static bool read_amd_arguments(msgpack list, parameter_list *to) {
    if (list.kind != MSGPACK_ARRAY) return list.kind == MSGPACK_NONE;
    msgpack each = msgpack_read(list.rest);
    for (uint64_t i = 0; i < list.number; i++, each = msgpack_next(each)) {
        msgpack kind = msgpack_field(each, ".value_kind"), size = msgpack_field(each, ".size");
        if (msgpack_starts_with(kind, "hidden_")) continue; /* HIP fills those in */
        parameter_type type = msgpack_is(kind, "global_buffer") ? TYPE_POINTER : TYPE_OTHER;
        msgpack offset = msgpack_field(each, ".offset");
        if (size.kind != MSGPACK_NUMBER || offset.kind != MSGPACK_NUMBER ||
            !add_parameter(to, offset.number, size.number, type))
            return false;
    }
    return true;
}

static bool read_amd_metadata(span metadata, const char *kernel, parameter_list *to) {
    msgpack list = msgpack_field(msgpack_read(metadata), "amdhsa.kernels");
    if (list.kind != MSGPACK_ARRAY) return false;
    msgpack each = msgpack_read(list.rest);
    for (uint64_t i = 0; i < list.number; i++, each = msgpack_next(each))
        if (msgpack_is(msgpack_field(each, ".name"), kernel))
            return read_amd_arguments(msgpack_field(each, ".args"), to);
    return false;
}

static bool read_code_object(span file, const Elf64_Ehdr *header, const char *kernel,
                             parameter_list *to) {
    enum { NOTES = 7, METADATA = 32 };
    for (size_t i = 0; i < header->e_shnum; i++) {
        Elf64_Shdr section;
        span notes = section_at(file, header, i, &section);
        struct {
            uint32_t name_size, body_size, type;
        } note;
        for (size_t at = 0; section.sh_type == NOTES && copy_out(notes, at, &note, sizeof note);
             at += round_up(note.body_size, 4)) {
            at += sizeof note + round_up(note.name_size, 4);
            *to = (parameter_list){0};
            if (note.type == METADATA && holds(notes, at, note.body_size) &&
                read_amd_metadata((span){notes.bytes + at, note.body_size}, kernel, to))
                return true;
        }
    }
    return false;
}

static bool read_elf(span file, const char *kernel, parameter_list *to) {
    Elf64_Ehdr header;
    *to = (parameter_list){0};
    return starts_with(file, ELFMAG) && copy_out(file, 0, &header, sizeof header) &&
           (header.e_machine == EM_CUDA ? read_cubin : read_code_object)(file, &header, kernel, to);
}

/* Any cubin in it will do. foreign_read has checked the entries' extents, and bundles hold none. */
static bool read_fatbin(span file, const char *kernel, parameter_list *to) {
    fatbin_header header;
    fatbin_entry entry;
    memcpy(&header, file.bytes, sizeof header);
    span entries = {file.bytes + header.header_size, header.size};
    for (size_t at = 0; copy_out(entries, at, &entry, sizeof entry);
         at += entry.header_size + entry.size)
        if (read_elf((span){entries.bytes + at + entry.header_size, entry.size}, kernel, to))
            return true;
    return false;
}

bool foreign_parameters(const image *code, const char *kernel, parameter_list *found) {
    span file = {code->code, code->code_size};
    *found = (parameter_list){0};
    if (starts_with(file, ELFMAG)) return read_elf(file, kernel, found);
    if (starts_with(file, FATBIN_MAGIC))
        return code->is_foreign && read_fatbin(file, kernel, found);
    return strcmp(code->target, TARGET_ANY_AMD) != 0 && read_ptx(code->code, kernel, found);
}
