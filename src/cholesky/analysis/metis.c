/* METIS draws on the process's one rand(), and when memory runs out it prints and aborts. So we
 * load a copy of our own, in which those calls come here. */
#include "cholesky/analysis/metis.h"

#include "base/library.h"

#include <setjmp.h>
#include <stdlib.h>

enum { METIS_OK = 1, METIS_OPTION_COUNT = 40 };

/* At each level of coarsening. The default of ten takes longer for no less fill. */
enum { REFINEMENT_PASSES = 3 };

static struct metis_functions {
    int (*METIS_SetDefaultOptions)(int32_t *options);
    int (*METIS_ComputeVertexSeparator)(const int32_t *size, int32_t *starts, int32_t *neighbours,
                                        int32_t *weights, int32_t *options, int32_t *weight,
                                        int32_t *parts);
    int (*gk_malloc_init)(void);           /* it records this thread's allocations from now on */
    void (*gk_malloc_cleanup)(int prints); /* and frees those that are left */
} metis;

static int niter_option; /* its number */

#define SYMBOL(name) \
    { #name, offsetof(struct metis_functions, name), REQUIRED }

static const library_symbol symbols[] = {
    SYMBOL(METIS_SetDefaultOptions),
    SYMBOL(METIS_ComputeVertexSeparator),
    SYMBOL(gk_malloc_init),
    SYMBOL(gk_malloc_cleanup),
    {0},
};

static _Thread_local uint64_t random_state;
static _Thread_local jmp_buf when_out_of_memory;

static void seed_random(unsigned seed) { random_state = seed; }

/* The top 31 bits of Knuth's linear congruential generator. */
static int draw_random(void) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (int)(random_state >> 33);
}

static void *reallocate(void *memory, size_t bytes) {
    void *moved = realloc(memory, MAX(bytes, 1));
    if (!moved) longjmp(when_out_of_memory, 1);
    return moved;
}

static void *allocate(size_t bytes) { return reallocate(NULL, bytes); }

static const os_import imports[] = {
    {"srand", (void (*)(void))seed_random},
    {"rand", (void (*)(void))draw_random},
    {"malloc", (void (*)(void))allocate},
    {"realloc", (void (*)(void))reallocate},
    {0},
};

static aw_status unusable(const library *found, const char *why) {
    return fail(AW_ERROR_NO_LIBRARY, "cannot use METIS at %s: %s. Install libmetis5", found->path,
                why);
}

/* The width of an index is chosen when METIS is built. It shows in how much it overwrites. */
static bool has_32_bit_indices(void) {
    int32_t options[2 * METIS_OPTION_COUNT] = {0};
    metis.METIS_SetDefaultOptions(options);
    return options[METIS_OPTION_COUNT] == 0;
}

static aw_status load_copy(void) {
    if (OS_IS_WINDOWS)
        return fail(AW_ERROR_NO_LIBRARY,
                    "nested dissection needs METIS, which anywarp can use only on Linux");
    library found;
    TRY(library_open(&(library_search){.title = "METIS",
                                       .names = AW_NAMES("libmetis.so.5", "libmetis.so.0"),
                                       .last_resort = AW_NAMES("libmetis.so"),
                                       .roots = AW_NAMES("$CONDA_PREFIX"),
                                       .remedy = "Install libmetis5"},
                     &found));
    char *bytes;
    size_t size;
    int error = os_file_read(found.path, (size_t)1 << 28, &bytes, &size);
    if (error) return unusable(&found, os_error_text(error));
    os_image copy;
    const char *why = os_image_isolate(bytes, size, imports);
    if (!why) why = os_image_load(bytes, size, &copy);
    free(bytes);
    if (why) return unusable(&found, why);

    found.handle = copy.library;
    if (library_bind(&found, symbols, &metis) != AW_OK) return unusable(&found, aw_last_error());
    /* The release that added this function also put a new option at 6. */
    niter_option = os_library_symbol(copy.library, "METIS_CacheFriendlyReordering") ? 7 : 6;
    return has_32_bit_indices() ? AW_OK : unusable(&found, "its indices have 64 bits");
}

static outcome loading;

static void load_once(void) { loading = outcome_keep(load_copy()); }

aw_status load_metis(void) {
    static os_once_flag once = OS_ONCE_INIT;
    os_once(&once, load_once);
    return outcome_report(&loading);
}

static aw_status separate(const subgraph *part, int32_t *parts) {
    if (setjmp(when_out_of_memory)) return out_of_host_memory();
    metis.gk_malloc_init();
    int32_t options[METIS_OPTION_COUNT], weight;
    metis.METIS_SetDefaultOptions(options);
    options[niter_option] = REFINEMENT_PASSES;
    int code = metis.METIS_ComputeVertexSeparator(&part->size, part->starts, part->neighbours,
                                                  part->weights, options, &weight, parts);
    return code == METIS_OK ? AW_OK : fail(AW_ERROR_VENDOR, "METIS failed with status %d", code);
}

aw_status find_separator(const subgraph *part, int32_t *parts) {
    aw_status status = separate(part, parts);
    metis.gk_malloc_cleanup(0);
    return status;
}
