#include "linalg/cpu/blas.h"

#define INSTALL_OPENBLAS "Install OpenBLAS" OS_CHOOSE(" (the package libopenblas0-pthread)", "")

const library_search cpu_blas_search = {
    .title = "a BLAS for the CPU",
    .names = AW_NAMES(CPU_BLAS_NAMES),
    .last_resort = AW_NAMES(CPU_BLAS_OTHERS),
    .roots = AW_NAMES("$CONDA_PREFIX", "$MKLROOT"),
    .remedy = INSTALL_OPENBLAS ", name another BLAS's file in ANYWARP_CPU_BLAS",
};

// clang-format off
#define ROUTINES(X, ...) \
    X(gemm, REQUIRED, __VA_ARGS__) X(dot, OPTIONAL, __VA_ARGS__) X(nrm2, OPTIONAL, __VA_ARGS__) \
    X(axpy, OPTIONAL, __VA_ARGS__) X(scal, OPTIONAL, __VA_ARGS__) X(gemv, OPTIONAL, __VA_ARGS__) \
    X(trsv, OPTIONAL, __VA_ARGS__) X(symm, OPTIONAL, __VA_ARGS__) X(syrk, OPTIONAL, __VA_ARGS__) \
    X(trsm, OPTIONAL, __VA_ARGS__) X(potrf, OPTIONAL, __VA_ARGS__)
#define SYMBOLS(name, need, prefix, suffix) \
    {#prefix "d" #name #suffix, offsetof(cpu_blas, d.name), need}, \
    {#prefix "s" #name #suffix, offsetof(cpu_blas, s.name), need},
// clang-format on
#define SPELLING(prefix, suffix) ((const library_symbol[]){ROUTINES(SYMBOLS, prefix, suffix){0}})

/* The usual names, those of some 64-bit builds, and those in NumPy's and SciPy's wheels. */
static const library_symbol *const spellings[] = {SPELLING(, _), SPELLING(, _64_),
                                                  SPELLING(scipy_, _), SPELLING(scipy_, _64_)};

static cpu_blas functions;
static outcome loading;

static aw_status open_named(const char *path, library *found) {
    found->handle = os_library_open(path);
    if (!found->handle)
        return fail(AW_ERROR_NO_LIBRARY, "cannot load the BLAS that ANYWARP_CPU_BLAS names: %s",
                    os_library_error());
    snprintf(found->path, sizeof found->path, "%s", path);
    log_message(AW_LOG_INFO, "loaded %s from %s", cpu_blas_search.title, path);
    return AW_OK;
}

static const library_symbol *spelling_in(const library *found) {
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (os_library_symbol(found->handle, spellings[i]->name)) return spellings[i];
    return spellings[0];
}

static aw_status load(void) {
    const char *named = os_environment("ANYWARP_CPU_BLAS");
    library found;
    TRY(named ? open_named(named, &found) : library_open(&cpu_blas_search, &found));
    TRY(library_bind(&found, spelling_in(&found), &functions));
    /* BLIS and the reference BLAS leave LAPACK to a library of its own. */
    const library_search lapack = {.title = "LAPACK", .names = AW_NAMES(CPU_LAPACK), .remedy = ""};
    if (named || functions.d.potrf || library_open(&lapack, &found) != AW_OK) return AW_OK;
    return library_bind(&found, (const library_symbol[]){SYMBOLS(potrf, OPTIONAL, , _){0}},
                        &functions);
}

static void load_and_keep_outcome(void) { loading = outcome_keep(load()); }

aw_status cpu_blas_get(const cpu_blas **blas) {
    static os_once_flag once = OS_ONCE_INIT;
    os_once(&once, load_and_keep_outcome);
    *blas = &functions;
    return outcome_report(&loading);
}
