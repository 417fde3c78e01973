#include "interpreter/handover.h"

#include <inttypes.h>

enum { PAGE_WORDS = 1024, BUCKETS = 1 << 14 };

/* Covers some writes of one block. */
typedef struct release {
    uint64_t block;
    uint64_t time; /* 0 until it has happened */
    bool is_of_atomics;
} release;

/* For each word of a page, the number of the release that covers its last write, or 0. */
typedef struct page {
    struct page *next_in_bucket, *older;
    uint64_t number;
    uint32_t releases[PAGE_WORDS];
} page;

static release *releases; /* the first is unused */
static uint32_t release_count, release_capacity;
static page *buckets[BUCKETS], *newest_page;

void reset_handovers(void) {
    while (newest_page) {
        page *dropped = newest_page;
        newest_page = dropped->older;
        buckets[dropped->number % BUCKETS] = NULL;
        free(dropped);
    }
    release_count = 0;
}

static page *find_page(uint64_t word) {
    uint64_t number = word / PAGE_WORDS;
    page *found = buckets[number % BUCKETS];
    while (found && found->number != number) found = found->next_in_bucket;
    return found;
}

static page *add_page(uint64_t word) {
    uint64_t number = word / PAGE_WORDS;
    page *added = resize(NULL, 1, sizeof *added), **bucket = &buckets[number % BUCKETS];
    *added = (page){.next_in_bucket = *bucket, .older = newest_page, .number = number};
    *bucket = newest_page = added;
    return added;
}

static uint32_t add_release(const block *writer, uint64_t time, bool is_of_atomics) {
    if (++release_count >= release_capacity) {
        release_capacity = 2 * release_count;
        releases = resize(releases, release_capacity, sizeof *releases);
    }
    releases[release_count] = (release){writer->number, time, is_of_atomics};
    return release_count;
}

void note_release(block *self) {
    if (self->open_release) releases[self->open_release].time = ticks;
    self->open_release = 0;
}

void note_acquire(block *self) { self->acquired_at = ticks; }

uint32_t begin_writes(wave *self, bool is_coherent, bool is_atomic) {
    if (is_coherent && self->is_writing_back)
        report(self, "a signal before the cache's write-back has finished");
    /* On these two an atomic store looks like any other, and all of them go to the one L2. */
    bool writes_through = self->launch->chip == GFX90A || self->launch->chip == GFX1100;
    if (is_coherent || writes_through) return add_release(self->block, ticks, is_atomic);
    if (!self->block->open_release) self->block->open_release = add_release(self->block, 0, false);
    return self->block->open_release;
}

/* Writes of less than a word are left out, since blocks may own different bytes of one. */
void note_write(uint32_t covering, uint64_t address, unsigned bytes) {
    for (uint64_t word = address / 4; word < address / 4 + bytes / 4; word++) {
        page *holder = find_page(word);
        if (!holder) holder = add_page(word);
        holder->releases[word % PAGE_WORDS] = covering;
    }
}

static const release *last_write(uint64_t address) {
    const page *holder = find_page(address / 4);
    uint32_t number = holder ? holder->releases[address / 4 % PAGE_WORDS] : 0;
    return number ? &releases[number] : NULL;
}

void check_read(wave *self, uint64_t address, unsigned bytes, bool is_coherent) {
    if (self->launch->may_race) return;
    for (uint64_t at = address; at < address + bytes; at += 4) {
        const release *write = last_write(at);
        if (!write || write->block == self->block->number) continue;
        if (!write->time)
            report(self, "a read of %#" PRIx64 ", which block %" PRIu64 " wrote with no release",
                   at, write->block);
        if (is_coherent || self->block->acquired_at > write->time) continue;
        if (!write->is_of_atomics)
            report(self, "a read of %#" PRIx64 ", which block %" PRIu64 " wrote, with no acquire",
                   at, write->block);
        if (!self->guess.read) self->guess = (guess){self->current, at};
    }
}

void note_compare_and_swap(wave *self, uint64_t address, unsigned bytes) {
    if (self->guess.address - address < bytes) self->guess.read = NULL;
}

void check_no_guess(wave *self) {
    if (!self->guess.read) return;
    self->current = self->guess.read;
    report(self, "a read of %#" PRIx64 ", which another block's atomic wrote, with no acquire",
           self->guess.address);
}

/* No fence reaches the scalar cache. */
void check_scalar_read(const wave *self, uint64_t address, unsigned bytes) {
    for (uint64_t at = address; at < address + bytes; at += 4)
        if (last_write(at))
            report(self, "a scalar read of %#" PRIx64 ", which this launch wrote", at);
}
