/* Finding a vendor's library and binding its functions to a table of pointers. */
#ifndef BASE_LIBRARY_H
#define BASE_LIBRARY_H

#include <anywarp/kernel.h>

#include "base/library_names.h"
#include "base/os/os.h"
#include "base/status.h"

/* Every list ends with NULL, and may itself be NULL. */
typedef struct library_search {
    const char *title;              /* "the CUDA driver" */
    const char *const *names;       /* versioned, best first */
    const char *const *last_resort; /* unversioned, or of versions to report as unusable */
    const char *beside;             /* a folder to try before the system's */
    const char *in_wheel;           /* its name if `beside` is the ROCm of a Python wheel */
    const char *const *roots;       /* install prefixes: "/opt/rocm", or "$ROCM_PATH" */
    const char *remedy;             /* "install ..." */
} library_search;

typedef struct library {
    void *handle;
    char path[OS_PATH_MAX];
} library;

/* Takes a copy that the process has loaded, else looks in ANYWARP_LIBRARY_PATH, `beside`, the
 * system's own search path and `roots`. The library then stays loaded. */
aw_status library_open(const library_search *search, library *found);

typedef struct library_visitor {
    bool (*accepts)(void *context, const char *path); /* a bare name is for the system to find */
    void *context;
    struct buffer *places; /* unless NULL, gets the folders tried, each after a comma */
} library_visitor;

/* Offers each path of the search in turn, until one is accepted. */
bool library_visit_paths(const library_search *search, const library_visitor *visitor);

/* The first of `names` that the process has loaded already. */
bool library_find_loaded(const char *const *names, library *found);

/* The same for a search: by its names, or else by its name in a wheel. */
bool library_search_loaded(const library_search *search, library *found);

void library_folder(const library *found, char folder[OS_PATH_MAX]);

typedef enum symbol_need { REQUIRED, OPTIONAL } symbol_need;

typedef struct library_symbol {
    const char *name; /* NULL ends a list */
    size_t offset;    /* of its pointer in the table */
    symbol_need need;
} library_symbol;

/* An optional symbol that is missing leaves its pointer as it was. */
aw_status library_bind(const library *found, const library_symbol *symbols, void *table);

#endif
