/* The kernels and variables that `anywarp cc` registers, by their addresses on the host. */
#ifndef COMPAT_CUDA_HIP_REGISTRY_H
#define COMPAT_CUDA_HIP_REGISTRY_H

#include "../numbering.h"
#include "modules.h"

typedef struct loaded_bundle {
    struct CUmod_st module;
    cudaError_t error;
    char *why; /* it did not load */
    bool has_been_reported;
} loaded_bundle;

/* What the units with one bundle share. */
typedef struct shared_bundle {
    struct shared_bundle *_Atomic next;
    const void *bytes;
    struct registered_unit *_Atomic units;
    loaded_bundle *on[MAX_DEVICES];
} shared_bundle;

typedef struct registered {
    const aw_compat_symbol *symbol;
    shared_bundle *bundle;
    struct registered *_Atomic namesake; /* a template's instance may be in several units */
    void *_Atomic *_Atomic found; /* for each device: a CUfunction, or a variable's address */
    bool has_been_reported;

    /* For a managed variable. Its memory outlasts a reset, and its value does not. */
    aw_device *owner;
    void *memory;
    void *_Atomic managed;
    uint64_t linked; /* a bit for each device whose module points to it */
} registered;

typedef struct registered_unit {
    struct registered_unit *_Atomic next;
    shared_bundle *bundle;
    size_t count;
    registered symbols[];
} registered_unit;

/* Units are added at any time, even under the system loader's lock, so adding one waits for no
 * module to load. They are removed only under the lock that guards loading. */
void registry_add(aw_compat_unit *unit);

/* Gives whether that was its bundle's last unit. The caller frees both. */
bool registry_remove(registered_unit *unit);

shared_bundle *registry_bundles(void);

/* NULL if nothing is registered at that address. It takes no lock. */
registered *registry_find(const void *host);

#endif
