/* Handles, and the routines that take one. */
#include "lanes.h"

#include <stdlib.h>

typedef struct blas_handle {
    site *site;
    lane *_Atomic chosen;
    const void *_Atomic chooser; /* the first thread that set its stream */
    atomic_bool is_shared;
} blas_handle;

/* The stream of this thread's NULL handle. Its address also tells the thread from others. */
static _Thread_local lane *thread_choice;

void gpu_blas_create(void **handle) {
    site *home = current_site(__func__);
    blas_handle *made = malloc(sizeof *made);
    if (!made) give_up(__func__, "the host is out of memory");
    *made = (blas_handle){.site = home, .chosen = &home->main};
    *handle = made;
}

/* Callers count on the wait, which cublasDestroy makes too. */
void gpu_blas_destroy(void **handle) {
    blas_handle *self = *handle;
    if (!self) return;
    insist(__func__, aw_device_wait(self->site->device));
    free(self);
    *handle = NULL;
}

void gpu_set_stream(void *handle, void *stream) {
    blas_handle *self = handle;
    lane *wanted = stream;
    if (!self) {
        thread_choice = wanted;
        return;
    }
    if (wanted && wanted->site != self->site)
        give_up(__func__, "the handle is of device %d, but the stream of device %d",
                self->site->number, wanted->site->number);
    const void *first = NULL;
    if (!atomic_compare_exchange_strong(&self->chooser, &first, &thread_choice) &&
        first != &thread_choice)
        self->is_shared = true;
    self->chosen = wanted ? wanted : &self->site->main;
}

static lane *chosen_lane(const char *caller, blas_handle *self) {
    if (!self) return thread_choice ? thread_choice : &current_site(caller)->main;
    lane *chosen = self->chosen;
    /* Threads that share a handle overwrite each other's choice. The main lane is ordered against
     * every stream, so it serves whichever one this thread meant. */
    return self->is_shared ? &self->site->main : chosen;
}

#define QUEUE(routine, ...)                                              \
    lane *entered = lane_enter(__func__, chosen_lane(__func__, handle)); \
    lane_leave(__func__, entered, routine(entered->stream, __VA_ARGS__), false)

#define OP(letter) ((aw_transpose)(letter)[0])

#define REAL double
#define GPU(routine) gpu_d##routine
#define AW(routine) aw_d##routine
#include "blas_template.h"

#define REAL float
#define GPU(routine) gpu_s##routine
#define AW(routine) aw_s##routine
#include "blas_template.h" // NOLINT(readability-duplicate-include)
