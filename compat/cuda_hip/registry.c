/* The list of registered units, and a hash table of their symbols that is read with no lock. */
#include "registry.h"

/* A slot keeps its address for good, so a reader never meets a gap in a run of slots. */
typedef struct slot {
    const void *_Atomic host;
    registered *_Atomic first;
} slot;

typedef struct table {
    struct table *outgrown; /* kept, since a reader may still be in it */
    size_t capacity, taken; /* the capacity is a power of two */
    slot slots[];
} table;

static os_mutex lock = OS_MUTEX_INIT;
static table *_Atomic symbols;
static shared_bundle *_Atomic bundles;

atomic_size_t units_added;

static slot *slot_for(table *in, const void *host) {
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    for (size_t i = (size_t)((uintptr_t)host * golden_ratio >> 32);; i++) {
        slot *each = &in->slots[i & (in->capacity - 1)];
        const void *held = each->host;
        if (held == host || !held) return each;
    }
}

registered *registry_find(const void *host) {
    table *in = symbols;
    if (!in || !host) return NULL;
    slot *found = slot_for(in, host);
    return found->host == host ? found->first : NULL;
}

shared_bundle *registry_bundles(void) { return bundles; }

static slot *take_slot(table *in, const void *host) {
    slot *taken = slot_for(in, host);
    in->taken += !taken->host;
    taken->host = host;
    return taken;
}

/* The table stays at most half full. */
static bool make_room(size_t more) {
    table *old = symbols;
    size_t needed = 2 * ((old ? old->taken : 0) + more), capacity = 64;
    if (old && needed <= old->capacity) return true;
    while (capacity < needed) capacity *= 2;
    table *grown = calloc(1, sizeof *grown + capacity * sizeof(slot));
    if (!grown) return false;
    grown->outgrown = old;
    grown->capacity = capacity;
    for (size_t i = 0; old && i < old->capacity; i++)
        if (old->slots[i].first) take_slot(grown, old->slots[i].host)->first = old->slots[i].first;
    symbols = grown;
    return true;
}

static shared_bundle *bundle_at(const void *bytes) {
    shared_bundle *found = bundles;
    while (found && found->bytes != bytes) found = found->next;
    if (found || !(found = calloc(1, sizeof *found))) return found;
    found->bytes = bytes;
    found->next = bundles;
    bundles = found;
    return found;
}

static bool add_locked(aw_compat_unit *unit, registered_unit *added) {
    if (!make_room(unit->count) || !(added->bundle = bundle_at(unit->bundle))) return false;
    added->count = unit->count;
    for (size_t i = 0; i < unit->count; i++) {
        registered *each = unit->symbols[i].state = &added->symbols[i];
        each->symbol = &unit->symbols[i];
        each->bundle = added->bundle;
        registered *_Atomic *link = &take_slot(symbols, each->symbol->host)->first;
        while (*link) link = &(*link)->namesake;
        *link = each;
    }
    added->next = added->bundle->units;
    added->bundle->units = added;
    unit->state = added;
    units_added++;
    return true;
}

/* A unit that finds no memory stays unregistered, and its launches say so. */
void registry_add(aw_compat_unit *unit) {
    registered_unit *added = calloc(1, sizeof *added + unit->count * sizeof(registered));
    os_lock(&lock);
    if (added && !add_locked(unit, added)) free(added);
    os_unlock(&lock);
}

bool registry_remove(registered_unit *unit) {
    os_lock(&lock);
    for (registered *each = unit->symbols; each < unit->symbols + unit->count; each++) {
        registered *_Atomic *link = &slot_for(symbols, each->symbol->host)->first;
        while (*link != each) link = &(*link)->namesake;
        *link = each->namesake;
    }
    registered_unit *_Atomic *link = &unit->bundle->units;
    while (*link != unit) link = &(*link)->next;
    *link = unit->next;
    bool was_last = !unit->bundle->units;
    if (was_last) {
        shared_bundle *_Atomic *to_bundle = &bundles;
        while (*to_bundle != unit->bundle) to_bundle = &(*to_bundle)->next;
        *to_bundle = unit->bundle->next;
    }
    os_unlock(&lock);
    return was_last;
}
