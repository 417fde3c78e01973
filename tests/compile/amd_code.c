#include "amd_code.h"

#include "support/process.h"

#include "base/buffer.h"
#include "base/library.h"

#include <elf.h>

typedef uint64_t node; /* of the metadata */

static struct comgr_api {
    int (*create_data)(int kind, uint64_t *data);
    int (*set_data)(uint64_t data, size_t size, const char *bytes);
    int (*get_data_metadata)(uint64_t data, node *root);
    int (*metadata_lookup)(node map, const char *key, node *value);
    int (*get_metadata_list_size)(node list, size_t *size);
    int (*index_list_metadata)(node list, size_t index, node *item);
    int (*get_metadata_string)(node leaf, size_t *size, char *text);
    int (*create_disassembly_info)(const char *isa,
                                   uint64_t (*read)(uint64_t, char *, uint64_t, void *),
                                   void (*print)(const char *, void *),
                                   void (*annotate)(uint64_t, void *), uint64_t *disassembler);
    int (*disassemble_instruction)(uint64_t disassembler, uint64_t address, void *context,
                                   uint64_t *size);
} comgr;

enum { COMGR_EXECUTABLE = 8 };

#define SYMBOL(name) \
    { "amd_comgr_" #name, offsetof(struct comgr_api, name), REQUIRED }
#define COMGR(function, ...) assert_int_equal(comgr.function(__VA_ARGS__), 0)

static void load_comgr(const compile_target *target) {
    static const library_symbol symbols[] = {SYMBOL(create_data),
                                             SYMBOL(set_data),
                                             SYMBOL(get_data_metadata),
                                             SYMBOL(metadata_lookup),
                                             SYMBOL(get_metadata_list_size),
                                             SYMBOL(index_list_metadata),
                                             SYMBOL(get_metadata_string),
                                             SYMBOL(create_disassembly_info),
                                             SYMBOL(disassemble_instruction),
                                             {0}};
    library found;
    OK(library_open(&(library_search){.title = "comgr",
                                      .names = AW_NAMES("libamd_comgr.so.3", "libamd_comgr.so.2"),
                                      .beside = target->runtime_folder,
                                      .roots = ROCM_ROOTS,
                                      .remedy = "It comes with hipRTC"},
                    &found));
    OK(library_bind(&found, symbols, &comgr));
}

static const char *isa_of(const compile_target *target) {
    return text_of("amdgcn-amd-amdhsa--%s", target->arch);
}

static const char *text_at(node map, const char *key) {
    node leaf;
    char text[1024];
    size_t size;
    COMGR(metadata_lookup, map, key, &leaf);
    COMGR(get_metadata_string, leaf, &size, NULL);
    assert_in_range(size, 1, sizeof text);
    COMGR(get_metadata_string, leaf, &size, text);
    return text_of("%s", text);
}

static long number_at(node map, const char *key) { return strtol(text_at(map, key), NULL, 10); }

/* False past the end of the list, or if there is none. */
static bool item_at(node map, const char *key, size_t index, node *item) {
    node list;
    size_t size;
    if (comgr.metadata_lookup(map, key, &list)) return false;
    COMGR(get_metadata_list_size, list, &size);
    if (index < size) COMGR(index_list_metadata, list, index, item);
    return index < size;
}

static node find_kernel(node root, const char *link_name) {
    node kernel;
    for (size_t i = 0; item_at(root, "amdhsa.kernels", i, &kernel); i++)
        if (strcmp(text_at(kernel, ".name"), link_name) == 0) return kernel;
    FAIL("the metadata has no kernel %s", link_name);
}

/* HIP copies as many bytes of each argument as the metadata says. */
static void check_arguments(node kernel, const image_symbol *ours) {
    size_t count = 0;
    for (node argument; item_at(kernel, ".args", count, &argument); count++) {
        if (strstr(text_at(argument, ".value_kind"), "hidden_")) break;
        if (count < ours->arg_count)
            assert_int_equal(number_at(argument, ".size"), ours->arg_sizes[count]);
    }
    assert_int_equal(count, ours->arg_count);
}

void check_amd_metadata(const compile_target *target, const image *compiled) {
    uint64_t data;
    node root;
    load_comgr(target);
    COMGR(create_data, COMGR_EXECUTABLE, &data);
    COMGR(set_data, data, compiled->code_size, compiled->code);
    COMGR(get_data_metadata, data, &root);
    assert_string_equal(text_at(root, "amdhsa.target"), isa_of(target));
    for (size_t i = 0; i < compiled->symbol_count; i++) {
        const image_symbol *symbol = &compiled->symbols[i];
        if (symbol->kind != SYMBOL_KERNEL) continue;
        node kernel = find_kernel(root, symbol->link_name);
        assert_int_equal(number_at(kernel, ".wavefront_size"), target->warp_size);
        check_arguments(kernel, symbol);
    }
}

typedef struct listing {
    const char *code;
    uint64_t size;
    buffer text;
} listing;

static listing find_code(const char *file, const char *link_name) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)file;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(file + header->e_shoff), *table = sections;
    while (table->sh_type != SHT_DYNSYM) table++;
    const Elf64_Sym *symbol = (const Elf64_Sym *)(file + table->sh_offset);
    for (size_t left = table->sh_size / sizeof *symbol; left--; symbol++) {
        if (strcmp(file + sections[table->sh_link].sh_offset + symbol->st_name, link_name) != 0)
            continue;
        const Elf64_Shdr *text = &sections[symbol->st_shndx];
        return (listing){.code = file + text->sh_offset + (symbol->st_value - text->sh_addr),
                         .size = symbol->st_size};
    }
    FAIL("the code object has no symbol %s", link_name);
}

static uint64_t read_code(uint64_t from, char *to, uint64_t size, void *context) {
    const listing *self = context;
    size = MIN(size, self->size - from);
    memcpy(to, self->code + from, size);
    return size;
}

static void add_line(const char *instruction, void *context) {
    buffer_print(&((listing *)context)->text, "%s\n", instruction);
}

static void ignore_address(uint64_t address, void *context) { (void)address, (void)context; }

const char *disassemble_amd_kernel(const compile_target *target, const image *compiled,
                                   const char *link_name) {
    uint64_t disassembler;
    load_comgr(target);
    COMGR(create_disassembly_info, isa_of(target), read_code, add_line, ignore_address,
          &disassembler);
    listing kernel = find_code(compiled->code, link_name);
    for (uint64_t at = 0, size = 0; at < kernel.size; at += size)
        COMGR(disassemble_instruction, disassembler, at, &kernel, &size);
    const char *text = text_of("%s", buffer_text(&kernel.text));
    buffer_free(&kernel.text);
    return text;
}

fence_counts count_write_backs(const char *listing_text) {
    fence_counts counts = {0, 0};
    bool is_pending = false;
    for (const char *line = listing_text; *line; line = strchr(line, '\n') + 1) {
        size_t length = strcspn(line, "\n");
#define HAS(word) (memmem(line, length, word, sizeof(word) - 1) != NULL)
        if (HAS("buffer_wbl2")) {
            counts.all++;
            is_pending = true;
        } else if (HAS("vmcnt(0)")) {
            is_pending = false;
        } else if (is_pending && !HAS("scratch_") && (HAS("_store") || HAS("_atomic"))) {
            counts.unawaited++;
            is_pending = false;
        }
#undef HAS
    }
    return counts;
}
