/* Building anywarp's translation for HIP with the host's g++. It works for no other program, since
 * what hipRTC has built in is made from the CPU's parts of anywarp's prelude. */
#include "hip_mock/code_object.h"
#include "hip_mock/host.h"
#include "hip_mock/rtc/program.h"

#include "compile/link_names.h"
#include "compile/temp_folder.h"
#include "compile/translation.h"

extern const char before_hip_cuh[], after_hip_cuh[], code_object_h[];

/* The files of the prelude that get something around them. */
static const struct wrapping {
    const char *name, *before, *after;
} wrappings[] = {
    {"aw_hip.cuh", before_hip_cuh, after_hip_cuh},
};

static void append_entries(buffer *to, const strings *expressions) {
    buffer_print(to, "#line 1 \"(the name expressions)\"\n"
                     "extern \"C\" const code_entry " CODE_ENTRIES_SYMBOL "[] = {\n");
    for (size_t i = 0; i < expressions->count; i++)
        buffer_print(to, "builtin_entry<%s>(),\n", expressions->items[i]);
    buffer_print(to, "{}};\n");
}

static aw_status write_file(const temp_folder *temp, hiprtcProgram program, size_t index) {
    const char *name = program->names.items[index];
    struct wrapping wrapping = {name, "", ""};
    for (size_t i = 0; i < COUNT_OF(wrappings); i++)
        if (!strcmp(name, wrappings[i].name)) wrapping = wrappings[i];
    buffer text = {0};
    buffer_print(&text, "%s", wrapping.before);
    append_with_dynamic_shared_bound(&text, program->texts.items[index]);
    buffer_print(&text, "%s", wrapping.after);
    if (index == 0) append_entries(&text, &program->expressions);
    aw_status status = temp_folder_write(temp, name, buffer_text(&text), text.size);
    buffer_free(&text);
    return status;
}

static aw_status run_compiler(const temp_folder *temp, hiprtcProgram program, const target *gpu,
                              const char *step) {
    static const char *const always[] = {
        "-std=gnu++17", "-O1", "-fPIC", "-pipe", "-nostdinc", "-fno-exceptions", "-fno-math-errno",
        "-fno-strict-aliasing", OS_CHOOSE("-fstack-clash-protection", "-static"), "-D__device__=",
        /* Every symbol shows, for its lowered name, but none is shared with another module. */
        "-fno-gnu-unique", "-fno-semantic-interposition",
        OS_CHOOSE("-Wl,-Bsymbolic,-z,defs,--as-needed", "-Wl,--export-all-symbols")};
    for (size_t i = 0; i < program->names.count; i++) TRY(write_file(temp, program, i));
    TRY(temp_folder_write(temp, "code_object.h", code_object_h, strlen(code_object_h)));
    char compiler[OS_PATH_MAX];
    FORBID(!os_find_program("g++", compiler), "there is no g++");
    strings command = {0};
    strings_add(&command, "%s", compiler);
    for (size_t i = 0; i < COUNT_OF(always); i++) strings_add(&command, "%s", always[i]);
    strings_add(&command, "%s", step);
    strings_add(&command, "-DHIP_VERSION_MAJOR=%d", hip_major);
    strings_add(&command, "-D__%s__", gpu->arch);
    if (!gpu->has_images) strings_add(&command, "-D__HIP_NO_IMAGE_SUPPORT");
    strings_add(&command, "-I%s", temp->path);
    strings_add(&command, "-o%s/code.so", temp->path);
    strings_add(&command, "-xc++");
    strings_add(&command, "%s/%s", temp->path, program->names.items[0]);
    os_exit exit;
    aw_status status = temp_folder_run(temp, NULL, 0, strings_list(&command), &program->log, &exit);
    strings_free(&command);
    TRY(status);
    return exit.code || exit.signal ? AW_ERROR_COMPILE
                                    : temp_folder_read(temp, "code.so", &program->code);
}

/* The names are the compiler's own, which mangles as AMD's does. */
static void lower_names(hiprtcProgram program) {
    os_image loaded;
    const char *problem = os_image_load(program->code.bytes, program->code.size, &loaded);
    FORBID(problem, "%s", problem);
    const code_entry *entry = os_library_symbol(loaded.library, CODE_ENTRIES_SYMBOL);
    for (; entry->address; entry++) {
        const char *name = exported_name(loaded.library, (const void *)entry->address);
        FORBID(!name, "a static kernel or variable is not modelled");
        strings_add(&program->lowered_names, "%s", name);
    }
    os_image_unload(loaded);
}

/* A DLL has no ELF header to disguise, so it gets one that has no sections, and counts it in. */
static void prepend_elf_header(buffer *code) {
    Elf64_Ehdr header = {.e_ident = ELFMAG, .e_shoff = sizeof header + code->size};
    FORBID(!buffer_extend(code, sizeof header), "the host is out of memory");
    memmove(code->bytes + sizeof header, code->bytes, code->size - sizeof header);
    memcpy(code->bytes, &header, sizeof header);
}

/* AMD's code has every kernel and variable, but here one needs an entry. That takes another run, so
 * it is done only for a program that may ask for them. */
static void add_link_names(const temp_folder *temp, hiprtcProgram program, const target *gpu) {
    if (!strstr(program->texts.items[0], "#define AW_LINK_NAMES")) return;
    strings names = {0};
    run_compiler(temp, program, gpu, "-S");
    link_names_read(buffer_text(&program->code), &names);
    for (size_t i = 0; i < names.count; i++)
        if (strcmp(names.items[i], CODE_ENTRIES_SYMBOL) != 0)
            strings_add(&program->expressions, "&::%s", names.items[i]);
    strings_free(&names);
    buffer_free(&program->code);
    buffer_free(&program->log);
}

bool program_build(hiprtcProgram program, const target *gpu) {
    temp_folder temp;
    if (temp_folder_open(&temp) != AW_OK) return false;
    add_link_names(&temp, program, gpu);
    aw_status status = run_compiler(&temp, program, gpu, "-shared");
    temp_folder_close(&temp);
    if (status != AW_OK) return false;
    lower_names(program);
    if (OS_IS_WINDOWS) prepend_elf_header(&program->code);
    disguise_code_object((Elf64_Ehdr *)program->code.bytes, gpu, hip_major);
    return true;
}
