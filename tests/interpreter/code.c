#include "interpreter/code.h"

#include "interpreter/interpreter.h"

#include <amd_comgr/amd_comgr.h>

#include <dlfcn.h>
#include <pthread.h>

/* comgr's disassembler takes no features after the name. */
static const char *const isa_names[TARGET_COUNT] = {
    "amdgcn-amd-amdhsa--gfx90a", "amdgcn-amd-amdhsa--gfx942", "amdgcn-amd-amdhsa--gfx1100",
    "amdgcn-amd-amdhsa--gfx1201"};

target target_of(const char *isa) {
    target chip = 0;
    while (chip < TARGET_COUNT && !after(isa, isa_names[chip])) chip++;
    return chip;
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static code_object *loaded;

void interpreter_add_code(const void *start, size_t bytes) {
    code_object *added = resize(NULL, 1, sizeof *added);
    *added = (code_object){.start = (uintptr_t)start, .bytes = bytes};
    added->decoded = calloc(divide_up(bytes, 4), sizeof(instruction *));
    if (!added->decoded) abort();
    interpreter_add_memory(start, bytes);
    pthread_mutex_lock(&mutex);
    added->next = loaded;
    loaded = added;
    pthread_mutex_unlock(&mutex);
}

static code_object **link_to(uint64_t address) {
    code_object **link = &loaded;
    while (*link && address - (*link)->start >= (*link)->bytes) link = &(*link)->next;
    return link;
}

void interpreter_remove_code(const void *start) {
    pthread_mutex_lock(&mutex);
    code_object **link = link_to((uintptr_t)start), *removed = *link;
    if (removed) *link = removed->next;
    pthread_mutex_unlock(&mutex);
    if (!removed) return;
    interpreter_remove_memory(start);
    for (size_t i = 0; i < divide_up(removed->bytes, 4); i++) free_instruction(removed->decoded[i]);
    free(removed->decoded);
    free(removed);
}

code_object *find_code(uint64_t address) {
    pthread_mutex_lock(&mutex);
    code_object *found = *link_to(address);
    pthread_mutex_unlock(&mutex);
    return found;
}

typedef struct disassembly {
    const code_object *code;
    uint64_t address;
    uint32_t first_word; /* which comgr is given in the place of the real one */
    char *text;
} disassembly;

static uint64_t read_code(uint64_t from, char *to, uint64_t bytes, void *context) {
    const disassembly *job = context;
    bytes = MIN(bytes, job->code->start + job->code->bytes - from);
    memcpy(to, (const void *)(uintptr_t)from, bytes);
    if (from == job->address) memcpy(to, &job->first_word, MIN(bytes, sizeof job->first_word));
    return bytes;
}

static void keep_text(const char *text, void *context) {
    ((disassembly *)context)->text = strdup(text + strspn(text, " \t"));
}

static void ignore_address(uint64_t address UNUSED, void *context UNUSED) {}

/* From the comgr that HIP has loaded, whichever version that is. */
static void *comgr_function(const wave *self, const char *name) {
    void *library = dlopen("libamd_comgr.so.3", RTLD_LAZY | RTLD_NOLOAD);
    if (!library) library = dlopen("libamd_comgr.so.2", RTLD_LAZY | RTLD_NOLOAD);
    void *function = library ? dlsym(library, name) : NULL;
    if (!function) report(self, "no comgr with %s", name);
    return function;
}

#define COMGR(self, name) ((__typeof__(name) *)comgr_function(self, #name))

/* NULL if comgr cannot. */
static char *disassemble(const code_object *code, const wave *self, uint32_t first_word,
                         uint64_t *bytes) {
    static amd_comgr_disassembly_info_t disassemblers[TARGET_COUNT];
    static __typeof__(amd_comgr_disassemble_instruction) *disassemble_one;
    target chip = self->launch->chip;
    if (!disassemblers[chip].handle) {
        disassemble_one = COMGR(self, amd_comgr_disassemble_instruction);
        if (COMGR(self, amd_comgr_create_disassembly_info)(isa_names[chip], read_code, keep_text,
                                                           ignore_address, &disassemblers[chip]))
            return NULL;
    }
    disassembly job = {code, self->pc, first_word, NULL};
    disassemble_one(disassemblers[chip], self->pc, &job, bytes);
    return job.text;
}

enum { LONG_COMPARISON = 0xd0 }; /* the top byte of its encoding */

const instruction *decode_next(code_object *code, wave *self) {
    static instruction undecoded; /* for a report */
    undecoded = (instruction){.address = self->pc, .text = "?"};
    self->current = &undecoded;
    uint64_t bytes;
    uint32_t first_word = *(const uint32_t *)(uintptr_t)self->pc;
    char *text = disassemble(code, self, first_word, &bytes);
    /* CDNA's long v_cmpx may write any scalar registers, but newer LLVMs accept only EXEC. */
    bool hides_result = !text && is_cdna(self->launch->chip) && first_word >> 24 == LONG_COMPARISON;
    if (hides_result) text = disassemble(code, self, (first_word & ~0xffu) | EXEC, &bytes);
    if (!text) report(self, "an unknown instruction, whose first word is %#x", first_word);
    undecoded.text = text;
    instruction *op = decode(text, self->launch->chip, first_word);
    if (!op) report(self, "an unknown instruction");
    if (hides_result) op->result.first = first_word & 0x7f;
    op->address = self->pc;
    op->bytes = (unsigned)bytes;
    op->text = text;
    return code->decoded[(self->pc - code->start) / 4] = op;
}
